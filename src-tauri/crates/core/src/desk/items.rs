//! What every item of the desk has: a title, a time, and perhaps the documents that it covers.

use carrel_access::{Scope, sql};
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::Result;
use crate::base::names;
use crate::chat::conversations::{sources, title};
use crate::session::Call;

pub(crate) async fn list(call: &Call, _: ListDesk) -> Result<Vec<DeskItem>> {
    let sql = sql!(
        "SELECT id, desk AS kind, title, updated_at,
             EXISTS (SELECT 1 FROM jobs WHERE conversation_id = d.id AND purpose = 'review') AS running
         FROM desk d ORDER BY updated_at DESC"
    );
    Ok(call.read().await?.query(sql).all().await?)
}

/// Gives the scope that has entered the new item.
pub(super) async fn create<'a>(
    call: &'a Call,
    kind: DeskKind,
    title: &str,
    chosen: Sources,
) -> Result<(DeskId, Scope<'a>)> {
    let (title, id, mut scope) = (names::name(words!(noun.title), title)?, DeskId::random(), call.write().await?);
    let sql = sql!(
        "INSERT INTO conversations (id, desk, title, chooses, member_id, created_at, updated_at)
         SELECT ?, ?, sealed(?, 'conversations.title', ?), ?, person, now, now FROM me"
    );
    scope.query(sql).bind(id).bind(kind).bind(title).bind(id).bind(!matches!(chosen, Sources::All)).run().await?;
    let mut scope = call.within(scope, id).await?;
    sources::add(&mut scope, chosen).await?;
    Ok((id, scope))
}

pub(super) async fn title(scope: &mut Scope<'_>) -> Result<String> {
    Ok(scope.query(sql!("SELECT title FROM entered")).one::<(String,)>().await?.0)
}

/// Retention counts from the member's last change.
pub(super) async fn touch(scope: &mut Scope<'_>) -> Result<()> {
    let sql = sql!("UPDATE conversations SET updated_at = (SELECT now FROM me) WHERE id IN (SELECT id FROM entered)");
    Ok(scope.query(sql).run().await.map(drop)?)
}

pub(super) async fn commit(mut scope: Scope<'_>) -> Result<()> {
    touch(&mut scope).await?;
    Ok(scope.commit().await?)
}

pub(crate) async fn update(call: &Call, request: UpdateDeskItem) -> Result<()> {
    let mut scope = call.write_in(request.item).await?;
    if let Some(title) = request.title {
        title::rename(&mut scope, &names::name(words!(noun.title), &title)?).await?;
    }
    if let Some(chosen) = request.sources
        && scope.query(sql!("SELECT 1 FROM entered WHERE desk <> 'note'")).exists().await?
    {
        sources::choose(&mut scope, chosen).await?;
    }
    commit(scope).await
}
