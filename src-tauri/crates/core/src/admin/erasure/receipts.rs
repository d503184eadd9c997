//! Receipts of erasures, as they are listed and saved.

use std::io::Write;

use carrel_access::{NewFile, sql};
use sha2::{Digest, Sha256};

use super::receipt_text::ReceiptText;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::copies;
use crate::session::Call;

pub(crate) async fn list(call: &Call, _: ListReceipts) -> Result<Vec<Receipt>> {
    let rows: Vec<(String,)> =
        call.read().await?.query(sql!("SELECT receipt FROM receipts ORDER BY number DESC")).all().await?;
    let mut receipts = rows.iter().map(|(json,)| serde_json::from_str(json)).collect::<Result<Vec<Receipt>, _>>()?;
    let unfinished = call.session.gate.oldest_purge().await?;
    receipts.iter_mut().for_each(|receipt| receipt.complete &= unfinished.is_none_or(|since| receipt.time < since));
    Ok(receipts)
}

pub(crate) async fn save(call: &Call, request: SaveReceipt) -> Result<()> {
    call.read().await?;
    let file = write(call, &request.receipt, request.ticket).await?;
    let mut scope = call.write().await?;
    scope.require_replaceable(&copies::located(file.path())).await?;
    scope.note_export(&Sha256::digest(ReceiptText(&request.receipt).to_string()), Vec::new()).await?;
    scope.commit().await?;
    file.finish().map_err(Fault::Write)
}

/// The file has all its text, and not yet its name.
pub(super) async fn write(call: &Call, receipt: &Receipt, ticket: Ticket) -> Result<NewFile> {
    let file = call.begin_file(ticket).await?;
    file.open().and_then(|mut out| out.write_all(ReceiptText(receipt).to_string().as_bytes())).map_err(Fault::Write)?;
    Ok(file)
}
