-- The version of the reader that gave a revision its text. One from an earlier reader is read again.
ALTER TABLE revisions ADD COLUMN reader INTEGER NOT NULL DEFAULT 1;
-- Of a message.
ALTER TABLE revisions ADD COLUMN sender TEXT;
ALTER TABLE revisions ADD COLUMN sent_at INTEGER;

-- An earlier reading of its revision, which stays for the answers that came from it.
ALTER TABLE parts ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;

-- The stretches of a superseded part's passages that the later reading does not have, in bytes of the passage.
CREATE TABLE misreadings (
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    PRIMARY KEY (part_id, ordinal, start)
) STRICT, WITHOUT ROWID;

-- A running header or footer, or a watermark. It is searched, and answers no question.
ALTER TABLE passages ADD COLUMN is_margin INTEGER NOT NULL DEFAULT 0;

CREATE TABLE outlines (
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('clause', 'section', 'term')),
    number TEXT NOT NULL,
    heading TEXT NOT NULL,
    level INTEGER NOT NULL,
    -- The ordinal of the passage in which it begins.
    passage INTEGER NOT NULL,
    PRIMARY KEY (part_id, ordinal)
) STRICT;

-- A part's distinct words, each after a space, which complete a prefix. They are written with its terms.
CREATE TABLE part_words (
    part_id INTEGER PRIMARY KEY REFERENCES parts,
    words TEXT NOT NULL
) STRICT;

-- JSON lists: each amount's currency, and each date as ISO 8601 writes it, or null. These lists, `numbers` and `folded`
-- may end early, and a null in `folded` stands for the cell as it is.
ALTER TABLE records ADD COLUMN currencies TEXT NOT NULL DEFAULT '[]';
ALTER TABLE records ADD COLUMN dates TEXT NOT NULL DEFAULT '[]';
-- Until a table is read again, its dates are those that were written that way.
UPDATE records SET dates = (
    SELECT json_group_array(iif(value GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]*', value, NULL) ORDER BY key)
    FROM json_each(cells)
);

-- Restrictions follow content. A mark is a keyed hash of 64 bits, which recognises what has been erased.

-- Until a session has made the origins, directories and sketches of what format 1 stored.
ALTER TABLE workspace ADD COLUMN lacks_origins INTEGER NOT NULL DEFAULT 0;
UPDATE workspace SET lacks_origins = 1;

-- In Carrel, by a member. Format 1 did not note a move, so any of its documents may have had one.
ALTER TABLE documents ADD COLUMN renamed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN moved INTEGER NOT NULL DEFAULT 0;
UPDATE documents SET moved = 1, renamed = source_path <> x'' AND substr(source_path, -octet_length(name)) IS NOT CAST(name AS BLOB);
-- Why it awaits review, and the document that it is like. Meanwhile it is for administrators, and for the other member
-- who brought it by hand, to whom it looks like any other.
ALTER TABLE documents ADD COLUMN doubt TEXT CHECK (doubt IN ('restricted', 'erased', 'export'));
ALTER TABLE documents ADD COLUMN like_id BLOB;
ALTER TABLE documents ADD COLUMN brought_by BLOB;

-- A denial that Carrel took over from something else does not bind the member who brought the file.
ALTER TABLE rules ADD COLUMN inherited INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rules ADD COLUMN spares BLOB;

-- Each file that a document was read from, as it was then.
CREATE TABLE origins (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id BLOB NOT NULL REFERENCES documents,
    -- Marks. The identity outlasts a rename, where the system has one. Without `content`, it was any of the revisions.
    path INTEGER NOT NULL,
    name INTEGER NOT NULL,
    identity INTEGER,
    content INTEGER,
    -- The folder that it was added to, and whether it came with its directory.
    folder_id BLOB NOT NULL,
    in_directory INTEGER NOT NULL,
    -- A scan missed it, and put the document into the Trash for that.
    is_gone INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX origins_by_document ON origins (document_id);
CREATE INDEX origins_by_path ON origins (path);
CREATE INDEX origins_by_name ON origins (name, folder_id);
CREATE INDEX origins_by_identity ON origins (identity);

CREATE TABLE directories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL,
    identity TEXT,
    folder_id BLOB NOT NULL REFERENCES folders ON DELETE CASCADE,
    -- What is at this path is another directory, which has only the folder's denials to take over.
    is_other INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX directories_by_path ON directories (path);
CREATE INDEX directories_by_identity ON directories (identity);
CREATE INDEX directories_by_folder ON directories (folder_id);

-- How many of `folders`, from the last, are directories. NULL for a file that was named by itself.
ALTER TABLE import_files ADD COLUMN depth INTEGER;

-- Of each revision and, with no document, of what an export holds.
CREATE TABLE sketches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id BLOB REFERENCES documents,
    -- The mark of its file.
    content INTEGER NOT NULL,
    packed BLOB NOT NULL
) STRICT;
CREATE INDEX sketches_by_document ON sketches (document_id, content);

CREATE TABLE sketch_marks (
    mark INTEGER NOT NULL,
    sketch_id INTEGER NOT NULL,
    weight INTEGER NOT NULL,
    PRIMARY KEY (mark, sketch_id)
) STRICT, WITHOUT ROWID;

-- The rows of earlier revisions that have another owner now, where something was derived from their part.
CREATE TABLE given_rows (
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (part_id, ordinal)
) STRICT, WITHOUT ROWID;

-- After a restore, until its first scan. What that misses is `missing`, and stays until an administrator decides.
ALTER TABLE watches ADD COLUMN restored INTEGER NOT NULL DEFAULT 0;
ALTER TABLE watched_files ADD COLUMN missing INTEGER NOT NULL DEFAULT 0;

-- A standing that its text has whatever becomes of its sources: it was erased, or came from elsewhere with a mark.
ALTER TABLE source_sets ADD COLUMN least_standing INTEGER NOT NULL DEFAULT 0;
UPDATE source_sets SET least_standing = 4 WHERE id IN (
    WITH RECURSIVE derived (id) AS (
        SELECT s.set_id FROM documents d JOIN parts p ON p.document_id = d.id JOIN source_passages s ON s.part_id = p.id
        WHERE d.erased
        UNION SELECT l.set_id FROM derived JOIN source_links l ON l.inherited_id = derived.id
    ) SELECT id FROM derived
);
-- It was in the prompt itself. A memory's set also lists what stood behind that prompt.
ALTER TABLE source_passages ADD COLUMN is_direct INTEGER NOT NULL DEFAULT 1;
UPDATE source_passages AS s SET is_direct = 0 WHERE EXISTS (
    SELECT 1 FROM memories x JOIN messages m ON m.id = x.message_id WHERE x.set_id = s.set_id AND NOT EXISTS (
        SELECT 1 FROM source_passages own WHERE own.set_id = m.set_id AND own.part_id = s.part_id AND own.ordinal = s.ordinal
    )
);

-- Retention has warned of it, and nobody who could keep it has seen that.
ALTER TABLE conversations ADD COLUMN unaware INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN unaware INTEGER NOT NULL DEFAULT 0;
UPDATE conversations SET unaware = warned_at >= max(updated_at, kept_at) WHERE warned_at > 0;
UPDATE documents SET unaware = warned_at >= max(updated_at, kept_at) WHERE warned_at > 0;

-- The ids and origins of conversations that were erased or moved, which an import does not bring back.
CREATE TABLE departed (
    member_id BLOB NOT NULL,
    origin BLOB NOT NULL,
    PRIMARY KEY (member_id, origin)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER a_conversation_departs AFTER DELETE ON conversations WHEN old.session IS NULL
    BEGIN INSERT OR IGNORE INTO departed VALUES (old.member_id, old.id), (old.member_id, coalesce(old.origin, old.id)); END;

-- Of the start of a backup, which tells it from another file of its name. For an export of format 1, the mark of its place.
ALTER TABLE copies ADD COLUMN digest BLOB;

CREATE INDEX exports_by_place ON copies (digest) WHERE kind = 'export';

-- Mishaps.

-- An original, a mebibyte at a time. `format_2.rs` fills it, and gives the smaller tables their twins.
CREATE TABLE pieces (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (revision_id, ordinal)
) STRICT;

-- What damage has cost: the `original` or the `text` of a revision, a `message`, or rows of the table that `kind` names.
CREATE TABLE losses (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    revision_id INTEGER REFERENCES revisions ON DELETE CASCADE,
    message_id BLOB REFERENCES messages (id) ON DELETE CASCADE,
    -- A repair has named it to an administrator.
    is_told INTEGER NOT NULL DEFAULT 0
) STRICT;
-- Its revision has lost text, and nothing is answered from the rest.
ALTER TABLE parts ADD COLUMN is_damaged INTEGER NOT NULL DEFAULT 0;

-- The raw key of each file `damaged-N.db`.
CREATE TABLE _damaged_files (
    generation INTEGER PRIMARY KEY,
    key TEXT NOT NULL
) STRICT;

-- A lease lasts as long as the session that `leased_by` names, and a review's run is a job.
CREATE TEMP TABLE earlier_jobs AS SELECT * FROM jobs;
DROP TABLE jobs;
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    purpose TEXT NOT NULL CHECK (purpose IN ('import', 'embed', 'purge', 'title', 'summary', 'proposal', 'review')),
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
    created_at INTEGER NOT NULL
) STRICT;
INSERT INTO jobs SELECT id, purpose, actor_id, conversation_id, message_id, document_id, part_id, import_id, attempts, NULL, created_at
    FROM earlier_jobs;
DROP TABLE earlier_jobs;
CREATE INDEX jobs_by_purpose ON jobs (purpose, actor_id);
CREATE INDEX jobs_by_document ON jobs (document_id);
CREATE INDEX jobs_by_conversation ON jobs (conversation_id);
CREATE INDEX jobs_by_import ON jobs (import_id);
CREATE UNIQUE INDEX one_reader_for_an_import ON jobs (import_id) WHERE purpose = 'import';

-- About when upkeep last ran. What comes due more than a week later waits until someone confirms the date: in the
-- Trash with an `unaware` of 2, and in the audit log for as long as `leapt_from` has the time before the leap.
ALTER TABLE workspace ADD COLUMN clock_seen INTEGER;
ALTER TABLE workspace ADD COLUMN leapt_from INTEGER;
UPDATE workspace SET clock_seen = (SELECT time FROM audit ORDER BY number DESC LIMIT 1);

-- The desk. A review, a note and a chronology each have a row among the conversations, and so the same owner, Trash and
-- retention. A note's blocks are its messages. The others cover their `chosen_sources`.
ALTER TABLE conversations ADD COLUMN desk TEXT CHECK (desk IN ('review', 'note', 'chronology'));
CREATE INDEX desk_by_member ON conversations (member_id) WHERE desk IS NOT NULL;

CREATE TABLE review_columns (
    id BLOB PRIMARY KEY,
    conversation_id BLOB NOT NULL REFERENCES conversations ON DELETE CASCADE,
    position INTEGER NOT NULL,
    label TEXT NOT NULL,
    question TEXT NOT NULL
) STRICT;
CREATE INDEX review_columns_by_review ON review_columns (conversation_id, position);

CREATE TABLE cells (
    column_id BLOB NOT NULL REFERENCES review_columns ON DELETE CASCADE,
    document_id BLOB NOT NULL REFERENCES documents,
    -- The ids of the document's parts that its member could read then, in order and with commas between them.
    parts TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('found', 'unsure', 'not_found')),
    decision TEXT CHECK (decision IN ('confirmed', 'corrected')),
    value TEXT NOT NULL,
    -- JSON lists: the evidence, and the closest other passages.
    quotes TEXT NOT NULL,
    others TEXT NOT NULL,
    PRIMARY KEY (column_id, document_id)
) STRICT;
CREATE INDEX cells_by_document ON cells (document_id);

CREATE TABLE column_sets (
    id BLOB PRIMARY KEY,
    member_id BLOB NOT NULL REFERENCES members ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- A JSON list of labels and questions.
    columns TEXT NOT NULL
) STRICT;

-- The entries that are struck out of a chronology, by a hash of their date and sentence.
CREATE TABLE struck_entries (
    conversation_id BLOB NOT NULL REFERENCES conversations ON DELETE CASCADE,
    document_id BLOB NOT NULL REFERENCES documents,
    entry TEXT NOT NULL,
    PRIMARY KEY (conversation_id, document_id, entry)
) STRICT, WITHOUT ROWID;
CREATE INDEX struck_entries_by_document ON struck_entries (document_id);

-- A member's own text is sealed, in the columns that `sealing/columns.rs` lists.

-- The public key of their recovery key, and an age file of their text key for it.
ALTER TABLE members ADD COLUMN recovery_recipient TEXT;
ALTER TABLE members ADD COLUMN recovery_text_key TEXT;
-- The window has shown them the recovery key, and they have not said that they saved it.
ALTER TABLE members ADD COLUMN recovery_unsaved INTEGER NOT NULL DEFAULT 0;
-- Until their next unlock has sealed it.
ALTER TABLE members ADD COLUMN has_open_text INTEGER NOT NULL DEFAULT 0;
UPDATE members SET has_open_text = 1,
    recovery_recipient = (SELECT w.recovery_recipient FROM workspace w WHERE w.recovery_member = members.id);
ALTER TABLE workspace DROP COLUMN recovery_recipient;
ALTER TABLE workspace DROP COLUMN recovery_member;

-- JSON of the ids, in hex, of the documents behind it of which its text repeats nothing. Whoever erases one of them may
-- be unable to read that text.
ALTER TABLE source_sets ADD COLUMN unrelated TEXT;
