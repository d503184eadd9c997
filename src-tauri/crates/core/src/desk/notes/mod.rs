//! Notes. Each block is a message, so a pinned one follows its sources as an answer does.

pub(crate) mod pinning;

use crate::chat::conversations::storing::NewMessage;
use carrel_access::{Scope, SourceSet, sql};
use carrel_words::words;

use super::items;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::chat::conversations::messages::{self, Node, Spans};
use crate::session::{Call, jobs};

const LONGEST_TEXT: usize = 200_000;

pub(crate) async fn create(call: &Call, request: CreateNote) -> Result<DeskId> {
    let (id, scope) = items::create(call, DeskKind::Note, &request.title, Sources::All).await?;
    items::commit(scope).await.map(|()| id)
}

pub(crate) async fn show(call: &Call, request: ShowNote) -> Result<Note> {
    let mut scope = call.read_in(DeskKind::Note.at(request.note)).await?;
    let block = |Node { head, message, .. }| {
        let kind = if message.role == Role::User { BlockKind::Text } else { BlockKind::Answer };
        NoteBlock { head: head.unwrap_or(BlockHead { kind, ..BlockHead::default() }), message }
    };
    let blocks = Vec::from_iter(messages::current_branch(&mut scope, None, None).await?.into_iter().map(block));
    let cited = blocks.iter().flat_map(|block| &block.message.citations).filter(|citation| !citation.imported);
    let cited = std::collections::BTreeSet::from_iter(cited.map(|citation| citation.document_id));
    call.note(|details| details.sources.extend(cited));
    Ok(Note { title: items::title(&mut scope).await?, blocks })
}

/// The entered note's blocks, without `block`.
async fn order_without(scope: &mut Scope<'_>, block: MessageId) -> Result<Vec<MessageId>> {
    let sql = sql!(
        ", chain (id, depth) AS (
             SELECT head, 0 FROM entered UNION ALL SELECT m.parent_id, depth + 1 FROM chain CROSS JOIN messages m ON m.id = chain.id
         ) SELECT id FROM chain WHERE id <> ? ORDER BY depth DESC"
    );
    Ok(scope.query(sql).bind(block).all().await?.into_iter().map(|(id,)| id).collect())
}

/// Each block names the one before it, and the note its last.
async fn link(scope: &mut Scope<'_>, order: &[MessageId]) -> Result<()> {
    let sql = sql!(
        "UPDATE messages SET parent_id = wanted.parent FROM (
             SELECT unhex(value, '-') AS id, lag(unhex(value, '-')) OVER (ORDER BY key) AS parent FROM json_each(?)
         ) wanted WHERE messages.id = wanted.id AND parent_id IS NOT wanted.parent"
    );
    scope.query(sql).bind(serde_json::to_string(order)?).run().await?;
    scope
        .query(sql!("UPDATE conversations SET head = ? WHERE id IN (SELECT id FROM entered)"))
        .bind(order.last())
        .run()
        .await?;
    Ok(())
}

/// By default, at the end.
async fn place(scope: &mut Scope<'_>, block: MessageId, position: Option<u32>) -> Result<()> {
    let mut order = order_without(scope, block).await?;
    order.insert(position.map_or(order.len(), |position| order.len().min(position as usize)), block);
    link(scope, &order).await
}

/// The set of a pinned block.
async fn require(scope: &mut Scope<'_>, block: MessageId) -> Result<Option<SourceSet>> {
    let found = scope.query(sql!("SELECT set_id FROM messages WHERE id = ?")).bind(block).optional().await?;
    found.map(|(set,)| set).ok_or(Fault::missing(words!(noun.block)))
}

pub(crate) async fn add(call: &Call, request: AddBlock) -> Result<MessageId> {
    names::at_most(words!(noun.text), &request.text, LONGEST_TEXT)?;
    let (mut scope, id) = (call.write_in(DeskKind::Note.at(request.note)).await?, MessageId::random());
    let head = request.is_heading.then(|| BlockHead { kind: BlockKind::Heading, ..BlockHead::default() });
    let spans = Some(serde_json::to_string(&Spans { head, ..Spans::default() })?);
    NewMessage { spans, text: &request.text, ..NewMessage::default() }.store(&mut scope, id).await?;
    place(&mut scope, id, request.position).await?;
    items::commit(scope).await.map(|()| id)
}

pub(crate) async fn update(call: &Call, request: UpdateBlock) -> Result<()> {
    let mut scope = call.write_in(DeskKind::Note.at(request.note)).await?;
    let is_pinned = require(&mut scope, request.block).await?.is_some();
    if let Some(text) = request.text {
        if is_pinned {
            return Err(Fault::Invalid(words!(desk.pinned)));
        }
        names::at_most(words!(noun.text), &text, LONGEST_TEXT)?;
        scope
            .query(sql!("UPDATE messages SET text = sealed(?, 'messages.text', id) WHERE id = ?"))
            .bind(text)
            .bind(request.block)
            .run()
            .await?;
    }
    if request.position.is_some() {
        place(&mut scope, request.block, request.position).await?;
    }
    items::commit(scope).await
}

pub(crate) async fn remove(call: &Call, request: RemoveBlock) -> Result<()> {
    let mut scope = call.write_in(DeskKind::Note.at(request.note)).await?;
    let (set, order) = (require(&mut scope, request.block).await?, order_without(&mut scope, request.block).await?);
    link(&mut scope, &order).await?;
    scope.query(sql!("DELETE FROM messages WHERE id = ?")).bind(request.block).run().await?;
    scope.query(sql!("DELETE FROM source_sets WHERE id = ?")).bind(set).run().await?;
    items::touch(&mut scope).await?;
    jobs::commit_and_purge(call, scope, None).await
}
