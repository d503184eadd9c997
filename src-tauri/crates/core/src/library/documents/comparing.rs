//! Comparing two documents, or two revisions of one.

use carrel_access::{Scope, sql};
use carrel_redline::Label;
use carrel_words::words;

use super::reading::{Laid, Reading};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::Call;

/// In megabytes of text, which is about 6,000 pages.
const LONGEST: u32 = 20;

/// A document's text without its running headers and page numbers.
struct Body {
    reading: Reading,
    text: String,
    labels: Vec<Label>,
    /// Where each passage begins in `text`, with its place among the reading's.
    starts: Vec<(usize, usize)>,
}

impl Body {
    async fn of(call: &Call, scope: &mut Scope<'_>, version: Version) -> Result<Self> {
        let (_, number) = super::revision(call, scope, version.document, version.revision, Action::Read).await?;
        let sql = sql!(
            "SELECT total(octet_length(x.text)) > ? * 1e6 FROM parts p CROSS JOIN pages x ON x.part_id = p.id
             WHERE p.document_id = ? AND p.revision = ? AND NOT p.superseded"
        );
        if scope.query(sql).bind(LONGEST).bind(version.document).bind(number).one::<(bool,)>().await?.0 {
            return Err(Fault::Invalid(words!(document.too_long_to_compare, limit = LONGEST)));
        }
        let reading = Reading::of(call, scope, version).await?;
        let mut marks = reading.outline(scope).await?.into_iter().filter(|mark| !mark.label.is_empty()).peekable();
        let (mut text, mut labels, mut starts, mut last) = (String::new(), Vec::new(), Vec::new(), None::<&Laid>);
        for (at, passage) in reading.passages.iter().enumerate().filter(|(_, passage)| !passage.is_margin) {
            let before = last.replace(passage).filter(|last| last.sheet == passage.sheet);
            let gap =
                before.and_then(|last| reading.sheets[passage.sheet].text.get(last.range.end..passage.range.start));
            text += gap.filter(|gap| gap.trim().is_empty()).unwrap_or("\n\n");
            while let Some(mark) =
                marks.next_if(|mark| (mark.sheet, mark.label.end) <= (passage.sheet, passage.range.end))
            {
                let start = mark.label.start.checked_sub(passage.range.start).filter(|_| mark.sheet == passage.sheet);
                let range = start.map(|start| text.len() + start..text.len() + start + mark.label.len());
                labels.extend(range.map(|range| Label { range, number: mark.number }));
            }
            starts.push((text.len(), at));
            text += reading.text(passage);
        }
        Ok(Self { reading, text, labels, starts })
    }

    fn version(&self) -> carrel_redline::Version<'_> {
        carrel_redline::Version { text: &self.text, labels: &self.labels }
    }

    fn passage_at(&self, byte: usize) -> Option<&Laid> {
        let after = self.starts.partition_point(|(start, _)| *start <= byte);
        self.starts.get(after.saturating_sub(1)).map(|(_, at)| &self.reading.passages[*at])
    }

    /// A passage may hold several short clauses, and its place then names only what they share.
    fn place(&self, byte: usize) -> (Option<u32>, Option<String>) {
        let Some(passage) = self.passage_at(byte) else { return (None, None) };
        let start = self.starts[self.starts.partition_point(|(start, _)| *start <= byte).saturating_sub(1)].0;
        let label = self.labels[..self.labels.partition_point(|label| label.range.start <= byte)].last();
        let own = label.filter(|label| label.range.start >= start).map(|label| format!("cl. {}", label.number));
        let is_named = |own: &String| {
            passage.place.as_ref().is_some_and(|place| format!("{place} ").starts_with(&format!("{own} ")))
        };
        (self.reading.sheets[passage.sheet].page, own.filter(|own| !is_named(own)).or_else(|| passage.place.clone()))
    }
}

fn run(carrel_redline::Run { mark, text, change }: carrel_redline::Run) -> Run {
    let mark = match mark {
        carrel_redline::Mark::Same => Mark::Same,
        carrel_redline::Mark::Removed => Mark::Removed,
        carrel_redline::Mark::Added => Mark::Added,
        carrel_redline::Mark::MovedAway => Mark::MovedAway,
        carrel_redline::Mark::MovedHere => Mark::MovedHere,
        carrel_redline::Mark::RemovedInMove => Mark::RemovedInMove,
    };
    Run { mark, text, change: change.map(|at| at as u32) }
}

/// Also gives the passage of the new text that has the first change. `cites` knows the words before a clause's number.
pub(crate) async fn compare(
    call: &Call,
    CompareDocuments { old, new }: CompareDocuments,
    cites: fn(&str) -> bool,
) -> Result<(Compared, Option<carrel_access::PassageKey>)> {
    let mut scope = call.read().await?;
    let (old, new) = (Body::of(call, &mut scope, old).await?, Body::of(call, &mut scope, new).await?);
    drop(scope);
    let comparing = move || {
        let redline = carrel_redline::compare(old.version(), new.version(), cites);
        let first = new.passage_at(redline.changes.first().map_or(0, |change| change.at[1])).map(|passage| passage.key);
        let change = |carrel_redline::Change { is_move, removed, added, at }| {
            let ((old_page, old_place), (page, place)) = (old.place(at[0]), new.place(at[1]));
            Change { moved: is_move, removed, added, old_page, old_place, page, place }
        };
        let changes = redline.changes.into_iter().map(change).collect();
        let paragraphs = redline.paragraphs.into_iter().map(|runs| runs.into_iter().map(run).collect()).collect();
        let (old, new) = (old.reading.described, new.reading.described);
        (Compared { old, new, changes, paragraphs, renumbered: redline.renumbered }, first)
    };
    Ok(tokio::task::spawn_blocking(comparing).await?)
}
