//! The Trash. A document in it counts as deleted, and a conversation as missing, until it is taken out or erased.

use carrel_access::{TRASH, sql};
use uuid::Uuid;

use crate::base::api::*;
use crate::base::error::Result;
use crate::session::Call;

/// A row of a query that spans conversations and documents.
#[derive(sqlx::FromRow)]
pub(super) struct LeavingRow {
    is_conversation: bool,
    id: Uuid,
    name: String,
    desk: Option<DeskKind>,
    due: Time,
    #[sqlx(default)]
    awaits_administrator: bool,
}

pub(super) fn leaving(
    LeavingRow { is_conversation, id, name, desk, due, awaits_administrator }: LeavingRow,
) -> Leaving {
    Leaving { item: Item::of(is_conversation, id), name, desk, due, awaits_administrator }
}

pub(crate) async fn trash(call: &Call, request: TrashItems) -> Result<()> {
    let (items, mut scope) = (super::distinct(call, request.items)?, call.write().await?);
    for &item in &items {
        scope.trash(item).await?;
    }
    scope.commit().await?;
    super::let_go(call, &items).await;
    Ok(())
}

pub(crate) async fn keep(call: &Call, request: KeepItems) -> Result<()> {
    let (items, mut scope) = (super::distinct(call, request.items)?, call.write().await?);
    for item in items {
        scope.take_out(item).await?;
    }
    Ok(scope.commit().await?)
}

pub(crate) async fn list(call: &Call, _: ListTrash) -> Result<Vec<Leaving>> {
    let sql = sql!("SELECT 1 AS is_conversation, id, title AS name, desk, trashed_at + ? AS due, 0 AS awaits_administrator
               FROM conversations_with_trash WHERE trashed_at IS NOT NULL
               UNION ALL SELECT 0, id, name, NULL, trashed_at + ?, trashed_by IS NOT NULL AND NOT EXISTS (SELECT 1 FROM members WHERE id = trashed_by AND is_admin)
                   AND (trashed_by = (SELECT id FROM me) OR (SELECT is_admin FROM me))
               FROM documents WHERE trashed_at IS NOT NULL AND level = {manage}
               ORDER BY due DESC");
    Ok(call.read().await?.query(sql).bind(TRASH).bind(TRASH).all().await?.into_iter().map(leaving).collect())
}
