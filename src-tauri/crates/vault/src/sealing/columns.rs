//! Where a member's own text is stored.

pub(super) struct Table {
    pub name: &'static str,
    columns: &'static [&'static str],
    /// What a value is bound to, beside its column.
    keys: &'static str,
    /// Chooses the member's rows.
    own: &'static str,
    /// A digest of the text, which statements compare, and so is blinded and not sealed.
    digest: Option<&'static str>,
}

const fn table(name: &'static str, columns: &'static [&'static str], keys: &'static str, own: &'static str) -> Table {
    Table { name, columns, keys, own, digest: None }
}

const OF_MEMBER: &str = "member_id IN member";
const OF_CONVERSATION: &str = "conversation_id IN conversation";
const OF_PART: &str = "part_id IN part";

pub(super) const SEALED: &[Table] = &[
    table("conversations", &["title"], "id", OF_MEMBER),
    table("messages", &["text", "reasoning", "tools", "spans"], "id", OF_CONVERSATION),
    table("message_terms", &["packed"], "number", "number IN (SELECT number FROM message)"),
    table("citations", &["quote"], "message_id, number", "message_id IN (SELECT id FROM message)"),
    table("summaries", &["text"], "set_id", OF_CONVERSATION),
    table("memories", &["text"], "id", OF_MEMBER),
    table("drafts", &["text"], "member_id, conversation_id", OF_MEMBER),
    table("review_columns", &["label", "question"], "id", OF_CONVERSATION),
    table(
        "cells",
        &["value", "quotes", "others"],
        "column_id, document_id",
        "column_id IN (SELECT id FROM review_columns WHERE conversation_id IN conversation)",
    ),
    table("column_sets", &["name", "columns"], "id", OF_MEMBER),
    // A file's name may be a title.
    table(
        "copies",
        &["name"],
        "item",
        "member_id IN member AND item IS NOT NULL AND (conversation_id IS NOT NULL
             OR NOT EXISTS (SELECT 1 FROM documents d WHERE d.id = item AND d.conversation_id IS NULL))",
    ),
    // Attachments. They have no records.
    table("documents", &["name"], "id", "id IN attachment"),
    table(
        "revisions",
        &["file_name", "password", "sender", "warnings", "text_digest"],
        "document_id, number",
        "document_id IN attachment",
    ),
    table(
        "pieces",
        &["bytes"],
        "revision_id, ordinal",
        "revision_id IN (SELECT id FROM revisions WHERE document_id IN attachment)",
    ),
    table("pages", &["text"], "part_id, ordinal", OF_PART),
    Table { digest: Some("digest"), ..table("passages", &["place", "context", "text"], "part_id, ordinal", OF_PART) },
    table("outlines", &["number", "heading"], "part_id, ordinal", OF_PART),
    table("part_terms", &["packed"], "part_id", OF_PART),
    table("part_words", &["words"], "part_id", OF_PART),
    table("part_vectors", &["packed"], "part_id, first", OF_PART),
    table("spare_vectors", &["packed"], "document_id, digest", "document_id IN attachment"),
];

const OWN: &str = "WITH member AS (SELECT id FROM members WHERE public_key = ?),
    conversation AS (SELECT id FROM conversations WHERE member_id IN member),
    message AS (SELECT id, number FROM messages WHERE conversation_id IN conversation),
    attachment AS (SELECT id FROM documents WHERE conversation_id IS NOT NULL AND added_by IN member),
    part AS (SELECT id FROM parts WHERE document_id IN attachment)";

impl Table {
    /// Seals the rows of the member whose public key it is given. What does not open is text that only looks sealed.
    pub(super) fn sealing(&self) -> String {
        let Self { name, columns, keys, own, digest } = self;
        let mut changes = Vec::from_iter(columns.iter().map(|column| {
            let place = format!("'{name}.{column}', {keys}");
            format!("{column} = sealed(coalesce(opened({column}, {place}), {column}), {place})")
        }));
        changes.extend(digest.map(|digest| format!("{digest} = blinded_if(1, {digest})")));
        format!("{OWN} UPDATE {name} SET {} WHERE {own}", changes.join(", "))
    }
}
