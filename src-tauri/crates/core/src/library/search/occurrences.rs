//! Every place where something stands: counted by document, and listed for one.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use carrel_access::sql;
use carrel_index::{PartKey, Query};
use carrel_words::words;
use jiff::civil::Date;

use super::{Projection, Reach, SHORTEST_PREFIX};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::documents::reading::{self, Reading, Units};
use crate::session::Call;

const MOST_MATCHES: usize = 10_000;
/// In bytes, on each side of a match.
const AROUND: usize = 90;
/// So many documents are read at once.
const GROUP: usize = 32;

#[derive(sqlx::FromRow)]
struct Searched {
    id: DocumentId,
    name: String,
    folder: String,
    format: String,
    date: Time,
    is_in_folder: bool,
    is_complete: bool,
}

fn query(text: &str) -> Result<Query> {
    super::checked(text, 1)?;
    let query = Query::exactly(text);
    if query.prefixes().iter().any(|prefix| prefix.chars().count() < SHORTEST_PREFIX) {
        return Err(Fault::Invalid(words!(search.short_prefix)));
    }
    if query.is_empty() { Err(Fault::Invalid(words!(search.no_words))) } else { Ok(query) }
}

fn day(text: Option<String>) -> Result<Option<Date>> {
    text.map(|text| text.parse().map_err(|_| Fault::Invalid(words!(search.day, text)))).transpose()
}

pub(crate) async fn count(call: &Call, request: CountOccurrences) -> Result<Occurrences> {
    let days = day(request.from)?.unwrap_or(Date::MIN)..=day(request.until)?.unwrap_or(Date::MAX);
    let query = Arc::new(super::completed(call, query(&request.query)?).await?);
    let mut projection = call.session.hold::<Projection>().await;
    let papers = projection.papers(call, &Reach::default()).await?;
    let parts = HashSet::<PartKey>::from_iter(projection.view(&Reach::default()).parts_for(&query));
    drop(projection);
    let worth_reading = papers.iter().filter(|paper| paper.parts.iter().any(|part| parts.contains(part)));
    let worth_reading = HashSet::<DocumentId>::from_iter(worth_reading.map(|paper| paper.id));

    let mut scope = call.read().await?;
    let folder = scope.require_folder(request.folder, Action::Discover).await?;
    let sql = sql!(
        ", below AS MATERIALIZED (SELECT folder_id FROM lineage WHERE ancestor_id = ?)
         SELECT d.id, d.name, d.folder, r.format, coalesce(r.sent_at, r.created_at) AS date, d.folder_id IN below AS is_in_folder,
             r.is_complete AND NOT r.lacks_text AS is_complete
         FROM readable d CROSS JOIN revisions r ON r.document_id = d.id AND r.number = d.revision
         WHERE d.state = 'active' AND d.conversation_id IS NULL ORDER BY d.folder COLLATE NOCASE, d.name COLLATE NOCASE, d.id"
    );
    let mut all: Vec<Searched> = scope.query(sql).bind(folder).all().await?;
    let formats = BTreeSet::from_iter(all.iter().map(|one| one.format.clone())).into_iter().collect();
    all.retain(|one| {
        let day = jiff::Timestamp::from(one.date).to_zoned_datetime(jiff::tz::TimeZone::system()).date();
        one.is_in_folder && days.contains(&day) && (request.formats.is_empty() || request.formats.contains(&one.format))
    });
    let incomplete = Vec::from_iter(all.iter().filter(|one| !one.is_complete).map(|one| reading::current(one.id)));
    let (searched, unread) = (all.len() as u32, reading::described(&mut scope, &incomplete).await?);

    all.retain(|one| worth_reading.contains(&one.id));
    let mut documents = Vec::new();
    for group in all.chunks(GROUP) {
        let sql = sql!(
            "SELECT wanted.key, x.text FROM json_each(?) wanted CROSS JOIN parts p ON p.document_id = unhex(wanted.value, '-')
             CROSS JOIN pages x ON x.part_id = p.id WHERE p.is_searched"
        );
        let ids = serde_json::to_string(&Vec::from_iter(group.iter().map(|one| one.id)))?;
        let (pages, query): (Vec<(u32, String)>, _) = (scope.query(sql).bind(ids).all().await?, query.clone());
        let counting = move || {
            let count = |own: &[(u32, String)]| {
                let found = query.occurrences(&Vec::from_iter(own.iter().map(|(_, text)| text.as_str())));
                (own[0].0 as usize, found.iter().map(Vec::len).sum::<usize>() as u32)
            };
            Vec::from_iter(pages.chunk_by(|one, next| one.0 == next.0).map(count).filter(|(_, count)| *count > 0))
        };
        for (at, count) in tokio::task::spawn_blocking(counting).await? {
            let Searched { id, name, folder, date, .. } = &group[at];
            call.note_source(*id);
            documents.push(Counted {
                document_id: *id,
                name: name.clone(),
                folder: folder.clone(),
                date: *date,
                count,
            });
        }
    }
    Ok(Occurrences { documents, searched, unread, formats })
}

/// The words on each side of a match, as far as they are whole.
fn around<'a>(text: &'a str, found: &Range<usize>) -> [&'a str; 2] {
    let (start, end) =
        (text.floor_char_boundary(found.start.saturating_sub(AROUND)), text.ceil_char_boundary(found.end + AROUND));
    let (before, after) = (&text[start..found.start], &text[found.end..end]);
    [
        before.split_once(char::is_whitespace).filter(|_| start > 0).map_or(before, |(_, whole)| whole),
        after.rsplit_once(char::is_whitespace).filter(|_| end < text.len()).map_or(after, |(whole, _)| whole),
    ]
}

pub(crate) async fn list(call: &Call, request: ListMatches) -> Result<Vec<Match>> {
    let query = query(&request.query)?;
    let reading = Reading::of(call, &mut call.read().await?, request.version).await?;
    let listing = move || {
        let found = query.occurrences(&Vec::from_iter(reading.sheets.iter().map(|sheet| sheet.text.as_str())));
        let mut units = Units::of(&reading.sheets);
        let placed = |(sheet, range): (usize, Range<usize>)| {
            let PageText { page, text } = &reading.sheets[sheet];
            let [before, after] = around(text, &range).map(String::from);
            let place = reading.passage_at(sheet, range.start).and_then(|passage| passage.place.clone());
            Match {
                sheet: sheet as u32,
                span: units[sheet].span(&range),
                page: *page,
                place,
                before,
                text: text[range].into(),
                after,
            }
        };
        let all = found
            .into_iter()
            .enumerate()
            .flat_map(|(sheet, ranges)| ranges.into_iter().map(move |range| (sheet, range)));
        all.take(MOST_MATCHES).map(placed).collect()
    };
    Ok(tokio::task::spawn_blocking(listing).await?)
}
