//! All the text of one revision, with the place of each passage in it.

use std::collections::HashMap;
use std::ops::Range;

use carrel_access::{PassageKey, Scope, sql};
use carrel_index::PartKey;
use carrel_words::words;

use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::session::Call;

const LONGEST_EXCERPT: usize = 20_000;

/// A passage within its sheet.
pub(crate) struct Laid {
    pub key: PassageKey,
    pub sheet: usize,
    /// Bytes of the sheet's text.
    pub range: Range<usize>,
    pub place: Option<String>,
    pub is_margin: bool,
}

pub(crate) struct Reading {
    pub described: Described,
    pub sheets: Vec<PageText>,
    /// By sheet and start.
    pub passages: Vec<Laid>,
}

/// An entry of the outline.
pub(crate) struct Mark {
    pub kind: OutlineKind,
    pub number: String,
    pub heading: String,
    pub level: u32,
    pub sheet: usize,
    /// Bytes of a clause's number. Otherwise it is empty, and stands where the entry begins.
    pub label: Range<usize>,
}

/// Words of one passage, as derived text keeps them.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Quote {
    pub key: PassageKey,
    /// In bytes of the passage.
    pub start: u32,
    pub page: Option<u32>,
    pub place: Option<String>,
    pub text: String,
}

/// Counts a text's units as spans do. Positions that only grow cost one pass over it.
pub(crate) struct Units<'a> {
    text: &'a str,
    bytes: usize,
    units: u32,
}

impl<'a> Units<'a> {
    pub(crate) fn of(sheets: &'a [PageText]) -> Vec<Self> {
        sheets.iter().map(|sheet| Self { text: &sheet.text, bytes: 0, units: 0 }).collect()
    }

    pub(crate) fn at(&mut self, byte: usize) -> u32 {
        let between = self.text[self.bytes.min(byte)..self.bytes.max(byte)].encode_utf16().count() as u32;
        self.units = if byte < self.bytes { self.units - between } else { self.units + between };
        self.bytes = byte;
        self.units
    }

    pub(crate) fn span(&mut self, bytes: &Range<usize>) -> Span {
        Span { start: self.at(bytes.start), end: self.at(bytes.end) }
    }
}

/// Those of the revisions that the member may read. One whose text damage has cost counts as incomplete.
pub(crate) async fn described(scope: &mut Scope<'_>, versions: &[Version]) -> Result<Vec<Described>> {
    let sql = sql!(
        "SELECT d.id, d.name, r.number, r.is_current, r.format, r.unread_pages, NOT r.is_complete OR r.lacks_text
         FROM json_each(?) wanted CROSS JOIN readable d ON d.id = unhex(wanted.value ->> 'document', '-')
         CROSS JOIN revisions r ON r.document_id = d.id AND r.number = coalesce(wanted.value ->> 'revision', d.revision)
         ORDER BY wanted.key"
    );
    let describe =
        |(document_id, name, revision, is_current, format, unread, incomplete): (_, _, _, _, _, String, _)| {
            let unread_pages = serde_json::from_str(&unread)?;
            Ok(Described { document_id, name, revision, is_current, format, unread_pages, incomplete })
        };
    scope.query(sql).bind(serde_json::to_string(versions)?).all().await?.into_iter().map(describe).collect()
}

pub(crate) fn current(document: DocumentId) -> Version {
    Version { document, revision: None }
}

/// Where a clause's own number opens a line of `text`, perhaps after a word such as "Section" or the number above it.
fn label(text: &str, number: &str) -> Option<Range<usize>> {
    let own = number.rsplit(['(', ' ']).next()?.trim_end_matches(')');
    let in_line = |line: &str| {
        let start = line.as_ptr() as usize - text.as_ptr() as usize;
        line.split_whitespace().take(2).find_map(|word| {
            let rest = word.trim_start_matches(['(', '§', '（']).strip_prefix(own)?;
            let after = rest.trim_start_matches(['.', ')', ':', '）']);
            let goes_on = after.starts_with(char::is_numeric)
                || after.len() == rest.len() && after.starts_with(|next: char| next.is_ascii_alphabetic());
            (!goes_on).then(|| start..word.as_ptr() as usize - text.as_ptr() as usize + word.len() - after.len())
        })
    };
    text.lines().find_map(in_line)
}

impl Reading {
    pub(crate) async fn of(call: &Call, scope: &mut Scope<'_>, version: Version) -> Result<Self> {
        let Version { document, revision } = version;
        let (_, number) = super::revision(call, scope, document, revision, Action::Read).await?;
        super::require_whole_text(scope, document, number).await?;
        let described = described(scope, &[version]).await?.pop().ok_or(Fault::missing(words!(noun.revision)))?;
        let sql = sql!(
            "SELECT p.id, x.ordinal, x.number, x.text FROM parts p CROSS JOIN pages x ON x.part_id = p.id
             WHERE p.document_id = ? AND p.revision = ? AND NOT p.superseded"
        );
        let mut pages: Vec<(PartKey, u32, Option<u32>, String)> =
            scope.query(sql).bind(document).bind(number).all().await?;
        pages.sort_by_key(|(part, ordinal, ..)| (*ordinal, *part));
        let places: HashMap<(PartKey, u32), usize> =
            pages.iter().enumerate().map(|(at, page)| ((page.0, page.1), at)).collect();
        let sheets = Vec::from_iter(pages.into_iter().map(|(.., page, text)| PageText { page, text }));
        // A row for each passage would take longer to hand over than to read.
        let sql = sql!(
            "SELECT json_group_array(json_array(x.part_id, x.ordinal, x.page_ordinal, x.start, octet_length(x.text), x.place, x.is_margin))
             FROM parts p CROSS JOIN passages x ON x.part_id = p.id WHERE p.document_id = ? AND p.revision = ? AND NOT p.superseded"
        );
        let (rows,): (String,) = scope.query(sql).bind(document).bind(number).one().await?;
        let lay = |(part, ordinal, page, start, length, place, is_margin): (_, _, _, usize, usize, _, u8)| {
            let (key, sheet, range) =
                (PassageKey { part, ordinal }, *places.get(&(part, page))?, start..start + length);
            sheets[sheet].text.get(range.clone()).map(|_| Laid { key, sheet, range, place, is_margin: is_margin > 0 })
        };
        let passages: Option<Vec<Laid>> = serde_json::from_str::<Vec<_>>(&rows)?.into_iter().map(lay).collect();
        let mut passages = passages.ok_or(Fault::Damaged(words!(damage.no_text)))?;
        passages.sort_by_key(|passage| (passage.sheet, passage.range.start));
        Ok(Self { described, sheets, passages })
    }

    pub(crate) fn text(&self, passage: &Laid) -> &str {
        &self.sheets[passage.sheet].text[passage.range.clone()]
    }

    /// The one that holds a byte of a sheet.
    pub(crate) fn passage_at(&self, sheet: usize, byte: usize) -> Option<&Laid> {
        let after = self.passages.partition_point(|passage| (passage.sheet, passage.range.start) <= (sheet, byte));
        self.passages[..after].last().filter(|passage| passage.sheet == sheet && byte < passage.range.end)
    }

    pub(crate) async fn outline(&self, scope: &mut Scope<'_>) -> Result<Vec<Mark>> {
        let sql = sql!(
            "SELECT p.id, o.passage, o.kind, o.number, o.heading, o.level FROM parts p CROSS JOIN outlines o ON o.part_id = p.id
             WHERE p.document_id = ? AND p.revision = ? AND NOT p.superseded ORDER BY p.id, o.ordinal"
        );
        let rows: Vec<(PartKey, u32, OutlineKind, String, String, u32)> =
            scope.query(sql).bind(self.described.document_id).bind(self.described.revision).all().await?;
        let passages: HashMap<PassageKey, &Laid> = self.passages.iter().map(|passage| (passage.key, passage)).collect();
        let (mut marks, mut passed) = (Vec::new(), (0, 0));
        for (part, ordinal, kind, number, heading, level) in rows {
            let Some(&Laid { sheet, ref range, .. }) = passages.get(&PassageKey { part, ordinal }).copied() else {
                continue;
            };
            let is_clause = kind == OutlineKind::Clause;
            let start =
                if is_clause && passed.0 == sheet { passed.1.clamp(range.start, range.end) } else { range.start };
            let text = &self.sheets[sheet].text[start..range.end];
            let found = if is_clause { label(text, &number) } else { text.find(&heading).map(|at| at..at) };
            let label = found.map_or(start..start, |found| start + found.start..start + found.end);
            passed = if is_clause { (sheet, label.end) } else { passed };
            marks.push(Mark { kind, number, heading, level, sheet, label });
        }
        Ok(marks)
    }

    /// `bytes` are of the passage.
    pub(crate) fn quote(&self, passage: &Laid, bytes: Range<usize>) -> Quote {
        let (page, place) = (self.sheets[passage.sheet].page, passage.place.clone());
        Quote { key: passage.key, start: bytes.start as u32, page, place, text: self.text(passage)[bytes].into() }
    }

    /// What each passage has of some words, which must stand where they are said to.
    fn quotes(&self, Stretch { sheet, start, text }: &Stretch) -> Option<Vec<Quote>> {
        let (sheet, mut units) = (*sheet as usize, 0);
        let whole = &self.sheets.get(sheet)?.text;
        let reaches = |(_, character): &(usize, char)| {
            units += character.len_utf16() as u32;
            units > *start
        };
        let from = whole.char_indices().find(reaches).map(|(at, _)| at).filter(|at| whole[*at..].starts_with(text))?;
        let own = |passage: &Laid| {
            let (start, end) = (from.max(passage.range.start), (from + text.len()).min(passage.range.end));
            let words = whole.get(start..end).map(str::trim).filter(|words| !words.is_empty())?;
            let start = words.as_ptr() as usize - self.text(passage).as_ptr() as usize;
            Some(self.quote(passage, start..start + words.len()))
        };
        Some(self.passages.iter().filter(|passage| passage.sheet == sheet).filter_map(own).collect())
    }
}

/// A quote for each passage that an excerpt reaches into, cut from the stored text.
pub(crate) async fn quotes(call: &Call, scope: &mut Scope<'_>, excerpt: &Excerpt) -> Result<Vec<Quote>> {
    let all = Vec::from_iter(excerpt.stretches.iter().map(|stretch| stretch.text.as_str()));
    names::at_most(words!(noun.selection), &all.join(" "), LONGEST_EXCERPT)?;
    let reading = Reading::of(call, scope, current(excerpt.document)).await?;
    if scope.require_document(excerpt.document, Action::Read).await?.state != DocumentState::Active {
        return Err(Fault::Invalid(words!(document.not_searched)));
    }
    let quotes: Option<Vec<Vec<Quote>>> = excerpt.stretches.iter().map(|stretch| reading.quotes(stretch)).collect();
    quotes
        .map(|quotes| quotes.concat())
        .filter(|quotes| !quotes.is_empty())
        .ok_or(Fault::Invalid(words!(document.not_in_it)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_clauses_number_is_found_as_it_is_written() {
        for (text, number, written) in [
            ("ends.\n11.3. Assignment", "11.3", Some("11.3.")),
            ("Section 4 Rent", "4", Some("Section 4")),
            ("about it\n(a) the rent", "2.1(a)", Some("(a)")),
            ("ARTICLE IV: TERM", "Article IV", Some("ARTICLE IV:")),
            ("第三条付款", "第三条", Some("第三条")),
            ("1.10 Rent\n15 days", "1.1", None),
        ] {
            assert_eq!(super::label(text, number).map(|range| &text[range]), written, "{text}");
        }
    }
}
