-- Puts a notice in the place of each that is lost, and gives its id. All that places it is in the indexes.
WITH ids AS MATERIALIZED (
    SELECT number, id FROM old.messages INDEXED BY sqlite_autoindex_messages_1
    WHERE +number NOT IN (SELECT number FROM main.messages)
), parents AS MATERIALIZED (
    SELECT number, conversation_id, parent_id FROM old.messages INDEXED BY messages_by_conversation
    WHERE +number IN (SELECT number FROM ids)
), sets AS MATERIALIZED (
    SELECT number, set_id FROM old.messages INDEXED BY messages_by_set WHERE +number IN (SELECT number FROM ids)
)
INSERT INTO main.messages (number, id, conversation_id, parent_id, role, set_id, created_at, text)
SELECT number, ids.id, conversation_id, parent_id, iif(set_id IS NULL, 'user', 'assistant'), set_id,
    coalesce((SELECT created_at FROM main.conversations WHERE id = conversation_id), 0),
    '[This message was lost to damage on the disk.]'
FROM ids JOIN parents USING (number) JOIN sets USING (number)
RETURNING json_quote(hex(id))
