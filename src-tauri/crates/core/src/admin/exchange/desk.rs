//! Exporting a review, a note, a chronology or a comparison.

use std::collections::BTreeSet;
use std::io::Write;

use carrel_access::{Outlet, sql};
use carrel_exchange::ReportFormat;
use carrel_words::words;

use super::export::{Export, writing};
use super::reports;
use crate::answer::changes;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::desk::{chronology, notes, reviews};
use crate::session::Call;

impl Export {
    /// The bytes of an item's file.
    pub(super) async fn take_from_desk(&mut self, call: &Call, id: DeskId, format: TableFormat) -> Result<Vec<u8>> {
        let (kind,): (DeskKind,) = call.read_in(id).await?.query(sql!("SELECT desk FROM entered")).one().await?;
        let (report, documents): (_, BTreeSet<DocumentId>) = match kind {
            DeskKind::Note if format != TableFormat::Docx => return Err(Fault::Invalid(words!(desk.memo_format))),
            DeskKind::Note => return self.take_note(call, id).await,
            DeskKind::Review => {
                let review = reviews::show(call, ShowReview { review: id, documents: None }).await?;
                (reports::review(&review, format), review.rows.iter().map(|row| row.described.document_id).collect())
            }
            DeskKind::Chronology => {
                let shown = chronology::show(call, ShowChronology { chronology: id }).await?;
                let named = shown
                    .entries
                    .iter()
                    .map(|entry| entry.document_id)
                    .chain(shown.unread.iter().map(|one| one.document_id));
                (reports::chronology(&shown), named.collect())
            }
        };
        self.trace("", report.texts());
        self.conversations.push((id.into(), Vec::new(), 0));
        self.documents.extend(documents.into_iter().map(|document| (document, Action::Read)));
        let format = match format {
            TableFormat::Xlsx => ReportFormat::Xlsx,
            TableFormat::Csv => ReportFormat::Csv,
            TableFormat::Docx => ReportFormat::Docx,
        };
        writing(move || report.to_bytes(format)).await
    }

    async fn take_note(&mut self, call: &Call, id: DeskId) -> Result<Vec<u8>> {
        let note = notes::show(call, ShowNote { note: id }).await?;
        let messages = || note.blocks.iter().map(|block| &block.message);
        let cited = messages().flat_map(|message| &message.citations).filter(|citation| !citation.imported);
        let quoted = BTreeSet::from_iter(cited.map(|citation| citation.document_id));
        let withheld = messages().filter(|message| message.standing >= Standing::Withheld).count();
        self.conversations.push((id.into(), quoted.into_iter().collect(), withheld));
        let memo = reports::memo(&note);
        self.trace("", memo.texts());
        writing(move || memo.to_docx()).await
    }

    async fn finish_with(self, call: &Call, mut out: Outlet, bytes: Vec<u8>) -> Result<()> {
        self.finish(call, writing(move || out.write_all(&bytes).map(|()| out)).await?).await
    }
}

pub(crate) async fn item(call: &Call, request: ExportDeskItem) -> Result<()> {
    call.read_in(request.item).await?;
    let (mut export, out) = Export::begin(call, request.ticket).await?;
    let bytes = export.take_from_desk(call, request.item, request.format).await?;
    export.finish_with(call, out, bytes).await
}

pub(crate) async fn comparison(call: &Call, ExportComparison { old, new, ticket }: ExportComparison) -> Result<()> {
    for version in [old, new] {
        call.read().await?.require_document(version.document, Action::Read).await?;
    }
    let (mut export, out) = Export::begin(call, ticket).await?;
    let comparison = changes::compare(call, CompareDocuments { old, new }).await?;
    let needed = |one: &Described| (one.document_id, if one.is_current { Action::Read } else { Action::Manage });
    export.documents.extend([&comparison.old, &comparison.new].map(needed));
    let redline = reports::redline(comparison);
    export.trace("", redline.paragraphs.iter().flatten().map(|(_, text)| text.as_str()));
    export.finish_with(call, out, writing(move || redline.to_docx()).await?).await
}
