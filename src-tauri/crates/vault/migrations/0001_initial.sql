-- Ids are random UUIDs as 16 bytes, and times are milliseconds since 1970.
-- Large text and blobs stand in tables of their own, so that no filter has to page through them.

CREATE TABLE members (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name as it is compared: NFKC, in lower case.
    name_key TEXT NOT NULL UNIQUE,
    -- The key file is written from these two.
    public_key TEXT NOT NULL UNIQUE,
    sealed_key TEXT NOT NULL,
    is_admin INTEGER NOT NULL DEFAULT 0,
    suspended INTEGER NOT NULL DEFAULT 0,
    -- A session lasts while this stays as it found it.
    epoch INTEGER NOT NULL DEFAULT 0,
    must_change_passphrase INTEGER NOT NULL DEFAULT 0,
    -- The model server on another computer that this member has agreed to.
    consented_server TEXT,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE workspace (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    recovery_recipient TEXT NOT NULL,
    recovery_member BLOB NOT NULL REFERENCES members,
    -- Triggers count changes here, so that no cache outlives one.
    rights_revision INTEGER NOT NULL DEFAULT 0,
    content_revision INTEGER NOT NULL DEFAULT 0,
    -- JSON; NULL chooses the best model that is installed.
    model TEXT,
    instructions TEXT NOT NULL DEFAULT '',
    context_tokens INTEGER,
    temperature REAL NOT NULL DEFAULT 0,
    audit_salt BLOB NOT NULL DEFAULT (randomblob(16)),
    -- Retention, in days; NULL keeps for ever.
    conversation_days INTEGER,
    document_days INTEGER,
    audit_days INTEGER,
    audit_limit_from INTEGER NOT NULL DEFAULT 0,
    held_since INTEGER,
    -- The schedule of backups, if there is a directory.
    backup_directory TEXT,
    backup_days INTEGER NOT NULL DEFAULT 1,
    backups_kept INTEGER NOT NULL DEFAULT 1,
    backup_due INTEGER NOT NULL DEFAULT 0,
    backup_failure TEXT,
    -- JSON of the name and colour, in a backup alone.
    label TEXT,
    diagnostics_until INTEGER,
    -- How long the embedder has lately taken for a passage, for an import's time left.
    passage_milliseconds REAL NOT NULL DEFAULT 80,
    migrated_at INTEGER
) STRICT;

-- Where each member was in the window, in the page's own words.
CREATE TABLE places (
    member_id BLOB PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    place TEXT NOT NULL
) STRICT;

CREATE TABLE groups (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE group_members (
    member_id BLOB NOT NULL REFERENCES members ON DELETE CASCADE,
    group_id BLOB NOT NULL REFERENCES groups ON DELETE CASCADE,
    PRIMARY KEY (member_id, group_id)
) STRICT, WITHOUT ROWID;

-- Names are not unique: a clash would tell a member of a folder that is hidden from them.
CREATE TABLE folders (
    id BLOB PRIMARY KEY,
    -- NULL for the top folder alone.
    parent_id BLOB REFERENCES folders,
    name TEXT NOT NULL,
    holds_for_review INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX folders_by_parent ON folders (parent_id, name);

-- Each folder with itself and each folder above it, so that a right costs its depth and not the whole tree.
CREATE TABLE lineage (
    folder_id BLOB NOT NULL REFERENCES folders ON DELETE CASCADE,
    ancestor_id BLOB NOT NULL,
    distance INTEGER NOT NULL,
    PRIMARY KEY (folder_id, ancestor_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX lineage_by_ancestor ON lineage (ancestor_id);
CREATE TRIGGER lineage_of_a_new_folder AFTER INSERT ON folders BEGIN
    INSERT INTO lineage VALUES (new.id, new.id, 0);
    INSERT INTO lineage SELECT new.id, ancestor_id, distance + 1 FROM lineage WHERE folder_id = new.parent_id;
END;
CREATE TRIGGER lineage_of_a_moved_folder AFTER UPDATE ON folders WHEN new.parent_id IS NOT old.parent_id BEGIN
    DELETE FROM lineage WHERE folder_id IN (SELECT folder_id FROM lineage WHERE ancestor_id = new.id)
        AND ancestor_id IN (SELECT ancestor_id FROM lineage WHERE folder_id = old.parent_id);
    INSERT INTO lineage SELECT below.folder_id, above.ancestor_id, below.distance + above.distance + 1
        FROM lineage below, lineage above WHERE below.ancestor_id = new.id AND above.folder_id = new.parent_id;
END;

-- A deleted document stays as a tombstone, so that what was derived from it still follows its rights.
CREATE TABLE documents (
    id BLOB PRIMARY KEY,
    folder_id BLOB NOT NULL REFERENCES folders,
    name TEXT NOT NULL,
    added_by BLOB REFERENCES members ON DELETE SET NULL,
    source_path BLOB NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('active', 'archived', 'awaiting_review', 'deleted')),
    confidential INTEGER NOT NULL DEFAULT 0,
    -- What came from it is erased too.
    erased INTEGER NOT NULL DEFAULT 0,
    -- The number of the current revision.
    revision INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- Of an attachment, which is in the top folder only in name. No foreign key: its tombstone outlives this.
    conversation_id BLOB,
    -- A table of records has a key column, and may have one that names each row's owner.
    key_column TEXT,
    owner_column TEXT,
    -- In the Trash it is deleted but not purged, and this is the state that it returns to.
    trashed_from TEXT,
    trashed_at INTEGER,
    trashed_by BLOB,
    -- Retention counts from the later of `updated_at` and `kept_at`. A warning from before that is void.
    kept_at INTEGER NOT NULL DEFAULT 0,
    warned_at INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX documents_in_the_trash ON documents (trashed_at) WHERE trashed_at IS NOT NULL;
CREATE INDEX documents_by_conversation ON documents (conversation_id) WHERE conversation_id IS NOT NULL;
CREATE INDEX documents_by_source ON documents (folder_id, source_path);

CREATE TABLE rules (
    id BLOB PRIMARY KEY,
    member_id BLOB REFERENCES members ON DELETE CASCADE,
    group_id BLOB REFERENCES groups ON DELETE CASCADE,
    folder_id BLOB REFERENCES folders ON DELETE CASCADE,
    document_id BLOB REFERENCES documents,
    effect TEXT NOT NULL CHECK (effect IN ('allow', 'deny')),
    -- 1 discover, 2 read, 3 download, 4 manage.
    action INTEGER NOT NULL CHECK (action BETWEEN 1 AND 4),
    until INTEGER,
    CHECK ((member_id IS NULL) <> (group_id IS NULL)),
    CHECK ((folder_id IS NULL) <> (document_id IS NULL))
) STRICT;
CREATE INDEX rules_by_folder ON rules (folder_id);
CREATE INDEX rules_by_document ON rules (document_id);
CREATE INDEX rules_by_expiry ON rules (until) WHERE until IS NOT NULL;

CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id BLOB NOT NULL REFERENCES documents,
    number INTEGER NOT NULL,
    sha256 BLOB NOT NULL,
    -- Of its passages: the same bytes may be read differently.
    text_digest BLOB NOT NULL,
    bytes INTEGER NOT NULL,
    format TEXT NOT NULL,
    -- NULL in a format without pages.
    page_count INTEGER,
    -- JSON lists of page numbers, and of sentences that say what was left out.
    unread_pages TEXT NOT NULL,
    warnings TEXT NOT NULL,
    -- Of records. JSON lists of the columns' names, and of the owners that matched no member.
    columns TEXT,
    unmatched TEXT,
    -- The name that it was read under, whose extension may decide its format.
    file_name TEXT NOT NULL DEFAULT '',
    -- What opened it, kept for drawing its pages and for reading its next revision.
    password TEXT,
    encoding TEXT,
    created_at INTEGER NOT NULL,
    UNIQUE (document_id, number)
) STRICT;
CREATE INDEX revisions_by_content ON revisions (sha256);

CREATE TABLE originals (
    revision_id INTEGER PRIMARY KEY REFERENCES revisions ON DELETE CASCADE,
    bytes BLOB NOT NULL
) STRICT;

-- The unit of access and of provenance: a revision, or the rows in it that one member owns.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id BLOB NOT NULL REFERENCES documents,
    revision INTEGER NOT NULL,
    -- No foreign key: the rows of a removed member must not become everyone's. Empty for the rows of no member.
    owner_id BLOB,
    passage_count INTEGER NOT NULL,
    -- Its first `embedded` passages have vectors.
    embedded INTEGER NOT NULL DEFAULT 0,
    -- Grows whenever its terms or vectors are written.
    stamp INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX parts_by_document ON parts (document_id, revision);
CREATE INDEX parts_by_owner ON parts (owner_id, document_id) WHERE owner_id IS NOT NULL;
CREATE INDEX parts_without_vectors ON parts (id) WHERE embedded < passage_count;

CREATE TABLE pages (
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    number INTEGER,
    text TEXT NOT NULL,
    PRIMARY KEY (part_id, ordinal)
) STRICT;

-- A passage repeats its text, so that reading it does not decrypt a page that may be a whole book.
CREATE TABLE passages (
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    -- Of context and text: the same in another revision if the passage is unchanged.
    digest BLOB NOT NULL,
    page_ordinal INTEGER NOT NULL,
    page_number INTEGER,
    -- Where it starts in its page's text, in bytes.
    start INTEGER NOT NULL,
    place TEXT,
    context TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (part_id, ordinal)
) STRICT;
CREATE INDEX passages_by_digest ON passages (part_id, digest);

-- The rows of the current revision of a table of records. Each is the passage of the same ordinal.
CREATE TABLE records (
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    -- Its place in the file.
    position INTEGER NOT NULL,
    -- As names are compared: NFKC, in lower case.
    key TEXT NOT NULL,
    -- JSON lists: the cells as they are written, as they are compared, and as numbers or null.
    cells TEXT NOT NULL,
    folded TEXT NOT NULL,
    numbers TEXT NOT NULL,
    PRIMARY KEY (part_id, ordinal)
) STRICT;
CREATE INDEX records_by_key ON records (key);

-- These two are the stored form of the index, and can be rebuilt from the passages. Each blob begins with its
-- part's id, as 8 little-endian bytes.
CREATE TABLE part_terms (
    part_id INTEGER PRIMARY KEY REFERENCES parts,
    packed BLOB NOT NULL
) STRICT;

CREATE TABLE part_vectors (
    part_id INTEGER NOT NULL REFERENCES parts,
    -- The ordinal of the first passage in this group.
    first INTEGER NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (part_id, first)
) STRICT;

-- The vectors of a document's earlier revisions, until its current one has all of its own.
CREATE TABLE spare_vectors (
    document_id BLOB NOT NULL REFERENCES documents,
    digest BLOB NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (document_id, digest)
) STRICT;

CREATE TABLE watches (
    id BLOB PRIMARY KEY,
    path BLOB NOT NULL,
    folder_id BLOB NOT NULL REFERENCES folders,
    available INTEGER NOT NULL DEFAULT 1
) STRICT;

-- Each file of a watched directory, as it was last seen. One whose document was deleted keeps its row, without its
-- path, and so stays out.
CREATE TABLE watched_files (
    path_digest BLOB NOT NULL,
    watch_id BLOB NOT NULL REFERENCES watches ON DELETE CASCADE,
    path BLOB NOT NULL,
    bytes INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    device INTEGER NOT NULL,
    sha256 BLOB,
    document_id BLOB REFERENCES documents,
    PRIMARY KEY (path_digest, watch_id)
) STRICT;
CREATE INDEX watched_files_by_document ON watched_files (document_id);

CREATE TABLE imports (
    id BLOB PRIMARY KEY,
    actor_id BLOB NOT NULL REFERENCES members ON DELETE CASCADE,
    name TEXT NOT NULL,
    folder_id BLOB NOT NULL,
    watch_id BLOB REFERENCES watches ON DELETE SET NULL,
    paused INTEGER NOT NULL DEFAULT 0,
    key_column TEXT,
    owner_column TEXT,
    -- How many passages its files have given so far.
    passages INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE import_files (
    import_id BLOB NOT NULL REFERENCES imports ON DELETE CASCADE,
    number INTEGER NOT NULL,
    -- As the user named it, and as it is opened.
    path TEXT NOT NULL,
    full_path BLOB NOT NULL,
    -- The path of its folder, below the import's.
    folders TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    revises BLOB REFERENCES documents,
    password TEXT,
    encoding TEXT,
    status TEXT NOT NULL DEFAULT 'waiting',
    code TEXT,
    message TEXT,
    document_id BLOB REFERENCES documents,
    revision INTEGER,
    milliseconds REAL,
    PRIMARY KEY (import_id, number)
) STRICT;
CREATE INDEX import_files_by_status ON import_files (import_id, status, number);
CREATE INDEX import_files_by_path ON import_files (full_path);
CREATE INDEX import_files_by_document ON import_files (document_id);
CREATE INDEX import_files_by_revised ON import_files (revises);

CREATE TABLE conversations (
    id BLOB PRIMARY KEY,
    member_id BLOB NOT NULL REFERENCES members ON DELETE CASCADE,
    -- Made from the member's own words alone, so it needs no provenance.
    title TEXT NOT NULL,
    -- The last message of the current branch.
    head BLOB,
    pinned INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    -- It draws on its `chosen_sources` alone.
    chooses INTEGER NOT NULL DEFAULT 0,
    -- The session of a temporary chat. Its texts are in that session's memory, and its rows hold only their numbers.
    session BLOB,
    -- Of an imported one: a hash of the assistant's name and its id there.
    origin BLOB,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- As for documents.
    trashed_at INTEGER,
    kept_at INTEGER NOT NULL DEFAULT 0,
    warned_at INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX conversations_by_origin ON conversations (origin) WHERE origin IS NOT NULL;
CREATE INDEX conversations_in_the_trash ON conversations (trashed_at) WHERE trashed_at IS NOT NULL;
CREATE INDEX conversations_by_member ON conversations (member_id, updated_at);
CREATE INDEX pinned_conversations ON conversations (member_id) WHERE pinned;
CREATE INDEX temporary_conversations ON conversations (session) WHERE session IS NOT NULL;
CREATE TRIGGER a_conversation_takes_its_own_along BEFORE DELETE ON conversations BEGIN
    INSERT INTO jobs (purpose, actor_id, document_id, created_at)
        SELECT 'purge', old.member_id, id, unixepoch() * 1000 FROM documents WHERE conversation_id = old.id;
    UPDATE documents SET state = 'deleted', name = '', trashed_from = NULL WHERE conversation_id = old.id;
    DELETE FROM memories WHERE conversation_id = old.id AND proposed;
    UPDATE copies SET name = '' WHERE item = old.id OR conversation_id = old.id;
END;
CREATE TRIGGER attachments_follow_to_the_trash AFTER UPDATE OF trashed_at ON conversations BEGIN
    UPDATE documents SET state = 'deleted', trashed_from = state
        WHERE conversation_id = new.id AND new.trashed_at IS NOT NULL AND state <> 'deleted';
    UPDATE documents SET state = trashed_from, trashed_from = NULL
        WHERE conversation_id = new.id AND new.trashed_at IS NULL AND trashed_from IS NOT NULL;
    UPDATE workspace SET rights_revision = rights_revision + 1;
END;

CREATE TABLE chosen_sources (
    conversation_id BLOB NOT NULL REFERENCES conversations ON DELETE CASCADE,
    -- A folder or a document.
    id BLOB NOT NULL,
    PRIMARY KEY (conversation_id, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE drafts (
    member_id BLOB NOT NULL REFERENCES members ON DELETE CASCADE,
    conversation_id BLOB REFERENCES conversations ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX drafts_by_conversation ON drafts (conversation_id, member_id);

-- Provenance. A set is the passages of one prompt, plus the sets of the derived text and memories in that prompt.
-- The set of a memory or a recalled message has no conversation: it lists all its passages itself.
CREATE TABLE source_sets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member_id BLOB NOT NULL REFERENCES members ON DELETE CASCADE,
    conversation_id BLOB REFERENCES conversations ON DELETE CASCADE,
    -- The conversation of the message that it stands for, if a search of history brought that into another.
    recalled BLOB,
    -- Its memory has been corrected or deleted, or that conversation is gone.
    retired INTEGER NOT NULL DEFAULT 0,
    -- What `provenance.sql` made of it, and under which rights. It counts only while those hold.
    verdict INTEGER NOT NULL DEFAULT 0,
    judged TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX source_sets_by_conversation ON source_sets (conversation_id, member_id, judged);
CREATE INDEX source_sets_by_recalled ON source_sets (recalled) WHERE recalled IS NOT NULL;
CREATE TRIGGER a_deleted_conversation_is_not_recalled AFTER DELETE ON conversations
    BEGIN UPDATE source_sets SET retired = 1 WHERE recalled = old.id; END;
CREATE TRIGGER a_trashed_conversation_is_not_recalled AFTER UPDATE OF trashed_at ON conversations
    BEGIN UPDATE source_sets SET retired = new.trashed_at IS NOT NULL WHERE recalled = new.id; END;
CREATE TRIGGER recalled_update AFTER UPDATE OF retired ON source_sets WHEN new.recalled IS NOT NULL
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;

-- An ordinal of 2^32 - 1 stands for the whole part, as behind a count or a sum.
CREATE TABLE source_passages (
    set_id INTEGER NOT NULL REFERENCES source_sets ON DELETE CASCADE,
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (set_id, part_id, ordinal)
) STRICT, WITHOUT ROWID;
CREATE INDEX source_passages_by_part ON source_passages (part_id);

CREATE TABLE source_links (
    inherited_id INTEGER NOT NULL REFERENCES source_sets ON DELETE CASCADE,
    set_id INTEGER NOT NULL REFERENCES source_sets ON DELETE CASCADE,
    PRIMARY KEY (inherited_id, set_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX source_links_by_set ON source_links (set_id);

-- JSON of ids and sizes: what was in a set's prompt, and what was left out.
CREATE TABLE manifests (
    set_id INTEGER PRIMARY KEY REFERENCES source_sets ON DELETE CASCADE,
    manifest TEXT NOT NULL
) STRICT;

-- A tree: each message names the one before it. The parent has no foreign key, since a conversation goes as
-- a whole, and SQLite bounds how deep a cascade may run.
CREATE TABLE messages (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id BLOB NOT NULL UNIQUE,
    conversation_id BLOB NOT NULL REFERENCES conversations ON DELETE CASCADE,
    parent_id BLOB,
    role TEXT NOT NULL CHECK (role IN ('user', 'assistant')),
    set_id INTEGER REFERENCES source_sets ON DELETE CASCADE,
    -- The document that a question wants read whole.
    read_all BLOB,
    grounding TEXT,
    ending TEXT,
    left_out INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    -- JSON: where the text's citation markers and unverified sentences are, and the citations that it was imported with.
    spans TEXT,
    text TEXT NOT NULL,
    reasoning TEXT NOT NULL DEFAULT '',
    -- JSON of the tools that the model called, or empty.
    tools TEXT NOT NULL DEFAULT '',
    -- Derived text always has provenance.
    CHECK ((role = 'assistant') = (set_id IS NOT NULL))
) STRICT;
CREATE INDEX messages_by_conversation ON messages (conversation_id, parent_id);
CREATE INDEX messages_by_set ON messages (set_id);

-- The stored form of the index of history. It can be rebuilt from the messages.
CREATE TABLE message_terms (
    number INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    packed BLOB NOT NULL
) STRICT;

-- Each covers a branch from its start through one message, and is made from the summary before it.
CREATE TABLE summaries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id BLOB NOT NULL REFERENCES conversations ON DELETE CASCADE,
    through BLOB NOT NULL,
    turns INTEGER NOT NULL,
    set_id INTEGER NOT NULL UNIQUE REFERENCES source_sets ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX summaries_by_conversation ON summaries (conversation_id, through);

CREATE TABLE memories (
    id BLOB PRIMARY KEY,
    member_id BLOB NOT NULL REFERENCES members ON DELETE CASCADE,
    set_id INTEGER NOT NULL UNIQUE REFERENCES source_sets ON DELETE CASCADE,
    -- It reaches no prompt until the member saves it.
    proposed INTEGER NOT NULL,
    -- Where it came from.
    conversation_id BLOB REFERENCES conversations ON DELETE SET NULL,
    message_id BLOB,
    updated_at INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX memories_by_member ON memories (member_id, updated_at);
CREATE INDEX memories_by_conversation ON memories (conversation_id);
CREATE TRIGGER a_deleted_memory_retires_its_set AFTER DELETE ON memories
    BEGIN UPDATE source_sets SET retired = 1 WHERE id = old.set_id; END;
CREATE TRIGGER a_corrected_memory_retires_its_set AFTER UPDATE ON memories WHEN new.set_id <> old.set_id
    BEGIN UPDATE source_sets SET retired = 1 WHERE id = old.set_id; END;

CREATE TABLE citations (
    message_id BLOB NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    page_number INTEGER,
    -- Where the quote starts in its passage, in bytes.
    start INTEGER NOT NULL,
    quote TEXT NOT NULL,
    PRIMARY KEY (message_id, number)
) STRICT;

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    purpose TEXT NOT NULL CHECK (purpose IN ('import', 'embed', 'purge', 'title', 'summary', 'proposal')),
    -- No foreign key: a purge outlives the member who asked for it.
    actor_id BLOB NOT NULL,
    conversation_id BLOB REFERENCES conversations ON DELETE CASCADE,
    -- The question that a title or a proposal is made from.
    message_id BLOB,
    document_id BLOB REFERENCES documents,
    part_id INTEGER UNIQUE REFERENCES parts,
    -- The import that it reads, or that it makes vectors for.
    import_id BLOB REFERENCES imports ON DELETE SET NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    leased_by BLOB,
    leased_until INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX jobs_by_purpose ON jobs (purpose, actor_id);
CREATE INDEX jobs_by_document ON jobs (document_id);
CREATE INDEX jobs_by_conversation ON jobs (conversation_id);
CREATE INDEX jobs_by_import ON jobs (import_id);
CREATE UNIQUE INDEX one_reader_for_an_import ON jobs (import_id) WHERE purpose = 'import';

-- A pass lives in the session that issued it. The row of one whose process was killed opens nothing.
CREATE TABLE passes (
    id BLOB PRIMARY KEY,
    member_id BLOB NOT NULL REFERENCES members ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- SHA-256. A guest's pass has no token.
    token_hash BLOB,
    action INTEGER NOT NULL CHECK (action BETWEEN 1 AND 3),
    until INTEGER NOT NULL,
    uses INTEGER NOT NULL DEFAULT 0,
    used_at INTEGER,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE pass_targets (
    pass_id BLOB NOT NULL REFERENCES passes ON DELETE CASCADE,
    -- A folder or a document.
    id BLOB NOT NULL,
    PRIMARY KEY (pass_id, id)
) STRICT, WITHOUT ROWID;

-- The files outside the workspace that are known to hold something of it, for receipts.
CREATE TABLE copies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('backup', 'export', 'original', 'moved')),
    -- With the separator at its end. A file's name may be a title, and is erased with it.
    directory TEXT NOT NULL,
    name TEXT NOT NULL,
    member_id BLOB NOT NULL,
    -- The conversation or document that it holds. A backup holds all that there was.
    item BLOB,
    -- The exported conversation that quotes the document.
    conversation_id BLOB,
    -- NULL for a backup that has not been finished.
    time INTEGER,
    scheduled INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX copies_by_item ON copies (item);
CREATE INDEX copies_by_conversation ON copies (conversation_id) WHERE conversation_id IS NOT NULL;

CREATE TABLE receipts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    -- NULL for the administrators.
    member_id BLOB REFERENCES members ON DELETE CASCADE,
    -- JSON, without titles or files' names.
    receipt TEXT NOT NULL
) STRICT;

CREATE TABLE audit (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    request TEXT NOT NULL,
    -- Names the entry while it is unfinished.
    pending BLOB,
    member_id BLOB NOT NULL,
    conversation TEXT,
    operation TEXT NOT NULL,
    decision TEXT NOT NULL CHECK (decision IN ('allowed', 'denied')),
    outcome TEXT NOT NULL,
    duration_ms REAL NOT NULL,
    -- JSON of ids and numbers.
    details TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_time ON audit (time);
CREATE UNIQUE INDEX audit_by_pending ON audit (pending) WHERE pending IS NOT NULL;

CREATE TRIGGER members_insert AFTER INSERT ON members
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER members_update AFTER UPDATE ON members
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER members_delete AFTER DELETE ON members
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER groups_insert AFTER INSERT ON groups
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER groups_delete AFTER DELETE ON groups
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER group_members_insert AFTER INSERT ON group_members
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER group_members_delete AFTER DELETE ON group_members
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER folders_insert AFTER INSERT ON folders
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER folders_update AFTER UPDATE ON folders
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER folders_delete AFTER DELETE ON folders
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER rules_insert AFTER INSERT ON rules
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER rules_update AFTER UPDATE ON rules
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER rules_delete AFTER DELETE ON rules
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER documents_insert AFTER INSERT ON documents
    BEGIN UPDATE workspace SET content_revision = content_revision + 1; END;
CREATE TRIGGER documents_update AFTER UPDATE ON documents
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER parts_insert AFTER INSERT ON parts
    BEGIN UPDATE workspace SET content_revision = content_revision + 1; END;
CREATE TRIGGER parts_update AFTER UPDATE ON parts
    BEGIN UPDATE workspace SET content_revision = content_revision + 1; END;
CREATE TRIGGER watches_insert AFTER INSERT ON watches
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER watches_update AFTER UPDATE ON watches
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER watches_delete AFTER DELETE ON watches
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER choice_update AFTER UPDATE OF chooses ON conversations
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER memories_insert AFTER INSERT ON memories WHEN NOT new.proposed
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER memories_update AFTER UPDATE ON memories
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
CREATE TRIGGER memories_delete AFTER DELETE ON memories WHEN NOT old.proposed
    BEGIN UPDATE workspace SET rights_revision = rights_revision + 1; END;
