//! Receipts of erasures, as they are listed and as they are written out.

use std::fmt::{self, Display, Formatter};
use std::io::Write;

use carrel_vault::NewFile;

use crate::api::*;
use crate::call::Call;
use crate::error::{Fault, Result};
use crate::names;

pub(crate) async fn list(call: &Call, _: ListReceipts) -> Result<Vec<Receipt>> {
    let rows: Vec<(String,)> =
        call.read().await?.query("SELECT receipt FROM receipts ORDER BY number DESC").all().await?;
    let mut receipts = rows.iter().map(|(json,)| serde_json::from_str(json)).collect::<Result<Vec<Receipt>, _>>()?;
    let unfinished = call.session.gate.oldest_purge().await?;
    receipts.iter_mut().for_each(|receipt| receipt.complete = unfinished.is_none_or(|since| receipt.time < since));
    Ok(receipts)
}

pub(crate) async fn save(call: &Call, request: SaveReceipt) -> Result<()> {
    call.read().await?;
    write(call, &request.receipt, request.ticket)?.finish().map_err(Fault::Write)
}

/// The file has all its text, and not yet its name.
pub(super) fn write(call: &Call, receipt: &Receipt, ticket: Ticket) -> Result<NewFile> {
    let file = call.app.new_file(&call.app.redeem_one(ticket)?)?;
    file.open().and_then(|mut out| out.write_all(receipt.to_string().as_bytes())).map_err(Fault::Write)?;
    Ok(file)
}

impl Display for Receipt {
    /// Plain English text, for a person to keep.
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "Receipt of erasure\n\nErased from Carrel on {}:", self.time.in_words())?;
        for Erased { item, name } in &self.erased {
            let name = if name.is_empty() { String::new() } else { format!(" “{}”", names::one_line(name)) };
            match item {
                Some(Item::Conversation(id)) => writeln!(out, "- The conversation{name} ({id})"),
                Some(Item::Document(id)) => writeln!(out, "- The document{name} ({id})"),
                None => writeln!(out, "- The workspace{name}, with its keys and all that it held"),
            }?;
        }
        let has_document = self.erased.iter().any(|line| matches!(line.item, Some(Item::Document(_))));
        match self.derived.filter(|_| has_document) {
            Some(own) => {
                writeln!(out, "- Every answer, summary and memory that came from these documents ({own} of yours)")?
            }
            None if has_document => writeln!(out, "\nAnswers that quote these documents were not erased.")?,
            None => {}
        }
        if !self.complete {
            writeln!(out, "\nNone of it can be read any more, but the last step on disk had still to finish.")?;
        }
        if self.copies.is_empty() {
            return writeln!(out, "\nCarrel knows of no backup, export or original file that holds any of it.");
        }
        writeln!(out, "\nThese files are beyond Carrel's reach, and hold some of it unless they have been removed:")?;
        for KnownCopy { kind, path, time } in &self.copies {
            let (time, place) =
                (time.in_words(), path.as_deref().map_or("another member's file".into(), names::one_line));
            match kind {
                CopyKind::Backup => writeln!(out, "- Backup of {time}: {place}"),
                CopyKind::Export => writeln!(out, "- Export of {time}: {place}"),
                CopyKind::Original => writeln!(out, "- Original, read on {time}: {place}"),
                CopyKind::Moved => {
                    writeln!(out, "- Quotes in a conversation that moved to another workspace on {time}")
                }
            }?;
        }
        Ok(())
    }
}
