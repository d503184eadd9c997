-- What one member may see, at one moment. A query of a scope gets these before it (`views.rs`). Each name hides
-- the table of the same name, so a query that names `pages` gets the readable pages and no others. Only
-- `main.pages` is the whole table. A name that begins with `_` is a helper, which holds more than the member may see.
-- No statement outside this crate can name either.
--
-- A member's own text is opened here, and sealed where it is written. Where a name stands twice in a view, it means the
-- first.
--
-- `terms.rs` has the numbers of rights and standings, whose names stand in braces.
WITH RECURSIVE
_asker (id, now, session, conversation, pass, verdicts) AS (VALUES (?, ?, ?, ?, ?, ?)),

-- No row for a member who is suspended or gone, or for a pass that has ended, and so no row anywhere below.
-- Under a pass they reach documents as far as they do themselves, but are no administrator and no `person`: nothing
-- of their own is in reach.
me AS MATERIALIZED (
    SELECT m.id, a.now, a.session, a.conversation, a.pass, a.verdicts, coalesce(p.action, {manage}) AS most,
        m.is_admin AS manages_all, m.is_admin AND a.pass IS NULL AS is_admin, iif(a.pass IS NULL, m.id, NULL) AS person,
        coalesce((SELECT chooses FROM main.conversations WHERE id = a.conversation), 0) AS chooses
    FROM _asker a JOIN main.members m ON m.id = a.id AND NOT m.suspended
    LEFT JOIN main.passes p ON p.id = a.pass AND p.member_id = m.id AND p.until > a.now
    WHERE a.pass IS p.id
),
passed AS NOT MATERIALIZED (SELECT id FROM main.pass_targets WHERE pass_id = (SELECT pass FROM me)),

-- Whatever could change a right. As time passes `next_expiry`, that moves on to the one after.
moment AS MATERIALIZED (
    SELECT *, rights || ' ' || coalesce(next_expiry, '') AS mark FROM (
        SELECT rights_revision AS rights, content_revision AS content,
            (SELECT min(until) FROM main.rules WHERE until > (SELECT now FROM me)) AS next_expiry
        FROM main.workspace
    )
),

-- A grant raises what is allowed, and a denial lowers the ceiling.
_my_rules AS NOT MATERIALIZED (
    SELECT r.folder_id, r.document_id,
        iif(r.effect = 'allow', r.action, {nothing}) AS allows,
        iif(r.effect = 'deny', r.action - 1, {manage}) AS ceiling
    FROM main.rules r CROSS JOIN me
    WHERE (r.member_id = me.id OR r.group_id IN (SELECT group_id FROM main.group_members WHERE member_id = me.id))
        AND (r.until IS NULL OR r.until > me.now) AND r.spares IS NOT me.id
),

-- Both pass down the folders.
_inherited AS NOT MATERIALIZED (
    SELECT l.folder_id, r.allows, r.ceiling FROM main.lineage l CROSS JOIN _my_rules r ON r.folder_id = l.ancestor_id
),
_above AS NOT MATERIALIZED (
    SELECT l.folder_id, l.distance, f.* FROM main.lineage l CROSS JOIN main.folders f ON f.id = l.ancestor_id
),
_tree AS NOT MATERIALIZED (
    SELECT f.*,
        (SELECT coalesce(max(allows), {nothing}) FROM _inherited WHERE folder_id = f.id) AS allows,
        (SELECT coalesce(min(ceiling), {manage}) FROM _inherited WHERE folder_id = f.id) AS ceiling,
        EXISTS (SELECT 1 FROM main.lineage l CROSS JOIN passed p ON p.id = l.ancestor_id WHERE l.folder_id = f.id) AS is_passed,
        (SELECT max(holds_for_review) FROM _above WHERE folder_id = f.id) AS held,
        (
            SELECT coalesce(group_concat(name, '/' ORDER BY distance DESC), '')
            FROM _above WHERE folder_id = f.id AND parent_id IS NOT NULL
        ) AS path
    FROM main.folders f
),
_rated_folders AS NOT MATERIALIZED (
    SELECT t.*, min(t.ceiling, iif(me.manages_all, {manage}, t.allows), iif(me.pass IS NULL OR t.is_passed, me.most, {nothing})) AS right_level
    FROM _tree t CROSS JOIN me
),

-- A confidential document, and a table whose rows have owners, inherits denials but no grant and no pass. Owning
-- rows grants `read`, but not on the whole. Tombstones are rated like any other document. No rule reaches an
-- attachment: it is for whoever attached it. A document in doubt is for administrators, and whoever brought it.
_rated AS NOT MATERIALIZED (
    SELECT iif(d.conversation_id IS NULL, d.name, opened(d.name, 'documents.name', d.id)) AS name, d.*, t.path AS folder,
        iif(d.conversation_id IS NOT NULL, iif(d.added_by = me.person, {download}, {nothing}), min(
            t.ceiling,
            iif(d.doubt IS NULL OR me.is_admin OR d.brought_by = me.id, {manage}, {nothing}),
            (SELECT coalesce(min(ceiling), {manage}) FROM _my_rules WHERE document_id = d.id),
            iif(me.manages_all, {manage}, max(
                iif(d.owner_column IS NULL, iif(d.confidential, {nothing}, t.allows),
                    {read} * EXISTS (SELECT 1 FROM main.parts WHERE owner_id = me.id AND document_id = d.id AND revision = d.revision)),
                (SELECT coalesce(max(allows), {nothing}) FROM _my_rules WHERE document_id = d.id)
            )),
            iif(me.pass IS NULL, {manage}, me.most * (
                EXISTS (SELECT 1 FROM passed WHERE id = d.id) OR t.is_passed AND NOT d.confidential AND d.owner_column IS NULL
            ))
        )) AS level,
        iif(d.owner_column IS NULL OR me.manages_all, 1, EXISTS (SELECT 1 FROM _my_rules WHERE document_id = d.id AND allows >= {read}))
            AS is_whole,
        coalesce(d.conversation_id = me.conversation, 0) AS is_attached_here,
        NOT me.chooses OR d.conversation_id IS me.conversation OR d.conversation_id IS NULL AND (
            EXISTS (SELECT 1 FROM main.chosen_sources WHERE conversation_id = me.conversation AND id = d.id)
            OR EXISTS (
                SELECT 1 FROM main.lineage l CROSS JOIN main.chosen_sources c
                WHERE l.folder_id = d.folder_id AND c.conversation_id = me.conversation AND c.id = l.ancestor_id
            )
        ) AS is_chosen
    FROM main.documents d CROSS JOIN _tree t ON t.id = d.folder_id CROSS JOIN me
),
documents AS NOT MATERIALIZED (SELECT * FROM _rated WHERE level >= iif(state = 'awaiting_review', {manage}, {discover})),

-- Discovering something shows the names of the folders above it. Everyone sees the top folder.
_singled_out (folder_id, document_id) AS MATERIALIZED (
    SELECT folder_id, document_id FROM _my_rules
    UNION ALL SELECT id, id FROM passed
    UNION ALL SELECT NULL, document_id FROM main.parts WHERE owner_id = (SELECT id FROM me)
),
_named AS MATERIALIZED (
    SELECT ancestor_id FROM main.lineage WHERE folder_id IN (
        SELECT f.id FROM _singled_out r CROSS JOIN _rated_folders f ON f.id = r.folder_id WHERE f.right_level >= {discover}
        UNION
        SELECT d.folder_id FROM _singled_out r CROSS JOIN documents d ON d.id = r.document_id WHERE d.state <> 'deleted'
    )
),
folders AS NOT MATERIALIZED (
    SELECT *, max({discover}, right_level) AS level FROM _rated_folders
    WHERE CASE WHEN parent_id IS NULL OR right_level >= {discover} THEN 1 ELSE id IN _named END
),
lineage AS NOT MATERIALIZED (SELECT l.* FROM main.lineage l JOIN folders f ON f.id = l.folder_id),

-- Text needs `read`, an original `download`, and an earlier revision `manage`. A deleted document has neither, in the Trash or before its purge.
-- It is not made of `documents`, as SQLite works `level` out again for each mention.
readable AS NOT MATERIALIZED (
    SELECT * FROM _rated WHERE state <> 'deleted' AND level >= iif(state = 'awaiting_review', {manage}, {read})
),
-- Whoever reaches only their own rows learns nothing of the file but its hash.
revisions AS NOT MATERIALIZED (
    SELECT r.id, r.document_id, r.number, r.format, r.page_count, r.unread_pages, r.columns, r.created_at, d.level,
        r.reader, r.sender, r.sent_at, r.is_attached,
        r.number = d.revision AS is_current, r.unread_pages = '[]' AND (r.warnings = '[]' OR NOT d.is_whole) AS is_complete,
        d.is_whole, EXISTS (SELECT 1 FROM main.losses WHERE revision_id = r.id AND kind = 'original') AS lacks_original,
        EXISTS (SELECT 1 FROM main.losses WHERE revision_id = r.id AND kind = 'text') AS lacks_text,
        iif(d.is_whole, r.bytes, 0) AS bytes, iif(d.is_whole, r.warnings, '[]') AS warnings,
        iif(me.is_admin, r.unmatched, NULL) AS unmatched, r.sha256, r.encoding,
        iif(d.is_whole, r.text_digest, x'') AS text_digest, iif(d.is_whole, r.file_name, '') AS file_name,
        iif(d.level >= {download}, r.password, NULL) AS password
    FROM _revisions r JOIN readable d ON d.id = r.document_id CROSS JOIN me
    WHERE r.number = d.revision OR d.level = {manage}
),
_revisions AS NOT MATERIALIZED (
    SELECT iif(is_attached, opened(file_name, 'revisions.file_name', document_id, number), file_name) AS file_name,
        iif(is_attached, opened(password, 'revisions.password', document_id, number), password) AS password,
        iif(is_attached, opened(sender, 'revisions.sender', document_id, number), sender) AS sender,
        iif(is_attached, opened(text_digest, 'revisions.text_digest', document_id, number), text_digest) AS text_digest,
        opened(warnings, 'revisions.warnings', document_id, number) AS warnings, *
    FROM (SELECT *, (SELECT conversation_id IS NOT NULL FROM main.documents WHERE id = document_id) AS is_attached FROM main.revisions)
),
_pieces AS NOT MATERIALIZED (
    SELECT x.revision_id, x.ordinal, r.level, r.format, r.is_whole,
        iif(r.is_attached, opened(x.bytes, 'pieces.bytes', r.id, x.ordinal), x.bytes) AS bytes
    FROM revisions r CROSS JOIN main.pieces x ON x.revision_id = r.id
),
pieces AS NOT MATERIALIZED (SELECT revision_id, ordinal, bytes FROM _pieces WHERE level >= {download}),
-- What is written to these is sealed. Asking this costs far less than asking `parts`.
attached_parts AS NOT MATERIALIZED (
    SELECT p.id FROM main.parts p CROSS JOIN main.documents d ON d.id = p.document_id
    WHERE d.conversation_id IS NOT NULL AND d.added_by = (SELECT id FROM me)
),
-- The index may hold a part that a search, in this conversation or in none, leaves out.
parts AS NOT MATERIALIZED (
    SELECT p.*, d.name, d.folder, d.is_chosen, d.conversation_id IS NOT NULL AS is_attached, d.key_column IS NOT NULL AS is_table,
        p.revision = d.revision AND NOT p.superseded AS is_current,
        p.revision = d.revision AND NOT p.superseded AND d.state = 'active' AND NOT p.is_damaged AS is_indexed,
        p.revision = d.revision AND NOT p.superseded AND d.state = 'active' AND NOT p.is_damaged
            AND iif(d.conversation_id IS NULL, d.is_chosen, d.is_attached_here) AS is_searched
    FROM main.parts p JOIN readable d ON d.id = p.document_id
    WHERE (d.is_whole OR p.owner_id = (SELECT id FROM me)) AND (p.revision = d.revision OR d.level = {manage})
),
pages AS NOT MATERIALIZED (
    SELECT x.part_id, x.ordinal, x.number, iif(p.is_attached, opened(x.text, 'pages.text', p.id, x.ordinal), x.text) AS text
    FROM main.pages x JOIN parts p ON p.id = x.part_id
),
passages AS NOT MATERIALIZED (
    SELECT x.part_id, x.ordinal, x.digest, x.page_ordinal, x.page_number, x.start, x.is_margin,
        iif(p.is_attached, opened(x.place, 'passages.place', p.id, x.ordinal), x.place) AS place,
        iif(p.is_attached, opened(x.text, 'passages.text', p.id, x.ordinal), x.text) AS text,
        p.document_id, p.revision, p.name, p.is_current, p.is_searched,
        iif(x.context = '' AND p.is_table, coalesce((
            SELECT substr(group_concat(value, ' | ' ORDER BY key), 1, iif(x.ordinal, 400, 1000000000))
            FROM main.revisions r, json_each(r.columns) WHERE r.document_id = p.document_id AND r.number = p.revision
        ), ''), iif(p.is_attached, opened(x.context, 'passages.context', p.id, x.ordinal), x.context)) AS context
    FROM main.passages x JOIN parts p ON p.id = x.part_id
),
-- The same rows twice, since the order of the join decides whether a key or a document is looked up first.
records AS NOT MATERIALIZED (
    SELECT x.*, p.document_id, p.is_current, p.is_searched FROM main.records x CROSS JOIN parts p ON p.id = x.part_id
),
records_of_parts AS NOT MATERIALIZED (
    SELECT x.*, p.document_id, p.is_current FROM parts p CROSS JOIN main.records x ON x.part_id = p.id
),
part_words AS NOT MATERIALIZED (
    SELECT x.part_id,
        iif(p.is_attached, opened(x.words, 'part_words.words', p.id), x.words) AS words
    FROM main.part_words x JOIN parts p ON p.id = x.part_id
),
outlines AS NOT MATERIALIZED (
    SELECT x.part_id, x.ordinal, x.kind, x.level, x.passage,
        iif(p.is_attached, opened(x.number, 'outlines.number', p.id, x.ordinal), x.number) AS number,
        iif(p.is_attached, opened(x.heading, 'outlines.heading', p.id, x.ordinal), x.heading) AS heading
    FROM main.outlines x JOIN parts p ON p.id = x.part_id
),
misreadings AS NOT MATERIALIZED (SELECT x.* FROM main.misreadings x JOIN parts p ON p.id = x.part_id),
-- A row for each run of a part's vectors, or one if it has none. The first has its terms. Rights cost more than reading
-- these does, and so are worked out once for all of them.
part_indexes AS NOT MATERIALIZED (
    SELECT p.id AS part_id, v.first,
        iif(p.is_attached, opened(v.packed, 'part_vectors.packed', p.id, v.first), v.packed) AS vectors,
        iif(v.first, NULL, (
            SELECT iif(p.is_attached, opened(packed, 'part_terms.packed', p.id), packed) FROM main.part_terms WHERE part_id = p.id
        )) AS terms
    FROM parts p LEFT JOIN main.part_vectors v ON v.part_id = p.id
),

spare_vectors AS NOT MATERIALIZED (
    SELECT x.document_id, x.digest,
        iif(d.conversation_id IS NOT NULL, opened(x.packed, 'spare_vectors.packed', d.id, x.digest), x.packed) AS packed
    FROM main.spare_vectors x JOIN readable d ON d.id = x.document_id
),

-- This is for stock tools.
originals AS (SELECT NULL WHERE 0),
-- `part_indexes` has these.
part_terms AS (SELECT NULL WHERE 0),
part_vectors AS (SELECT NULL WHERE 0),
-- These hold no text, and only this crate has a use for them.
origins AS (SELECT NULL WHERE 0),
directories AS (SELECT NULL WHERE 0),
sketches AS (SELECT NULL WHERE 0),
sketch_marks AS (SELECT NULL WHERE 0),
given_rows AS (SELECT NULL WHERE 0),

-- An import names its actor's own files, and is theirs alone.
imports AS NOT MATERIALIZED (SELECT * FROM main.imports WHERE actor_id = (SELECT person FROM me)),
import_files AS NOT MATERIALIZED (SELECT f.* FROM main.import_files f JOIN imports i ON i.id = f.import_id),
-- Readable parts whose vectors are due.
unembedded AS NOT MATERIALIZED (
    SELECT * FROM parts p WHERE embedded < passage_count AND is_current AND NOT is_damaged AND NOT EXISTS (
        SELECT 1 FROM main.jobs j JOIN main.imports i ON i.id = j.import_id WHERE j.part_id = p.id AND i.paused
    )
),

-- A conversation is its member's alone, and a temporary one its session's. So is an item of the desk. Messages and cells
-- are those of the one that the scope has entered.
conversations_with_trash AS NOT MATERIALIZED (
    SELECT opened(title, 'conversations.title', id) AS title, *,
        EXISTS (SELECT 1 FROM main.summaries WHERE conversation_id = c.id) AS is_summarised
    FROM main.conversations c
    WHERE member_id = (SELECT id FROM me) AND iif(session IS NULL, (SELECT pass IS NULL FROM me), session = (SELECT session FROM me))
),
conversations AS NOT MATERIALIZED (SELECT * FROM conversations_with_trash WHERE trashed_at IS NULL AND desk IS NULL),
desk AS NOT MATERIALIZED (SELECT * FROM conversations_with_trash WHERE trashed_at IS NULL AND desk IS NOT NULL),
entered AS MATERIALIZED (SELECT * FROM conversations_with_trash WHERE trashed_at IS NULL AND id = (SELECT conversation FROM me)),
chosen_sources AS NOT MATERIALIZED (SELECT * FROM main.chosen_sources WHERE conversation_id = (SELECT id FROM entered)),
drafts AS NOT MATERIALIZED (
    SELECT rowid AS row, opened(text, 'drafts.text', member_id, conversation_id) AS text FROM main.drafts
    WHERE member_id = (SELECT person FROM me) AND conversation_id IS (SELECT id FROM entered)
),
departed AS NOT MATERIALIZED (SELECT * FROM main.departed WHERE member_id = (SELECT person FROM me)),
places AS NOT MATERIALIZED (SELECT * FROM main.places WHERE member_id = (SELECT person FROM me)),

-- The documents of the entered review or chronology.
covered AS NOT MATERIALIZED (
    SELECT d.id, d.name, d.folder, d.is_whole, d.key_column IS NOT NULL AS is_table, coalesce((
            SELECT group_concat(id ORDER BY id) FROM main.parts
            WHERE document_id = d.id AND revision = d.revision AND NOT superseded AND NOT is_damaged
                AND (d.is_whole OR owner_id = (SELECT id FROM me))
        ), '') AS parts
    FROM readable d WHERE d.is_chosen AND d.state = 'active' AND d.conversation_id IS NULL
),
review_columns AS NOT MATERIALIZED (
    SELECT id, conversation_id, position, opened(label, 'review_columns.label', id) AS label,
        opened(question, 'review_columns.question', id) AS question
    FROM main.review_columns WHERE conversation_id = (SELECT id FROM entered)
),
-- A cell comes from its document alone. Whoever reads only their own rows of that sees nothing of a cell from other parts.
cells AS NOT MATERIALIZED (
    SELECT column_id, document_id, iif(is_current, state, 'changed') AS state, decision,
        iif(is_shown, opened(value, 'cells.value', column_id, document_id), '') AS value,
        iif(is_shown, opened(quotes, 'cells.quotes', column_id, document_id), '[]') AS quotes,
        iif(is_current, opened(others, 'cells.others', column_id, document_id), '[]') AS others
    FROM (
        SELECT x.*, x.parts = d.parts AS is_current, x.parts = d.parts OR d.is_whole AS is_shown
        FROM covered d CROSS JOIN review_columns c CROSS JOIN main.cells x ON x.column_id = c.id AND x.document_id = d.id
    )
),
column_sets AS NOT MATERIALIZED (
    SELECT id, opened(name, 'column_sets.name', id) AS name, opened(columns, 'column_sets.columns', id) AS columns
    FROM main.column_sets WHERE member_id = (SELECT person FROM me)
),
struck_entries AS NOT MATERIALIZED (
    SELECT x.* FROM main.struck_entries x CROSS JOIN covered d ON d.id = x.document_id WHERE x.conversation_id = (SELECT id FROM entered)
),

-- Provenance. A new reading of a revision changes a source only where it changes what was quoted from it. Text that
-- quotes nothing, as a memory or a sum does, may rest on any of the passage.
source_passages AS NOT MATERIALIZED (
    SELECT s.*, p.document_id,
        coalesce((SELECT is_chosen FROM _rated WHERE id = p.document_id), 0) AS is_chosen,
        coalesce((
            SELECT CASE
                WHEN d.state = 'deleted' THEN {removed}
                WHEN p.superseded AND EXISTS (
                    SELECT 1 FROM main.misreadings x WHERE x.part_id = p.id AND s.ordinal IN (x.ordinal, 0xffffffff) AND coalesce((
                        SELECT max(c.part_id = p.id AND c.ordinal = x.ordinal AND c.start < x.stop
                            AND x.start < c.start + octet_length(opened(c.quote, 'citations.quote', m.id, c.number)))
                        FROM main.messages m CROSS JOIN main.citations c ON c.message_id = m.id
                        WHERE m.set_id = s.set_id AND s.ordinal = x.ordinal
                    ), 1)
                ) THEN {changed}
                WHEN d.revision = p.revision THEN {current}
                WHEN EXISTS (
                    SELECT 1 FROM main.passages used
                    CROSS JOIN main.parts latest ON latest.document_id = d.id AND latest.revision = d.revision
                    CROSS JOIN main.passages kept ON kept.part_id = latest.id AND kept.digest = used.digest
                    WHERE used.part_id = s.part_id AND used.ordinal = s.ordinal AND latest.owner_id IS p.owner_id
                        AND NOT EXISTS (SELECT 1 FROM main.misreadings WHERE part_id = latest.id AND ordinal = kept.ordinal)
                ) THEN {current}
                ELSE {changed}
            END
            FROM documents d WHERE d.id = p.document_id AND d.level >= {read} AND (
                d.is_whole OR p.owner_id = own.member_id
                    AND NOT EXISTS (SELECT 1 FROM main.given_rows WHERE part_id = p.id AND s.ordinal IN (ordinal, 0xffffffff))
            )
        ), {withheld}) AS standing
    FROM main.source_passages s
    CROSS JOIN main.source_sets own ON own.id = s.set_id
    CROSS JOIN main.parts p ON p.id = s.part_id
    WHERE own.member_id = (SELECT id FROM me)
),
-- A set's verdict comes from `provenance.sql`. One that was given under other rights withholds, unless the scope brings its own.
source_sets AS NOT MATERIALIZED (
    SELECT id, iif(standing_verdict < {unusable} + {withheld}, max(standing_verdict - {unusable}, least_standing), {withheld}) AS standing,
        coalesce(standing_verdict = {usable}, 0) AND least_standing = {current} AS is_usable
    FROM (
        SELECT *, CASE WHEN judged = (SELECT mark FROM moment) THEN verdict
            WHEN (SELECT verdicts IS NOT NULL FROM me) THEN coalesce((SELECT verdicts FROM me) ->> ('$."' || id || '"'), {usable})
        END AS standing_verdict FROM main.source_sets
    )
    WHERE member_id = (SELECT id FROM me)
        AND iif(conversation_id IS NULL, (SELECT pass IS NULL FROM me), conversation_id = (SELECT id FROM entered))
),
source_links AS NOT MATERIALIZED (SELECT l.* FROM main.source_links l JOIN source_sets s ON s.id = l.set_id),
manifests AS NOT MATERIALIZED (SELECT x.* FROM main.manifests x JOIN source_sets s ON s.id = x.set_id),
_judged AS NOT MATERIALIZED (
    SELECT m.*, iif(m.role = 'user', {current}, coalesce((SELECT standing FROM source_sets WHERE id = m.set_id), {withheld})) AS standing
    FROM main.messages m WHERE m.conversation_id = (SELECT id FROM entered)
),
messages AS NOT MATERIALIZED (
    SELECT number, id, parent_id, role, set_id, read_all, created_at, standing,
        role = 'user' OR EXISTS (SELECT 1 FROM source_sets WHERE id = set_id AND is_usable) AS is_usable,
        iif(standing < {withheld}, opened(text, 'messages.text', id), '') AS text,
        iif(standing < {withheld}, opened(reasoning, 'messages.reasoning', id), '') AS reasoning,
        iif(standing < {withheld}, opened(tools, 'messages.tools', id), '') AS tools,
        iif(standing < {withheld}, opened(spans, 'messages.spans', id), NULL) AS spans,
        iif(standing < {withheld}, grounding, NULL) AS grounding,
        iif(standing < {withheld}, ending, NULL) AS ending,
        iif(standing < {withheld}, left_out, 0) AS left_out
    FROM _judged
),
citations AS NOT MATERIALIZED (
    SELECT opened(c.quote, 'citations.quote', m.id, c.number) AS quote, c.*, c.page_number AS page, s.document_id, s.standing,
        iif(d.conversation_id IS NULL, d.name, opened(d.name, 'documents.name', d.id)) AS name,
        (
            SELECT iif(d.conversation_id IS NULL, place, opened(place, 'passages.place', part_id, ordinal))
            FROM main.passages WHERE part_id = c.part_id AND ordinal = c.ordinal
        ) AS place,
        (SELECT digest FROM main.passages WHERE part_id = c.part_id AND ordinal = c.ordinal) AS digest
    FROM _judged m
    CROSS JOIN main.citations c ON c.message_id = m.id
    CROSS JOIN source_passages s ON s.set_id = m.set_id AND s.part_id = c.part_id AND s.ordinal = c.ordinal
    CROSS JOIN main.documents d ON d.id = s.document_id
    WHERE m.standing < {withheld}
),
summaries AS NOT MATERIALIZED (
    SELECT x.id, x.through, x.turns, x.set_id, x.created_at, s.standing, s.is_usable,
        iif(s.standing < {withheld}, opened(x.text, 'summaries.text', x.set_id), '') AS text
    FROM main.summaries x CROSS JOIN source_sets s ON s.id = x.set_id WHERE x.conversation_id = (SELECT id FROM entered)
),
-- These show no text, so they span the member's conversations. A search admits only the messages that stand.
message_terms AS NOT MATERIALIZED (
    SELECT m.number, opened(t.packed, 'message_terms.packed', m.number) AS packed, c.id AS conversation_id
    FROM conversations_with_trash c
    CROSS JOIN main.messages m ON m.conversation_id = c.id CROSS JOIN main.message_terms t ON t.number = m.number
),
memories AS NOT MATERIALIZED (
    SELECT x.id, x.set_id, x.proposed, x.conversation_id, x.message_id, x.updated_at, s.standing,
        (SELECT role FROM main.messages WHERE id = x.message_id) AS role,
        iif(s.standing < {withheld}, opened(x.text, 'memories.text', x.id), '') AS text,
        s.is_usable AND NOT x.proposed AND NOT ((SELECT chooses FROM me) AND EXISTS (
            SELECT 1 FROM source_passages WHERE set_id = x.set_id AND NOT is_chosen
        )) AS is_usable
    FROM main.memories x CROSS JOIN source_sets s ON s.id = x.set_id WHERE x.member_id = (SELECT id FROM me)
),

-- What damage has cost. An administrator also learns that things are lost which they may not name.
losses AS NOT MATERIALIZED (
    SELECT * FROM (
        SELECT l.id, l.kind, l.is_told, r.number AS revision,
            (SELECT id FROM documents WHERE id = r.document_id AND (state <> 'deleted' OR level = {manage})
                AND (revision = r.number OR level = {manage})) AS document_id,
            (SELECT c.id FROM main.messages m CROSS JOIN conversations_with_trash c ON c.id = m.conversation_id
                WHERE m.id = l.message_id) AS conversation_id
        FROM main.losses l LEFT JOIN main.revisions r ON r.id = l.revision_id
    ) WHERE coalesce(document_id, conversation_id) IS NOT NULL OR (SELECT is_admin FROM me)
),

-- The workspace's settings, without its keys and salt. A guest could have the model repeat the instructions, which
-- are no part of their pass.
workspace AS NOT MATERIALIZED (
    SELECT json_remove(model, '$.key') AS chosen_model, iif(me.pass IS NULL, instructions, '') AS instructions, context_tokens,
        temperature, conversation_days, document_days, audit_days, audit_limit_from, held_since, passage_milliseconds
    FROM main.workspace CROSS JOIN me
),

-- Administration. Other members see their own row, jobs and audit entries, and no group or rule.
administration AS NOT MATERIALIZED (
    SELECT backup_directory, backup_days, backups_kept, backup_due, backup_failure, diagnostics_until, migrated_at
    FROM main.workspace WHERE (SELECT is_admin FROM me)
),
folder_paths AS NOT MATERIALIZED (
    SELECT id, path FROM _tree WHERE (SELECT is_admin FROM me) AND (ceiling > {nothing} OR path = '')
),
members AS NOT MATERIALIZED (SELECT m.* FROM main.members m CROSS JOIN me WHERE me.is_admin OR m.id = me.id),
groups AS NOT MATERIALIZED (SELECT * FROM main.groups WHERE (SELECT is_admin FROM me)),
group_members AS NOT MATERIALIZED (SELECT * FROM main.group_members WHERE (SELECT is_admin FROM me)),
rules AS NOT MATERIALIZED (
    SELECT r.* FROM main.rules r CROSS JOIN me
    WHERE me.is_admin AND (r.until IS NULL OR r.until > me.now)
        AND NOT EXISTS (SELECT 1 FROM main.documents WHERE id = r.document_id AND erased)
),
watches AS NOT MATERIALIZED (
    SELECT w.* FROM main.watches w CROSS JOIN _tree t ON t.id = w.folder_id
    WHERE (SELECT is_admin FROM me) AND t.ceiling = {manage}
),
watched_files AS NOT MATERIALIZED (
    SELECT f.rowid AS row, f.*, (SELECT state FROM main.documents WHERE id = f.document_id) AS state
    FROM main.watched_files f WHERE f.watch_id IN (SELECT id FROM watches)
),
jobs AS NOT MATERIALIZED (
    SELECT j.*, coalesce((SELECT paused FROM main.imports WHERE id = j.import_id), 0) AS is_paused
    FROM main.jobs j CROSS JOIN me WHERE j.actor_id = me.person OR (me.is_admin AND j.conversation_id IS NULL)
),
backups AS NOT MATERIALIZED (
    SELECT id, directory || name AS path, time, scheduled, digest FROM main.copies
    WHERE item IS NULL AND time IS NOT NULL AND (SELECT is_admin FROM me)
),
copies AS NOT MATERIALIZED (
    SELECT coalesce(opened(name, 'copies.name', item), name) AS name, * FROM main.copies WHERE member_id = (SELECT person FROM me)
),
receipts AS NOT MATERIALIZED (
    SELECT r.* FROM main.receipts r CROSS JOIN me WHERE iif(r.member_id IS NULL, me.is_admin, r.member_id = me.person)
),
passes AS NOT MATERIALIZED (
    SELECT p.* FROM main.passes p CROSS JOIN me WHERE me.is_admin OR p.member_id = me.person OR p.id = me.pass
),
pass_targets AS NOT MATERIALIZED (SELECT t.* FROM main.pass_targets t JOIN passes p ON p.id = t.pass_id),
audit AS NOT MATERIALIZED (
    SELECT a.number, a.time, a.request, a.member_id, a.conversation, a.operation, a.decision, a.outcome,
        a.duration_ms,
        -- Nobody learns from their own entry that an id which they were refused exists.
        CASE WHEN NOT me.is_admin THEN NULL
            WHEN a.member_id = me.id THEN json_remove(a.details, '$.out_of_scope')
            ELSE a.details END AS details
    FROM main.audit a CROSS JOIN me WHERE me.is_admin OR (a.member_id = me.person AND a.operation <> 'purge_job')
)
