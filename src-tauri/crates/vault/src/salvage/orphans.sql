-- What follows where a table and its twin are both damaged, or format 1 had no twin. No loss may widen a right.
-- `gaps` names the tables that have lost rows.

-- A lost row may have been a denial, or have stood between a document and one.
DELETE FROM rules WHERE effect = 'allow'
    AND EXISTS (SELECT 1 FROM gaps WHERE name IN ('rules', 'groups', 'group_members', 'folders'));
INSERT INTO folders (id, parent_id, name, created_at)
    SELECT DISTINCT lost, (SELECT id FROM folders WHERE parent_id IS NULL), 'Recovered ' || hex(substr(lost, 1, 2)), 0
    FROM (SELECT parent_id AS lost FROM folders UNION SELECT folder_id FROM documents)
    WHERE lost NOT IN (SELECT id FROM folders) AND EXISTS (SELECT 1 FROM folders WHERE parent_id IS NULL);

-- Derived text whose sources are in doubt is withheld, which is the standing 3.
WITH RECURSIVE doubtful (id) AS (
    SELECT id FROM source_sets
    WHERE EXISTS (SELECT 1 FROM gaps WHERE name IN ('source_sets', 'source_passages', 'source_links', 'given_rows'))
    UNION SELECT set_id FROM source_passages WHERE EXISTS (SELECT 1 FROM gaps WHERE name IN ('parts', 'documents'))
        AND part_id NOT IN (SELECT p.id FROM parts p JOIN documents d ON d.id = p.document_id)
    UNION SELECT l.set_id FROM doubtful JOIN source_links l ON l.inherited_id = doubtful.id
)
UPDATE source_sets SET least_standing = max(least_standing, 3) WHERE id IN doubtful;
INSERT INTO source_sets (id, member_id, conversation_id, least_standing)
    SELECT DISTINCT m.set_id, c.member_id, c.id, 3 FROM messages m JOIN conversations c ON c.id = m.conversation_id
    WHERE 'source_sets' IN (SELECT name FROM gaps) AND m.set_id NOT IN (SELECT id FROM source_sets);
