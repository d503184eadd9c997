-- A step that rebuilds a table, as one must to change a CHECK.

CREATE TABLE new_documents (
    id BLOB PRIMARY KEY,
    folder_id BLOB NOT NULL REFERENCES folders,
    name TEXT NOT NULL,
    added_by BLOB REFERENCES members ON DELETE SET NULL,
    source_path BLOB NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('active', 'archived', 'awaiting_review', 'deleted', 'lent')),
    confidential INTEGER NOT NULL DEFAULT 0,
    erased INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    conversation_id BLOB,
    key_column TEXT,
    owner_column TEXT,
    trashed_from TEXT,
    trashed_at INTEGER,
    trashed_by BLOB,
    kept_at INTEGER NOT NULL DEFAULT 0,
    warned_at INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO new_documents
    SELECT id, folder_id, name, added_by, source_path, state, confidential, erased, revision, updated_at,
        conversation_id, key_column, owner_column, trashed_from, trashed_at, trashed_by, kept_at, warned_at
    FROM documents ORDER BY rowid;
DROP TABLE documents;

-- Otherwise SQLite refuses the rename, because triggers on other tables name one that is missing.
PRAGMA legacy_alter_table = ON;
ALTER TABLE new_documents RENAME TO documents;
PRAGMA legacy_alter_table = OFF;

CREATE INDEX documents_in_the_trash ON documents (trashed_at) WHERE trashed_at IS NOT NULL;
CREATE INDEX documents_by_conversation ON documents (conversation_id) WHERE conversation_id IS NOT NULL;
CREATE INDEX documents_by_source ON documents (folder_id, source_path);
CREATE TRIGGER documents_insert AFTER INSERT ON documents
    BEGIN UPDATE workspace SET content_revision = content_revision + 1; END;
CREATE TRIGGER documents_update AFTER UPDATE ON documents
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
