-- What has become of each source set in focus. This text follows `rights.sql`. It takes time in proportion to a
-- conversation's length, so its verdicts are kept with the sets for as long as no right changes.
, focus AS MATERIALIZED (
    SELECT id, retired FROM main.source_sets WHERE conversation_id = (SELECT id FROM entered)
    UNION ALL
    SELECT id, retired FROM main.source_sets WHERE conversation_id IS NULL AND member_id = (SELECT person FROM me)
    UNION ALL
    -- A search of history looks at every conversation.
    SELECT s.id, s.retired FROM conversations c CROSS JOIN main.source_sets s ON s.conversation_id = c.id WHERE ?
),
used AS MATERIALIZED (SELECT DISTINCT s.part_id FROM focus f CROSS JOIN main.source_passages s ON s.set_id = f.id),
doubtful AS MATERIALIZED (
    SELECT part_id FROM used WHERE NOT EXISTS (SELECT 1 FROM parts WHERE id = used.part_id AND is_current AND is_chosen)
),
troubled AS MATERIALIZED (
    SELECT s.set_id, s.standing, s.is_chosen
    FROM focus f CROSS JOIN source_passages s ON s.set_id = f.id WHERE +s.part_id IN doubtful
),
-- What has happened to a source has happened to every set that inherits it, through any number of follow-ups.
affected (set_id, verdict) AS (
    SELECT id, {unusable} FROM focus WHERE retired
    UNION
    SELECT set_id, {unusable} + standing FROM troubled WHERE standing > {current} OR NOT is_chosen
    UNION
    SELECT l.set_id, a.verdict FROM affected a CROSS JOIN main.source_links l ON l.inherited_id = a.set_id
    WHERE +l.set_id IN (SELECT id FROM focus)
),
verdicts AS MATERIALIZED (
    SELECT id, max(verdict) AS verdict FROM (SELECT id, {usable} AS verdict FROM focus UNION ALL SELECT * FROM affected)
    GROUP BY id
)
