//! What a person makes of a cell.

use carrel_access::{Scope, sql};
use carrel_words::words;

use super::{Stored, columns, parts};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::desk::items;
use crate::library::documents::reading::{self, Quote, Reading};
use crate::session::{Call, jobs};

const LONGEST_VALUE: usize = 2000;

/// The same words in the document as it is now.
async fn anchored(call: &Call, scope: &mut Scope<'_>, document: DocumentId, quotes: &[Quote]) -> Result<Vec<Quote>> {
    let reading = Reading::of(call, scope, reading::current(document)).await?;
    let again = |Quote { text, .. }: &Quote| {
        let find =
            |passage| reading.text(passage).find(text).map(|start| reading.quote(passage, start..start + text.len()));
        reading.passages.iter().find_map(find).ok_or(Fault::Invalid(words!(desk.quote_gone)))
    };
    quotes.iter().map(again).collect()
}

impl Stored {
    /// With this evidence. What it had stays at hand.
    fn resting_on(self, quotes: Vec<Quote>) -> Self {
        let stands = self.state != CellState::Changed;
        let is_other = |other: &Quote| stands && quotes.iter().all(|quote| quote.key != other.key);
        let others = self.quotes.into_iter().chain(self.others).filter(is_other).collect();
        let state = if quotes.is_empty() { CellState::NotFound } else { CellState::Found };
        Self { state, decision: Some(CellDecision::Corrected), value: String::new(), quotes, others }
    }
}

pub(crate) async fn decide(call: &Call, DecideCell { review, document, column, ruling }: DecideCell) -> Result<()> {
    let mut scope = call.write_in(DeskKind::Review.at(review)).await?;
    columns::one(&mut scope, column).await?;
    parts(&mut scope, document).await?;
    call.note_source(document);
    let cell = Stored::read(&mut scope, document, column).await?;
    let decided = match ruling {
        Ruling::Reset => {
            scope
                .query(sql!("DELETE FROM cells WHERE column_id = ? AND document_id = ?"))
                .bind(column)
                .bind(document)
                .run()
                .await?;
            items::touch(&mut scope).await?;
            return if cell.decision.is_some() {
                jobs::commit_and_purge(call, scope, None).await
            } else {
                Ok(scope.commit().await?)
            };
        }
        Ruling::Absent => cell.resting_on(Vec::new()),
        Ruling::Quote { excerpt } if excerpt.document != document => {
            return Err(Fault::Invalid(words!(document.not_in_it)));
        }
        Ruling::Quote { excerpt } => cell.resting_on(reading::quotes(call, &mut scope, &excerpt).await?),
        Ruling::Choose { number } => {
            let chosen = (1..).zip(cell.quotes.iter().chain(&cell.others)).find(|(own, _)| *own == number);
            let mut quotes = vec![chosen.ok_or(Fault::missing(words!(noun.citation)))?.1.clone()];
            if cell.state == CellState::Changed {
                quotes = anchored(call, &mut scope, document, &quotes).await?;
            }
            cell.resting_on(quotes)
        }
        Ruling::Confirm | Ruling::Correct { .. } => {
            let is_unsure =
                cell.state == CellState::Unsure || cell.state == CellState::Changed && cell.decision.is_none();
            let kept = &cell.quotes[..if is_unsure { cell.quotes.len().min(1) } else { cell.quotes.len() }];
            let quotes = match cell.state {
                CellState::Pending => return Err(Fault::Invalid(words!(desk.not_filled))),
                CellState::Changed => anchored(call, &mut scope, document, kept).await?,
                _ => kept.to_vec(),
            };
            let (value, decision) = match ruling {
                Ruling::Correct { value } => (value.trim().to_owned(), CellDecision::Corrected),
                _ => (cell.value.clone(), cell.decision.unwrap_or(CellDecision::Confirmed)),
            };
            names::at_most(words!(noun.value), &value, LONGEST_VALUE)?;
            Stored { value, decision: Some(decision), ..cell.resting_on(quotes) }
        }
    };
    decided.write(&mut scope, document, column).await?;
    items::commit(scope).await
}
