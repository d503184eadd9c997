//! A member's conversations: listing, reading and changing them.

mod cited;
pub(crate) mod drafts;
pub(crate) mod history;
pub(crate) mod messages;
pub(crate) mod sources;
pub(crate) mod storing;
pub(crate) mod title;

pub(crate) use cited::{draw_citation, open_citation};

use carrel_access::{Scope, sql};
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::Result;
use crate::base::names;
use crate::chat::{memory, writing};
use crate::library::imports::attachments;
use crate::session::Call;

/// A stored question.
#[derive(Clone, sqlx::FromRow)]
pub(crate) struct Question {
    pub conversation: ConversationId,
    pub id: MessageId,
    pub parent: Option<MessageId>,
    pub text: String,
    pub read_all: Option<DocumentId>,
    pub is_answered: bool,
}

pub(crate) async fn list(call: &Call, request: ListConversations) -> Result<Vec<ConversationEntry>> {
    let sql = sql!(
        ", listed AS NOT MATERIALIZED (
                   SELECT id, title, updated_at, pinned, archived, created_at FROM conversations c
                   WHERE session IS NULL AND coalesce(archived = ?, 1) AND (head IS NOT NULL
                       OR EXISTS (SELECT 1 FROM readable WHERE conversation_id = c.id))
               )
               SELECT * FROM (SELECT * FROM listed WHERE NOT pinned ORDER BY updated_at DESC LIMIT ?)
               UNION ALL SELECT * FROM listed WHERE pinned
               ORDER BY updated_at DESC, created_at DESC"
    );
    Ok(call.read().await?.query(sql).bind(request.archived).bind(request.limit.map_or(-1, i64::from)).all().await?)
}

pub(crate) async fn insert(scope: &mut Scope<'_>, id: ConversationId, temporary: bool) -> Result<()> {
    let sql = sql!(
        "INSERT INTO conversations (id, session, title, member_id, created_at, updated_at)
               SELECT ?, iif(? OR pass IS NOT NULL, session, NULL), '', id, now, now FROM me"
    );
    scope.query(sql).bind(id).bind(temporary).run().await?;
    Ok(())
}

pub(crate) async fn create(call: &Call, request: CreateConversation) -> Result<ConversationId> {
    let (mut scope, id) = (call.write().await?, ConversationId::random());
    // An empty conversation is not listed, so one that was left a week ago cannot be reached or deleted by hand.
    let sql = sql!(
        "DELETE FROM conversations WHERE id IN (
                   SELECT c.id FROM conversations c, me WHERE c.head IS NULL AND c.updated_at < now - 7 * 86400000
                       AND NOT EXISTS (SELECT 1 FROM readable WHERE conversation_id = c.id))"
    );
    scope.query(sql).run().await?;
    insert(&mut scope, id, request.temporary).await?;
    scope.commit().await?;
    Ok(id)
}

pub(crate) async fn show(call: &Call, request: ShowConversation) -> Result<Conversation> {
    // Asked first: an answer that is stored in between then counts as under way, never as missing.
    let answering = writing::is_answering(call, request.conversation).await;
    let mut scope = call.read_in(request.conversation).await?;
    let sql = sql!("SELECT id, title, pinned, archived, is_summarised FROM entered");
    let (id, title, pinned, archived, summarised) = scope.query(sql).one().await?;
    let branch = messages::current_branch(&mut scope, request.limit, request.through).await?;
    let earlier = branch.first().is_some_and(|node| node.parent.is_some());
    let messages: Vec<Message> = branch.into_iter().map(|node| node.message).collect();
    note_cited(call, &messages);
    Ok(Conversation {
        id,
        title,
        messages,
        earlier,
        answering,
        pinned,
        archived,
        summarised,
        temporary: scope.is_temporary(),
        sources: sources::read(&mut scope).await?,
        attachments: attachments::list(&mut scope).await?,
        proposals: memory::proposed(&mut scope).await?,
    })
}

fn note_cited<'a>(call: &Call, messages: impl IntoIterator<Item = &'a Message>) {
    let cited = messages.into_iter().flat_map(|message| &message.citations).filter(|citation| !citation.imported);
    let cited: std::collections::BTreeSet<DocumentId> = cited.map(|citation| citation.document_id).collect();
    call.note(|details| details.sources.extend(cited));
}

pub(crate) async fn switch_branch(call: &Call, request: SwitchBranch) -> Result<()> {
    let mut scope = call.write_in(request.conversation).await?;
    messages::switch_to(&mut scope, request.message).await?;
    Ok(scope.commit().await?)
}

pub(crate) async fn update(call: &Call, request: UpdateConversation) -> Result<()> {
    let mut scope = call.write_in(request.conversation).await?;
    if let Some(title) = request.title {
        title::rename(&mut scope, &names::name(words!(noun.title), &title)?).await?;
    }
    let sql = sql!(
        "UPDATE conversations SET pinned = coalesce(?, pinned), archived = coalesce(?, archived)
               WHERE id IN (SELECT id FROM entered)"
    );
    scope.query(sql).bind(request.pinned).bind(request.archived).run().await?;
    if let Some(sources) = request.sources {
        sources::choose(&mut scope, sources).await?;
    }
    Ok(scope.commit().await?)
}
