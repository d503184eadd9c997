-- Notes what a salvaged copy has lost, and sets going all that can be made again. `gaps` names the tables that have lost
-- rows, and `owners` lists whose they were, where that is known. Nothing counts as lost that was being erased.

CREATE TEMP VIEW kept AS SELECT r.*, d.conversation_id IS NOT NULL AS is_attached FROM revisions r JOIN documents d ON d.id = r.document_id
    WHERE d.state <> 'deleted' OR d.trashed_from IS NOT NULL;

-- Sealing adds 47 bytes to a piece.
INSERT INTO losses (kind, revision_id) SELECT 'original', id FROM kept r
    WHERE bytes <> (
            SELECT coalesce(sum(length(bytes) - iif(r.is_attached AND substr(bytes, 1, 7) = CAST('sealed:' AS BLOB), 47, 0)), 0)
            FROM pieces WHERE revision_id = r.id)
        AND NOT EXISTS (SELECT 1 FROM losses WHERE kind = 'original' AND revision_id = r.id);

-- A sum or a search of half a document would be wrong, so all of its text is set aside until it has been read again.
CREATE TEMP TABLE torn AS
    SELECT r.id, r.document_id, r.number FROM kept r JOIN parts p ON p.document_id = r.document_id AND p.revision = r.number
    WHERE NOT p.superseded AND EXISTS (
        SELECT 1 FROM gaps WHERE name IN ('pages', 'passages', 'records', 'outlines')
            AND (owners IS NULL OR p.id IN (SELECT value FROM json_each(owners))))
    UNION SELECT id, document_id, number FROM kept r WHERE 'parts' IN (SELECT name FROM gaps)
        AND (columns IS NOT NULL OR NOT EXISTS (
            SELECT 1 FROM parts WHERE document_id = r.document_id AND revision = r.number AND NOT superseded));
UPDATE parts SET is_damaged = 1 WHERE NOT superseded AND (document_id, revision) IN (SELECT document_id, number FROM torn);
UPDATE revisions SET reader = 0 WHERE id IN (SELECT id FROM torn);
INSERT INTO losses (kind, revision_id) SELECT 'text', id FROM torn t
    WHERE NOT EXISTS (SELECT 1 FROM losses WHERE kind = 'text' AND revision_id = t.id);

-- 4 is the standing of erased text.
UPDATE messages SET text = ''
    WHERE 'messages' IN (SELECT name FROM gaps) AND set_id IN (SELECT id FROM source_sets WHERE least_standing = 4);
INSERT INTO losses (kind, message_id) SELECT DISTINCT 'message', m.id
    FROM gaps g, json_each(g.owners) o CROSS JOIN messages m ON m.id = unhex(o.value)
    WHERE g.name IN ('messages', 'citations')
        -- A quote that is pinned to a note has no text of its own.
        AND (m.text <> '' OR (g.name = 'citations' AND (SELECT least_standing FROM source_sets WHERE id = m.set_id) <> 4))
        AND (SELECT session FROM conversations WHERE id = m.conversation_id) IS NULL;
-- Where not even their places are known, what is left of a conversation begins after the gap.
UPDATE messages SET parent_id = NULL WHERE 'messages' IN (SELECT name FROM gaps) AND parent_id NOT IN (SELECT id FROM messages);
UPDATE conversations AS c SET head = (SELECT id FROM messages WHERE conversation_id = c.id ORDER BY number DESC LIMIT 1)
    WHERE 'messages' IN (SELECT name FROM gaps) AND head NOT IN (SELECT id FROM messages);

INSERT INTO losses (kind) SELECT name FROM gaps WHERE owners IS NULL AND name NOT IN (
    'originals', 'pieces', 'pages', 'passages', 'records', 'outlines',
    'lineage', 'part_terms', 'part_words', 'part_vectors', 'spare_vectors', 'message_terms', 'summaries', 'jobs'
);

-- A session finds that terms are missing or empty, and makes them again from the text.
DELETE FROM part_terms WHERE 'part_words' IN (SELECT name FROM gaps) AND part_id NOT IN (SELECT part_id FROM part_words);
DELETE FROM message_terms WHERE number IN (SELECT m.number FROM losses l JOIN messages m ON m.id = l.message_id);
INSERT OR IGNORE INTO message_terms SELECT m.number, x''
    FROM messages m JOIN conversations c ON c.id = m.conversation_id WHERE c.session IS NULL AND c.desk IS NULL AND m.text <> '';
DELETE FROM lineage;
WITH RECURSIVE above (folder, ancestor, distance) AS (
    SELECT id, id, 0 FROM folders
    UNION ALL SELECT folder, parent_id, distance + 1 FROM above JOIN folders ON id = ancestor WHERE parent_id IS NOT NULL
) INSERT INTO lineage SELECT * FROM above;

-- So are the sketches of the documents that are still there.
CREATE TEMP TABLE stale AS SELECT id FROM sketches
    WHERE document_id IN (SELECT document_id FROM kept) AND EXISTS (SELECT 1 FROM gaps WHERE name GLOB 'sketch*');
DELETE FROM sketches WHERE id IN stale;
DELETE FROM sketch_marks WHERE EXISTS (SELECT 1 FROM gaps WHERE name GLOB 'sketch*') AND sketch_id NOT IN (SELECT id FROM sketches);
UPDATE workspace SET lacks_origins = 1 WHERE EXISTS (SELECT 1 FROM gaps WHERE name GLOB 'sketch*' OR name = 'origins');

INSERT INTO jobs (purpose, actor_id, document_id, created_at)
    SELECT DISTINCT 'purge', x'', document_id, unixepoch() * 1000 FROM revisions
    WHERE 'jobs' IN (SELECT name FROM gaps) AND id NOT IN (SELECT id FROM kept);
INSERT OR IGNORE INTO jobs (purpose, actor_id, import_id, created_at)
    SELECT 'import', actor_id, id, created_at FROM imports
    WHERE 'jobs' IN (SELECT name FROM gaps) AND id IN (SELECT import_id FROM import_files WHERE status = 'waiting');

-- No cache and no verdict outlives this.
UPDATE source_sets SET judged = '' WHERE judged <> '';
UPDATE workspace SET rights_revision = rights_revision + 1;
DROP VIEW kept;
DROP TABLE torn;
DROP TABLE stale;
