//! Receipts of erasures, as they are listed and saved.

use std::io::Write;

use carrel_access::{NewFile, Scope, sql};
use sha2::{Digest, Sha256};

use super::receipt_text::certificate;
use crate::admin::listing;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::copies;
use crate::session::Call;

/// A receipt of this moment with the names of the workspace and the member, and no lines yet.
pub(super) async fn blank(call: &Call, scope: &mut Scope<'_>) -> Result<Receipt> {
    let sql = sql!("SELECT m.name FROM me JOIN members m ON m.id = me.person");
    let member: Option<(String,)> = scope.query(sql).optional().await?;
    Ok(Receipt {
        time: Time::now(),
        workspace: listing::own(call).name,
        member: member.map(|(name,)| name).unwrap_or_default(),
        is_automatic: false,
        erased: Vec::new(),
        derived: None,
        copies: Vec::new(),
        twins: Vec::new(),
        is_kept: false,
        complete: true,
    })
}

pub(crate) async fn list(call: &Call, _: ListReceipts) -> Result<Vec<Receipt>> {
    let mut scope = call.read().await?;
    let Receipt { workspace, member, .. } = blank(call, &mut scope).await?;
    let sql = sql!("SELECT receipt, member_id IS NULL FROM receipts ORDER BY number DESC");
    let rows: Vec<(String, bool)> = scope.query(sql).all().await?;
    drop(scope);
    let unfinished = call.session.gate.oldest_purge().await?;
    let mut receipts = Vec::new();
    for (json, is_nobodys) in rows {
        let kept: Receipt = serde_json::from_str(&json)?;
        receipts.push(Receipt {
            workspace: workspace.clone(),
            member: member.clone(),
            is_automatic: kept.is_automatic || is_nobodys,
            complete: kept.complete && unfinished.is_none_or(|since| kept.time < since),
            ..kept
        });
    }
    Ok(receipts)
}

pub(crate) async fn save(call: &Call, request: SaveReceipt) -> Result<()> {
    call.read().await?;
    let file = write(call, &request.receipt, request.ticket).await?;
    let mut scope = call.write().await?;
    scope.require_replaceable(&copies::located(file.path())).await?;
    scope.note_export(&Sha256::digest(certificate(&request.receipt).to_html()), Vec::new()).await?;
    scope.commit().await?;
    file.finish().map_err(Fault::Write)
}

/// The file has all its text, and not yet its name.
pub(super) async fn write(call: &Call, receipt: &Receipt, ticket: Ticket) -> Result<NewFile> {
    let file = call.begin_file(ticket).await?;
    file.open().and_then(|mut out| out.write_all(certificate(receipt).to_html().as_bytes())).map_err(Fault::Write)?;
    Ok(file)
}
