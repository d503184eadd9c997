//! What the reader shows of a whole document: its text, its outline and its drawn pages.

use base64::Engine;
use carrel_access::{Scope, sql};
use carrel_extract::{Highlight, Wording};
use carrel_words::words;

use super::reading::{Mark, Reading, Units};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::originals::{Original, Readable};
use crate::session::{Call, Holds, Kept};

/// In bytes. So much of the end of a sheet may stand on the next page.
const CARRIED_OVER: usize = 2000;

/// Held while a child draws a page for the reader, so that scrolling starts one at a time.
#[derive(Default)]
struct Painting;

impl Kept for Painting {
    const HOLDS: Holds = Holds::Nothing;
}

/// The same for placing words, which takes long on a scan.
#[derive(Default)]
struct Placing;

impl Kept for Placing {
    const HOLDS: Holds = Holds::Nothing;
}

pub(crate) async fn open(call: &Call, request: OpenDocument) -> Result<OpenedDocument> {
    let mut scope = call.read().await?;
    let reading = Reading::of(call, &mut scope, request.version).await?;
    let (marks, mut units) = (reading.outline(&mut scope).await?, Units::of(&reading.sheets));
    let landmark = |Mark { kind, number, heading, level, sheet, label }| Landmark {
        kind,
        number,
        heading,
        level,
        sheet: sheet as u32,
        start: units[sheet].at(label.start),
    };
    let outline = marks.into_iter().map(landmark).collect();
    let stretches = reading.passages.chunk_by(|one, next| one.place == next.place).map(|same| &same[0]);
    let places = Vec::from_iter(stretches.map(|first| PlaceStart {
        sheet: first.sheet as u32,
        start: units[first.sheet].at(first.range.start),
        place: first.place.clone(),
    }));
    Ok(OpenedDocument { described: reading.described, sheets: reading.sheets, outline, places })
}

/// A drawn page needs `read`, as its text does. The original goes only to the child that draws it, over a pipe.
pub(crate) async fn drawable(call: &Call, scope: &mut Scope<'_>, revision: i64) -> Result<Readable> {
    if !scope
        .query(sql!("SELECT 1 FROM revisions WHERE id = ? AND format = 'pdf' AND is_whole"))
        .bind(revision)
        .exists()
        .await?
    {
        return Err(Fault::Invalid(words!(document.not_a_pdf)));
    }
    let password = scope.password_to_draw(revision).await?;
    Ok(Readable { password, ..Readable::new("", Original::stored(call, scope, revision, true).await?) })
}

fn area(carrel_extract::Area { x, y, width, height }: carrel_extract::Area) -> Area {
    Area { x, y, width, height }
}

/// The highlight's ranges are the passage and the quote.
pub(crate) async fn drawing(call: &Call, source: &Readable, highlight: &Highlight) -> Result<Drawing> {
    if !(200..=2400).contains(&highlight.width) {
        return Err(Fault::Invalid(words!(document.page_width)));
    }
    let drawn = source.draw(call, highlight).await?.map_err(Fault::Drawing)?;
    let mut areas = drawn.areas.into_iter().map(|areas| areas.into_iter().map(area).collect());
    Ok(Drawing {
        png: base64::engine::general_purpose::STANDARD.encode(drawn.png),
        width: drawn.width,
        height: drawn.height,
        passage: areas.next().unwrap_or_default(),
        quote: areas.next().unwrap_or_default(),
    })
}

async fn authorise(call: &Call, scope: &mut Scope<'_>, version: Version) -> Result<(i64, u32)> {
    super::revision(call, scope, version.document, version.revision, Action::Read).await
}

pub(crate) async fn draw(call: &Call, DrawPage { version, page, width }: DrawPage) -> Result<Drawing> {
    let _alone = call.session.hold::<Painting>().await;
    let mut scope = call.read().await?;
    let (revision, _) = authorise(call, &mut scope, version).await?;
    let source = drawable(call, &mut scope, revision).await?;
    drop(scope);
    drawing(call, &source, &Highlight { page, width, ..Highlight::default() }).await
}

pub(crate) async fn place_words(call: &Call, PlaceWords { version, page }: PlaceWords) -> Result<Vec<PlacedWord>> {
    let _alone = call.session.hold::<Placing>().await;
    let mut scope = call.read().await?;
    let (revision, number) = authorise(call, &mut scope, version).await?;
    let source = drawable(call, &mut scope, revision).await?;
    // A PDF's own pages are its first sheets.
    let sql = sql!(
        "SELECT x.number, x.text FROM parts p CROSS JOIN pages x ON x.part_id = p.id AND x.ordinal BETWEEN ? - 2 AND ? - 1
         WHERE p.document_id = ? AND p.revision = ? AND NOT p.superseded ORDER BY x.ordinal"
    );
    let rows: Vec<(Option<u32>, String)> =
        scope.query(sql).bind(page).bind(page).bind(version.document).bind(number).all().await?;
    drop(scope);
    let sheets = Vec::from_iter(rows.into_iter().map(|(page, text)| PageText { page, text }));
    let Some((own, before)) = sheets.split_last().filter(|(own, _)| own.page == Some(page)) else {
        return Ok(Vec::new());
    };
    let before = before.first().map_or("", |sheet| &sheet.text);
    let skipped = before.floor_char_boundary(before.len().saturating_sub(CARRIED_OVER));
    let (text, own_start) = (format!("{}\n{}", &before[skipped..], own.text), before.len() - skipped + 1);
    let words = source.place_words(call, &Wording { page, text }).await?.map_err(Fault::Drawing)?;
    let mut units = Units::of(&sheets);
    let place = |carrel_extract::PlacedWord { range, area: bounds }| {
        let (back, start) =
            if range.start < own_start { (1, range.start + skipped) } else { (0, range.start - own_start) };
        let span = units.get_mut((sheets.len() - 1).checked_sub(back)?)?.span(&(start..start + range.len()));
        Some(PlacedWord { sheet: page - 1 - back as u32, span, area: area(bounds) })
    };
    let is_in_one = |word: &carrel_extract::PlacedWord| !word.range.contains(&(own_start - 1));
    Ok(words.into_iter().filter(is_in_one).filter_map(place).collect())
}
