//! Opening a citation: the text around it, and its page as it is drawn.

use std::ops::Range;

use carrel_access::{Scope, sql};
use carrel_extract::Highlight;
use carrel_words::words;

use super::messages;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::documents::reader;
use crate::session::Call;

/// How much of a long page is shown on each side of a cited passage, in bytes.
const SURROUNDINGS: usize = 12_000;
/// How much further that may go to reach the end of a line.
const LONGEST_LINE: usize = 4000;

#[derive(sqlx::FromRow)]
struct Cited {
    document_id: DocumentId,
    name: String,
    page: Option<u32>,
    part_id: i64,
    ordinal: u32,
    start: u32,
    quote: String,
    digest: Option<Vec<u8>>,
}

/// The page of a citation, in the revision that was quoted. For whoever may not read that, it is the current one if that
/// still has the passage.
#[derive(sqlx::FromRow)]
struct Page {
    revision: i64,
    number: Option<u32>,
    format: String,
    place: Option<String>,
    text: String,
    passage_start: u32,
    passage_bytes: u32,
}

impl Page {
    fn passage(&self) -> Range<usize> {
        self.passage_start as usize..(self.passage_start + self.passage_bytes) as usize
    }

    fn quote(&self, cited: &Cited) -> Range<usize> {
        let start = (self.passage_start + cited.start) as usize;
        start..start + cited.quote.len()
    }

    /// The passage with its surroundings, in whole lines.
    fn excerpt(&self) -> Range<usize> {
        let earliest = self.text.floor_char_boundary(self.passage().start.saturating_sub(SURROUNDINGS));
        let latest = self.text.ceil_char_boundary(self.passage().end + SURROUNDINGS);
        let from = self.text[..earliest].rfind('\n').map_or(0, |line_end| line_end + 1);
        let to = self.text[latest..].find('\n').map_or(self.text.len(), |line_end| latest + line_end);
        let near = |line_edge: usize, cut: usize| if line_edge.abs_diff(cut) <= LONGEST_LINE { line_edge } else { cut };
        near(from, earliest)..near(to, latest)
    }
}

/// There is no page if the document has been deleted or no longer has the passage, or the citation was imported.
async fn find(call: &Call, scope: &mut Scope<'_>, message: MessageId, number: u32) -> Result<(Cited, Option<Page>)> {
    let sql = sql!("SELECT * FROM citations WHERE message_id = ? AND number = ?");
    let Some(mut cited): Option<Cited> = scope.query(sql).bind(message).bind(number).optional().await? else {
        let mut citations = messages::one(scope, message).await?.citations.into_iter();
        let imported =
            citations.find(|citation| citation.number == number).ok_or(Fault::missing(words!(noun.citation)))?;
        let Citation { document_id, name, page, quote, .. } = imported;
        return Ok((Cited { document_id, name, page, part_id: 0, ordinal: 0, start: 0, quote, digest: None }, None));
    };
    scope.recall(&mut cited.quote);
    call.note_source(cited.document_id);
    let sql = sql!("SELECT r.id AS revision, p.page_number AS number, r.format, p.place, x.text, p.start AS passage_start, octet_length(p.text) AS passage_bytes
               FROM passages p
               JOIN pages x ON x.part_id = p.part_id AND x.ordinal = p.page_ordinal
               JOIN revisions r ON r.document_id = p.document_id AND r.number = p.revision
               WHERE p.document_id = ? AND p.digest = ? AND (p.is_current OR p.part_id = ?)
               ORDER BY (p.part_id, p.ordinal) = (?, ?) DESC LIMIT 1");
    let values = scope.query(sql).bind(cited.document_id).bind(&cited.digest).bind(cited.part_id);
    let page: Option<Page> = values.bind(cited.part_id).bind(cited.ordinal).optional().await?;
    cited.page = page.as_ref().map_or(cited.page, |page| page.number);
    Ok((cited, page))
}

pub(crate) async fn open_citation(call: &Call, request: OpenCitation) -> Result<CitedPage> {
    let (cited, page) =
        find(call, &mut call.read_in(request.conversation).await?, request.message, request.number).await?;
    let whole = 0..cited.quote.len();
    let (text, offset, passage, quote) = match &page {
        Some(page) => (&page.text[page.excerpt()], page.excerpt().start, page.passage(), page.quote(&cited)),
        None => (cited.quote.as_str(), 0, whole.clone(), whole),
    };
    let span = |bytes: Range<usize>| {
        Span::of(text, bytes.start - offset..bytes.end - offset).ok_or(carrel_access::VaultError::DamagedDatabase)
    };
    let (passage, quote, text) = (span(passage)?, span(quote)?, text.to_owned());
    let (place, format) = page.map_or((None, None), |page| (page.place, Some(page.format)));
    Ok(CitedPage {
        document_id: cited.document_id,
        name: cited.name,
        page: cited.page,
        place,
        text,
        passage,
        quote,
        format,
    })
}

pub(crate) async fn draw_citation(call: &Call, request: DrawCitation) -> Result<Drawing> {
    let mut scope = call.read_in(request.conversation).await?;
    let (cited, page) = find(call, &mut scope, request.message, request.number).await?;
    let (Some(page), Some(number)) = (page, cited.page) else { return Err(Fault::Invalid(words!(document.not_a_pdf))) };
    let source = reader::drawable(call, &mut scope, page.revision).await?;
    drop(scope);
    let ranges = vec![page.passage(), page.quote(&cited)];
    let drawing =
        reader::drawing(call, &source, &Highlight { page: number, width: request.width, text: page.text, ranges })
            .await?;
    // Drawing takes time.
    let (_, page) = find(call, &mut call.read_in(request.conversation).await?, request.message, request.number).await?;
    page.map(|_| drawing).ok_or(Fault::missing(words!(noun.citation)))
}
