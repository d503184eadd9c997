//! The tree of messages in the conversation that a scope has entered.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use carrel_access::{PassageKey, Scope, sql};
use carrel_words::words;
use serde::{Deserialize, Serialize};

use crate::base::api::{
    BlockHead, Citation, Correction, DocumentId, Ending, Grounding, Message, MessageId, Role, Searched, Span, Standing,
    Time,
};
use crate::base::error::{Fault, Result};

/// What the `spans` column holds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Spans {
    pub markers: Vec<Span>,
    pub unverified: Vec<Span>,
    /// The citations that it was imported with, whose documents are not here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imported: Vec<Citation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<Correction>,
    /// The scope of an answer's question.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub searched: Vec<Sought>,
    /// Of a question: the scope that the member gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen: Option<Vec<DocumentId>>,
    /// Of a question: the bytes of passages that it is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selected: Vec<(PassageKey, Range<usize>)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_comparison: bool,
    /// Of a block of a note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<BlockHead>,
}

/// A document of a question's scope. Its name is read with the message, under the rights of that moment.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sought {
    pub document: DocumentId,
    /// `None` if it has no verdict of its own.
    pub found: Option<bool>,
}

#[derive(sqlx::FromRow)]
struct MessageRow {
    id: MessageId,
    parent_id: Option<MessageId>,
    role: Role,
    text: String,
    created_at: Time,
    standing: Standing,
    grounding: Option<Grounding>,
    ending: Option<Ending>,
    spans: Option<String>,
    reasoning: String,
    tools: String,
    left_out: bool,
    read_all: Option<DocumentId>,
    /// JSON.
    alternatives: String,
}

#[derive(sqlx::FromRow)]
struct CitationRow {
    message_id: MessageId,
    #[sqlx(flatten)]
    citation: Citation,
}

/// A message, and the one that it follows.
pub(crate) struct Node {
    pub parent: Option<MessageId>,
    pub message: Message,
    /// In a note.
    pub head: Option<BlockHead>,
}

/// Its newest `limit` messages, and those back to `through`, oldest first.
pub(crate) async fn current_branch(
    scope: &mut Scope<'_>,
    limit: Option<u32>,
    through: Option<MessageId>,
) -> Result<Vec<Node>> {
    if let Some(message) = through {
        require(scope, message).await?;
    }
    let sql = sql!(", branch (id, depth, sought) AS (
                   SELECT head, 1, ? FROM entered
                   UNION ALL
                   SELECT m.parent_id, depth + 1, nullif(sought, m.id) FROM branch CROSS JOIN messages m ON m.id = branch.id
                   WHERE coalesce(depth < ?, 1) OR sought <> m.id
               )
               SELECT json_group_array(m.number ORDER BY depth DESC) FROM branch CROSS JOIN messages m ON m.id = branch.id");
    let (numbers,) = scope.query(sql).bind(through).bind(limit).one().await?;
    read(scope, numbers).await
}

/// Every branch, oldest message first.
pub(crate) async fn tree(scope: &mut Scope<'_>) -> Result<Vec<Node>> {
    let (numbers,) = scope.query(sql!("SELECT json_group_array(number ORDER BY number) FROM messages")).one().await?;
    read(scope, numbers).await
}

pub(crate) async fn one(scope: &mut Scope<'_>, id: MessageId) -> Result<Message> {
    let number = require(scope, id).await?;
    Ok(read(scope, format!("[{number}]")).await?.swap_remove(0).message)
}

/// They are empty for a message that is withheld.
pub(crate) async fn spans(scope: &mut Scope<'_>, id: MessageId) -> Result<Spans> {
    let row: Option<(Option<String>,)> =
        scope.query(sql!("SELECT spans FROM messages WHERE id = ?")).bind(id).optional().await?;
    parsed(row.and_then(|(spans,)| spans).as_deref())
}

fn parsed(spans: Option<&str>) -> Result<Spans> {
    Ok(spans.map(serde_json::from_str).transpose()?.unwrap_or_default())
}

/// The end of the current branch.
pub(crate) async fn head(scope: &mut Scope<'_>) -> Result<Option<MessageId>> {
    Ok(scope.query(sql!("SELECT head FROM entered")).one::<(Option<MessageId>,)>().await?.0)
}

/// Those of the documents that the member may still read.
async fn described(scope: &mut Scope<'_>, documents: HashSet<DocumentId>) -> Result<HashMap<DocumentId, Searched>> {
    if documents.is_empty() {
        return Ok(HashMap::new());
    }
    let sql = sql!(
        "SELECT d.id, d.name, r.unread_pages, r.is_complete FROM json_each(?) wanted
         CROSS JOIN readable d ON d.id = unhex(wanted.value, '-') CROSS JOIN revisions r ON r.document_id = d.id AND r.is_current"
    );
    let rows: Vec<(DocumentId, String, String, bool)> =
        scope.query(sql).bind(serde_json::to_string(&documents)?).all().await?;
    let describe = |(document_id, name, unread, is_complete): (DocumentId, String, String, bool)| {
        let unread_pages = serde_json::from_str(&unread)?;
        Ok((document_id, Searched { document_id, name, found: None, unread_pages, incomplete: !is_complete }))
    };
    rows.into_iter().map(describe).collect()
}

async fn require(scope: &mut Scope<'_>, id: MessageId) -> Result<i64> {
    let found = scope.query(sql!("SELECT number FROM messages WHERE id = ?")).bind(id).optional().await?;
    found.map(|(number,)| number).ok_or(Fault::missing(words!(noun.message)))
}

/// Makes a new message the end of the current branch.
pub(crate) async fn advance(scope: &mut Scope<'_>, head: MessageId) -> Result<()> {
    let sql = sql!(
        "UPDATE conversations SET head = ?, archived = 0, updated_at = (SELECT now FROM me) WHERE id IN (SELECT id FROM entered)"
    );
    scope.query(sql).bind(head).run().await?;
    Ok(())
}

/// Moves to the newest branch that holds a message, unless the current one does.
pub(super) async fn switch_to(scope: &mut Scope<'_>, message: MessageId) -> Result<()> {
    require(scope, message).await?;
    let sql = sql!(
        ", below (id, number) AS (
                   SELECT id, number FROM messages WHERE id = ?
                   UNION ALL SELECT m.id, m.number FROM below CROSS JOIN messages m ON m.parent_id = below.id
               )
               UPDATE conversations SET head = (
                   SELECT id FROM below WHERE NOT EXISTS (SELECT 1 FROM messages WHERE parent_id = below.id)
                   ORDER BY id = (SELECT head FROM entered) DESC, number DESC LIMIT 1
               ) WHERE id IN (SELECT id FROM entered)"
    );
    scope.query(sql).bind(message).run().await?;
    Ok(())
}

/// The messages of a JSON list of numbers, in its order.
async fn read(scope: &mut Scope<'_>, numbers: String) -> Result<Vec<Node>> {
    let sql = sql!(
        "SELECT c.* FROM json_each(?) wanted CROSS JOIN messages m ON m.number = wanted.value
               CROSS JOIN citations c ON c.message_id = m.id ORDER BY c.number"
    );
    let mut citations: HashMap<MessageId, Vec<Citation>> = HashMap::new();
    for mut row in scope.query(sql).bind(&numbers).all::<CitationRow>().await? {
        scope.recall(&mut row.citation.quote);
        citations.entry(row.message_id).or_default().push(row.citation);
    }
    let sql = sql!(
        "SELECT m.*, (
                   SELECT iif(count(*) > 1, json_group_array(hex(id) ORDER BY number), '[]')
                   FROM messages WHERE parent_id IS m.parent_id AND role = m.role
               ) AS alternatives
               FROM json_each(?) wanted CROSS JOIN messages m ON m.number = wanted.value ORDER BY wanted.key"
    );
    let rows: Vec<MessageRow> = scope.query(sql).bind(&numbers).all().await?;
    let spans: Vec<Spans> = rows.iter().map(|row| parsed(row.spans.as_deref())).collect::<Result<_>>()?;
    let described =
        described(scope, spans.iter().flat_map(|spans| &spans.searched).map(|one| one.document).collect()).await?;
    let node = |(mut row, spans): (MessageRow, Spans)| {
        let Spans { markers, unverified, imported, corrections, searched, is_comparison, head, .. } = spans;
        let searched = searched
            .iter()
            .filter_map(|one| Some(Searched { found: one.found, ..described.get(&one.document)?.clone() }));
        scope.recall(&mut row.text);
        scope.recall(&mut row.reasoning);
        scope.recall(&mut row.tools);
        let message = Message {
            id: row.id,
            role: row.role,
            text: row.text,
            created_at: row.created_at,
            withheld: row.standing == Standing::Withheld,
            standing: row.standing,
            grounding: row.grounding,
            ending: row.ending,
            citations: citations.remove(&row.id).unwrap_or(imported),
            markers,
            unverified,
            corrections,
            searched: searched.collect(),
            is_comparison,
            reasoning: row.reasoning,
            tools: if row.tools.is_empty() { Vec::new() } else { serde_json::from_str(&row.tools)? },
            left_out: row.left_out,
            read_all: row.read_all,
            alternatives: serde_json::from_str(&row.alternatives)?,
        };
        Ok(Node { parent: row.parent_id, message, head })
    };
    rows.into_iter().zip(spans).map(node).collect()
}
