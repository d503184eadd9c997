//! The Trash. A document in it counts as deleted, and a conversation as missing, until it is taken out or erased.

use uuid::Uuid;

use crate::access::{Scope, TRASH};
use crate::api::*;
use crate::call::Call;
use crate::error::Result;

/// Whether it is a conversation, and its id, name and time.
pub(super) type LeavingRow = (bool, Uuid, String, Time);

pub(super) fn leaving((is_conversation, id, name, due): LeavingRow) -> Leaving {
    Leaving { item: Item::of(is_conversation, id), name, due }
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

pub(crate) async fn take_out(scope: &mut Scope<'_>, item: Item) -> Result<()> {
    scope.require_item(item, false).await?;
    let statements: &[&str] = match item {
        Item::Conversation(_) => {
            &["UPDATE conversations SET trashed_at = NULL, kept_at = (SELECT now FROM me), warned_at = 0 WHERE id = ?"]
        }
        Item::Document(_) => &[
            // Its watched file may have been edited meanwhile, so the next scan reads it.
            "UPDATE watched_files SET modified = 0 WHERE document_id IN (SELECT id FROM documents WHERE id = ? AND state = 'deleted')",
            "UPDATE documents SET state = coalesce(trashed_from, state), trashed_from = NULL, trashed_at = NULL,
                 trashed_by = NULL, kept_at = (SELECT now FROM me), warned_at = 0
             WHERE id = ?",
        ],
    };
    for sql in statements {
        scope.query(sql).bind(item.id()).run().await?;
    }
    Ok(())
}

pub(crate) async fn keep(call: &Call, request: KeepItems) -> Result<()> {
    let (items, mut scope) = (super::distinct(call, request.items)?, call.write().await?);
    for item in items {
        take_out(&mut scope, item).await?;
    }
    scope.commit().await
}

pub(crate) async fn list(call: &Call, _: ListTrash) -> Result<Vec<Leaving>> {
    let sql = "SELECT 1, id, title, trashed_at + ? AS due FROM conversations_with_trash WHERE trashed_at IS NOT NULL
               UNION ALL SELECT 0, id, name, trashed_at + ? FROM documents WHERE trashed_at IS NOT NULL AND level = 4
               ORDER BY due DESC";
    Ok(call.read().await?.query(sql).bind(TRASH).bind(TRASH).all().await?.into_iter().map(leaving).collect())
}
