//! A receipt of erasure in words.

use std::fmt::{self, Display, Formatter};

use carrel_exchange::{Certificate, Paragraph};

use crate::base::api::{CopyKind, DeskKind, Erased, Item, KnownCopy, Receipt, Twin};
use crate::base::names;

/// Shows a receipt as plain English text, for a person to keep.
pub struct ReceiptText<'a>(pub &'a Receipt);

impl Display for ReceiptText<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&certificate(self.0).to_text())
    }
}

pub(super) fn certificate(receipt: &Receipt) -> Certificate {
    let by = match (receipt.is_automatic, receipt.member.as_str()) {
        (true, _) => "Carrel, as the time in the Trash had run out".to_owned(),
        (false, "") => "A guest".to_owned(),
        (false, member) => names::one_line(member),
    };
    let facts = vec![
        ("Workspace", names::one_line(&receipt.workspace)),
        ("Erased by", by),
        ("Erased on", receipt.time.in_words()),
    ];

    let has_document = receipt.erased.iter().any(|line| matches!(line.item, Some(Item::Document(_))));
    let mut items = Vec::from_iter(receipt.erased.iter().map(erased));
    if let Some(own) = receipt.derived.filter(|_| has_document) {
        items.push(format!(
            "The answers, summaries and memories that came from these documents ({own} of the member's own)"
        ));
    }
    let mut paragraphs = vec![Paragraph { text: "This was erased from Carrel:", items }];
    let mut say = |text: &'static str, items: Vec<String>| paragraphs.push(Paragraph { text, items });
    if has_document && receipt.derived.is_none() {
        say("Answers that quote these documents were not erased.", Vec::new());
    }
    if !receipt.complete {
        say("None of it can be read any more, but the last step on disk had still to finish.", Vec::new());
    }
    if !receipt.twins.is_empty() {
        let twins = receipt.twins.iter().map(twin).collect();
        say("These documents have the same contents, and stay in the workspace:", twins);
    }
    if receipt.copies.is_empty() {
        say("Carrel knows of no backup, export or original file that holds any of it.", Vec::new());
    } else {
        let copies = receipt.copies.iter().map(|copy| known_copy(copy, receipt.is_kept)).collect();
        say("These files are beyond Carrel's reach, and hold some of it unless they have been removed:", copies);
    }
    Certificate { title: "Receipt of erasure", facts, paragraphs }
}

fn erased(Erased { item, name, desk }: &Erased) -> String {
    let name = if name.is_empty() { String::new() } else { format!(" “{}”", names::one_line(name)) };
    let what = match desk {
        None => "conversation",
        Some(DeskKind::Review) => "review table",
        Some(DeskKind::Note) => "note",
        Some(DeskKind::Chronology) => "chronology",
    };
    match item {
        Some(Item::Conversation(id)) => format!("The {what}{name} ({id})"),
        Some(Item::Document(id)) => format!("The document{name} ({id})"),
        None => format!("The workspace{name}, with its keys and all that it held"),
    }
}

fn twin(Twin { document, name }: &Twin) -> String {
    format!("{} ({document})", names::one_line(name)).trim_start().to_owned()
}

fn known_copy(KnownCopy { kind, path, time }: &KnownCopy, is_kept: bool) -> String {
    let unknown = if is_kept { "its place is not kept" } else { "another member's file" };
    let (time, place) = (time.in_words(), path.as_deref().map_or(unknown.into(), names::one_line));
    match kind {
        CopyKind::Backup => format!("Backup of {time}: {place}"),
        CopyKind::Export => format!("Export of {time}: {place}"),
        CopyKind::Original => format!("Original, read on {time}: {place}"),
        CopyKind::Stray => format!("Unfinished backup, restore or export of {time}, not yet removed: {place}"),
        CopyKind::Damaged => format!("Damaged database of {time}, which a repair has kept: {place}"),
        CopyKind::Moved => format!("Quotes in a conversation that moved to another workspace on {time}"),
    }
}
