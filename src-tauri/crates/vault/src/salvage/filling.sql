-- Fills what `losses` names from the database `backup`, which has the current format, unless it has lost that too.

-- The members whose own text in there they can open: it is under the keys that they have now, or under none.
CREATE TEMP TABLE openers AS SELECT m.id, b.has_open_text FROM main.members m JOIN backup.members b USING (id)
    WHERE (b.public_key, b.recovery_recipient) IS (m.public_key, m.recovery_recipient) OR b.has_open_text AND NOT EXISTS (
        SELECT 1 FROM backup.conversations c LEFT JOIN backup.messages x ON x.conversation_id = c.id
        WHERE c.member_id = b.id AND (c.title GLOB 'sealed:*' OR x.text GLOB 'sealed:*'));
UPDATE main.members SET has_open_text = 1 WHERE id IN (SELECT id FROM openers WHERE has_open_text);
CREATE TEMP TABLE usable AS SELECT id, conversation_id IS NOT NULL AS is_attached FROM backup.documents
    WHERE conversation_id IS NULL OR added_by IN (SELECT id FROM openers);
CREATE INDEX temp.usable_by_id ON usable (id);

-- A sealed piece opens only in its own place.
CREATE TEMP TABLE files AS SELECT l.id AS loss, r.id AS revision, min(b.id) AS source
    FROM main.losses l JOIN main.revisions r ON r.id = l.revision_id JOIN main.documents d ON d.id = r.document_id
    JOIN backup.revisions b ON b.sha256 = r.sha256 JOIN usable u ON u.id = b.document_id
    WHERE l.kind = 'original' AND (b.id = r.id OR NOT u.is_attached AND d.conversation_id IS NULL)
        AND (SELECT count(*) FROM backup.pieces WHERE revision_id = b.id) = (b.bytes + 1048575) / 1048576
    GROUP BY l.id;
INSERT OR IGNORE INTO main.pieces SELECT f.revision, b.ordinal, b.bytes FROM files f JOIN backup.pieces b ON b.revision_id = f.source;

-- A part never changes, so the same reading of the same revision has the same rows.
CREATE TEMP TABLE texts AS SELECT l.id AS loss, r.id AS revision, b.reader, p.id AS part, r.number = d.revision AS is_current
    FROM main.losses l JOIN main.revisions r ON r.id = l.revision_id JOIN main.documents d ON d.id = r.document_id
    JOIN backup.revisions b ON (b.document_id, b.number, b.text_digest) = (r.document_id, r.number, r.text_digest)
    JOIN main.parts p ON p.document_id = r.document_id AND p.revision = r.number AND p.is_damaged AND NOT p.superseded
    JOIN backup.parts q ON (q.id, q.document_id, q.revision) = (p.id, p.document_id, p.revision) AND NOT q.is_damaged
    WHERE l.kind = 'text' AND d.id IN (SELECT id FROM usable);
INSERT OR IGNORE INTO main.pages SELECT * FROM backup.pages WHERE part_id IN (SELECT part FROM texts);
INSERT OR IGNORE INTO main.passages SELECT * FROM backup.passages WHERE part_id IN (SELECT part FROM texts);
INSERT OR IGNORE INTO main.outlines SELECT * FROM backup.outlines WHERE part_id IN (SELECT part FROM texts);
INSERT OR IGNORE INTO main.records SELECT * FROM backup.records WHERE part_id IN (SELECT part FROM texts WHERE is_current);
UPDATE main.parts SET is_damaged = 0 WHERE id IN (SELECT part FROM texts);
UPDATE main.revisions AS r SET reader = t.reader FROM texts t WHERE t.revision = r.id;

-- 4 is the standing of erased text.
CREATE TEMP TABLE turns AS SELECT l.id AS loss, m.id, m.number, m.conversation_id
    FROM main.losses l JOIN main.messages m ON m.id = l.message_id JOIN backup.messages b ON b.id = m.id
    WHERE NOT EXISTS (SELECT 1 FROM backup.losses WHERE message_id = m.id)
        AND (SELECT member_id FROM main.conversations WHERE id = m.conversation_id) IN (SELECT id FROM openers)
        AND NOT EXISTS (SELECT 1 FROM main.source_sets WHERE id = m.set_id AND least_standing = 4);
UPDATE main.messages AS m SET (read_all, grounding, ending, left_out, created_at, spans, text, reasoning, tools)
    = (SELECT read_all, grounding, ending, left_out, created_at, spans, text, reasoning, tools FROM backup.messages WHERE id = m.id)
    WHERE id IN (SELECT id FROM turns);
INSERT OR IGNORE INTO main.citations SELECT * FROM backup.citations
    WHERE message_id IN (SELECT id FROM turns) AND part_id IN (SELECT id FROM main.parts);
REPLACE INTO main.message_terms SELECT turns.number, x'' FROM turns JOIN main.conversations c ON c.id = conversation_id WHERE desk IS NULL;

-- Later entries may be missing too, so these stay among the losses. Retention removes again what it had removed.
INSERT OR IGNORE INTO main.audit SELECT * FROM backup.audit WHERE pending IS NULL AND 'audit' IN (SELECT kind FROM main.losses);
INSERT OR IGNORE INTO main.manifests SELECT * FROM backup.manifests
    WHERE 'manifests' IN (SELECT kind FROM main.losses) AND set_id IN (SELECT id FROM main.source_sets);
INSERT OR IGNORE INTO main.cells SELECT * FROM backup.cells
    WHERE 'cells' IN (SELECT kind FROM main.losses) AND column_id IN (
            SELECT x.id FROM main.review_columns x JOIN main.conversations c ON c.id = x.conversation_id
            WHERE c.member_id IN (SELECT id FROM openers))
        AND document_id IN (SELECT document_id FROM main.revisions);

DELETE FROM main.losses WHERE id IN (SELECT loss FROM files UNION SELECT loss FROM texts UNION SELECT loss FROM turns);
UPDATE main.workspace SET rights_revision = rights_revision + 1;
DROP TABLE openers;
DROP TABLE usable;
DROP TABLE files;
DROP TABLE texts;
DROP TABLE turns;
