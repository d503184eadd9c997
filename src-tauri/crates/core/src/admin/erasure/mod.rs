//! The ways out of a workspace: the Trash, erasure with a receipt, retention, and deleting all of it.

pub(crate) mod preview;
pub(crate) mod receipt_text;
pub(crate) mod receipts;
pub(crate) mod retention;
pub(crate) mod trash;
pub(crate) mod workspace;

use carrel_access::{Reach, Scope, sql};
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::chat::writing;
use crate::session::{Call, jobs};

/// Each item once, noted for the audit log.
fn distinct(call: &Call, mut items: Vec<Item>) -> Result<Vec<Item>> {
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert((std::mem::discriminant(item), item.id())));
    items.iter().for_each(|item| call.note_item(*item));
    if items.is_empty() { Err(Fault::Invalid(words!(erasure.nothing_chosen))) } else { Ok(items) }
}

/// Stops the answers in conversations that have gone, and drops what the session's memory holds of any of it.
async fn let_go(call: &Call, items: &[Item]) {
    for item in items {
        if let Item::Conversation(id) = item {
            writing::interrupt(call, *id).await;
        }
    }
    call.session.drop_derived().await;
}

pub(crate) fn reach(derived: bool, descendants: bool) -> Reach {
    match (derived, descendants) {
        (false, _) => Reach::Nothing,
        (true, false) => Reach::Repeating,
        (true, true) => Reach::Descendants,
    }
}

/// Erases `items` as `scope` commits. The purge that clears their rows is a job, which outlives a crash.
pub(crate) async fn erase(call: &Call, mut scope: Scope<'_>, items: &[Item], reach: Reach) -> Result<Receipt> {
    let Receipt { workspace, member, .. } = receipts::blank(call, &mut scope).await?;
    let mut receipt = Receipt { workspace, member, ..scope.erase(items, reach).await? };
    scope.commit().await?;
    let_go(call, items).await;
    let own =
        Vec::from_iter(items.iter().filter_map(|item| if let Item::Document(id) = item { Some(*id) } else { None }));
    receipt.complete &= jobs::purge_quietly(call, &own).await;
    // The purge may have met damage.
    let kept = call.session.gate.sweep_strays().await.unwrap_or_default();
    let is_new = |copy: &KnownCopy| copy.kind == CopyKind::Damaged && !receipt.copies.contains(copy);
    receipt.copies.extend(Vec::from_iter(kept.into_iter().filter(is_new)));
    Ok(receipt)
}

pub(crate) async fn erase_items(call: &Call, request: EraseItems) -> Result<Receipt> {
    let items = distinct(call, request.items)?;
    erase(call, call.write().await?, &items, reach(request.erase_derived, request.erase_descendants)).await
}

pub(crate) async fn delete_document(call: &Call, request: DeleteDocument) -> Result<Receipt> {
    erase_items(
        call,
        EraseItems {
            items: vec![Item::Document(request.document)],
            erase_derived: request.erase_derived,
            erase_descendants: false,
        },
    )
    .await
}

pub(crate) async fn delete_conversation(call: &Call, request: DeleteConversation) -> Result<Receipt> {
    let (mut scope, item) = (call.write().await?, Item::Conversation(request.conversation));
    call.note_item(item);
    // A temporary chat has stored no text. So no hold keeps it, and it leaves no receipt behind.
    let sql = sql!(
        "DELETE FROM conversations WHERE id IN (SELECT id FROM conversations WHERE id = ? AND session IS NOT NULL)"
    );
    if scope.query(sql).bind(request.conversation).run().await? == 0 {
        return erase(call, scope, &[item], Reach::Nothing).await;
    }
    let blank = receipts::blank(call, &mut scope).await?;
    scope.forget(request.conversation);
    scope.commit().await?;
    let_go(call, &[item]).await;
    let erased = vec![Erased { item: Some(item), name: String::new(), desk: None }];
    Ok(Receipt { erased, ..blank })
}
