//! A receipt of erasure in words.

use std::fmt::{self, Display, Formatter};

use crate::base::api::{CopyKind, DeskKind, Erased, Item, KnownCopy, Receipt, Twin};
use crate::base::names;

/// Shows a receipt as plain English text, for a person to keep.
pub struct ReceiptText<'a>(pub &'a Receipt);

impl Display for ReceiptText<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self(receipt) = self;
        writeln!(out, "Receipt of erasure\n\nErased from Carrel on {}:", receipt.time.in_words())?;
        for Erased { item, name, desk } in &receipt.erased {
            let name = if name.is_empty() { String::new() } else { format!(" “{}”", names::one_line(name)) };
            let what = match desk {
                None => "conversation",
                Some(DeskKind::Review) => "review table",
                Some(DeskKind::Note) => "note",
                Some(DeskKind::Chronology) => "chronology",
            };
            match item {
                Some(Item::Conversation(id)) => writeln!(out, "- The {what}{name} ({id})"),
                Some(Item::Document(id)) => writeln!(out, "- The document{name} ({id})"),
                None => writeln!(out, "- The workspace{name}, with its keys and all that it held"),
            }?;
        }
        let has_document = receipt.erased.iter().any(|line| matches!(line.item, Some(Item::Document(_))));
        match receipt.derived.filter(|_| has_document) {
            Some(own) => {
                writeln!(out, "- The answers, summaries and memories that came from these documents ({own} of yours)")?
            }
            None if has_document => writeln!(out, "\nAnswers that quote these documents were not erased.")?,
            None => {}
        }
        if !receipt.complete {
            writeln!(out, "\nNone of it can be read any more, but the last step on disk had still to finish.")?;
        }
        if !receipt.twins.is_empty() {
            writeln!(out, "\nThese documents have the same contents, and stay in the workspace:")?;
        }
        for Twin { document, name } in &receipt.twins {
            writeln!(out, "- {}", format!("{} ({document})", names::one_line(name)).trim_start())?;
        }
        if receipt.copies.is_empty() {
            return writeln!(out, "\nCarrel knows of no backup, export or original file that holds any of it.");
        }
        writeln!(out, "\nThese files are beyond Carrel's reach, and hold some of it unless they have been removed:")?;
        for KnownCopy { kind, path, time } in &receipt.copies {
            let unknown = if receipt.is_kept { "its place is not kept" } else { "another member's file" };
            let (time, place) = (time.in_words(), path.as_deref().map_or(unknown.into(), names::one_line));
            match kind {
                CopyKind::Backup => writeln!(out, "- Backup of {time}: {place}"),
                CopyKind::Export => writeln!(out, "- Export of {time}: {place}"),
                CopyKind::Original => writeln!(out, "- Original, read on {time}: {place}"),
                CopyKind::Stray => {
                    writeln!(out, "- Unfinished backup, restore or export of {time}, not yet removed: {place}")
                }
                CopyKind::Damaged => writeln!(out, "- Damaged database of {time}, which a repair has kept: {place}"),
                CopyKind::Moved => {
                    writeln!(out, "- Quotes in a conversation that moved to another workspace on {time}")
                }
            }?;
        }
        Ok(())
    }
}
