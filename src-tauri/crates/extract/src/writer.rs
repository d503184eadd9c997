//! Where every reader puts its headings, paragraphs and rows, and out of which come pages of clean
//! text with their passages.

use std::collections::HashSet;
use std::mem;
use std::ops::Range;
use std::rc::Rc;

use crate::limits::MAX_TEXT_BYTES;
use crate::origin::{CELL_SEPARATOR, Origin, Role};
use crate::outline::{self, Entry, EntryKind};
use crate::pages::Draft;
use crate::passages::{self, LARGEST, Piece, Seam};
use crate::{Error, Extracted, Limit, Page, Passage, Sent, clean};

/// Contracts give a heading's style to whole clauses. Those are paragraphs all the same.
const LONGEST_HEADING: usize = 200;
/// Of the words that a comment is about.
const LONGEST_QUOTE: usize = 120;

/// What a reader knows of a paragraph beyond its words.
#[derive(Clone, Default)]
pub(crate) struct Look {
    /// Its level as a heading by its style, from 1.
    pub level: Option<u8>,
    /// It has no such style, and stands out by its type.
    pub is_prominent: bool,
    pub label: Option<Label>,
    /// It is an entry of a table of contents.
    pub is_contents: bool,
}

/// The number or bullet that a program draws before a paragraph, such as `3.2`, `(b)` or `Article IV`.
#[derive(Clone)]
pub(crate) struct Label {
    pub text: String,
    /// In its list, from 0.
    pub level: u8,
}

impl Look {
    pub fn heading(level: u8) -> Self {
        Self { level: Some(level), ..Self::default() }
    }

    pub fn is_heading(&self) -> bool {
        self.level.is_some() || self.is_prominent
    }
}

/// What stands below the body of a page, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Aside {
    Note,
    Comment,
    Margin,
    /// A page's number, or a margin that an earlier page has too. It is in no passage.
    Repeated,
}

/// Collects a document's text in reading order.
#[derive(Default)]
pub(crate) struct Writer {
    draft: Draft,
    /// Of the page that is being written.
    text: String,
    asides: Vec<(Aside, String)>,
    earlier_bytes: usize,
    margins: HashSet<String>,
    origin: Origin,
    /// The seam that the last thing written asks for after itself.
    pending: Option<Seam>,
    /// Whether the next line follows a blank one.
    gap: bool,
    pub sent: Option<Sent>,
}

impl Writer {
    /// The heading of a message, a sheet or a slide.
    pub fn heading(&mut self, text: &str) {
        self.styled(text, &Look::heading(1));
    }

    /// A paragraph of which more is known than its words. Unless it is a heading, it leaves no blank line.
    pub fn styled(&mut self, text: &str, look: &Look) {
        if clean::line(text).is_empty() {
            return;
        }
        let mut look = look.clone();
        look.label.iter_mut().for_each(|label| label.text = clean::line(&label.text));
        let text = format!("{} {}", look.label.as_ref().map_or("", |label| &label.text), text.trim_start());
        let is_sentence = text.len() > LONGEST_HEADING / 3 && clean::leads_to_item(text.trim_end());
        if !look.is_heading() || text.len() > LONGEST_HEADING || is_sentence {
            let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
            self.line(first, Seam::Line, Look { level: None, is_prominent: false, ..look });
            return self.lines(rest);
        }
        self.end_block();
        self.line(&text, Seam::Section, look);
        self.gap = true;
        self.pending = Some(Seam::Glued);
    }

    /// A running header or footer, or a watermark. It goes to the end of the page, apart from the body.
    pub fn margin(&mut self, text: &str) {
        let is_new = self.margins.insert(clean::line(text));
        self.asides.push((if is_new { Aside::Margin } else { Aside::Repeated }, text.to_owned()));
    }

    /// A margin that says nothing new, such as a page's number.
    pub fn repeated(&mut self, text: &str) {
        self.asides.push((Aside::Repeated, text.to_owned()));
    }

    /// A footnote or an endnote with its mark, as in `[2] Net of tax.` It goes below the body.
    pub fn note(&mut self, text: &str) {
        self.asides.push((Aside::Note, text.to_owned()));
    }

    /// A comment or a sticky note, with the words that it is about. Those and its author may be empty.
    pub fn comment(&mut self, author: &str, about: &str, text: &str) {
        let [author, mut about, text] = [author, about, text].map(clean::line);
        if about.len() > LONGEST_QUOTE {
            about.replace_range(about.floor_char_boundary(LONGEST_QUOTE).., "…");
        }
        let by = if author.is_empty() { author } else { format!(" by {author}") };
        let on = if about.is_empty() { about } else { format!(" on “{about}”") };
        self.asides.extend((!text.is_empty()).then(|| (Aside::Comment, format!("[Comment{by}{on}] {text}"))));
    }

    /// Some of the latest text, which tells its language.
    pub fn sample(&self) -> &str {
        let texts = self.draft.pages.iter().map(|(page, _)| &page.text).chain([&self.text]);
        let text = texts.rev().take(3).max_by_key(|text| text.len()).unwrap_or(&self.text);
        &text[text.floor_char_boundary(text.len().saturating_sub(2000))..]
    }

    /// A paragraph. Line breaks in it are kept.
    pub fn paragraph(&mut self, text: &str) {
        self.end_block();
        self.lines(text);
        self.end_block();
    }

    /// Lines that follow the last without a blank one, as the items of a list do.
    pub fn lines(&mut self, text: &str) {
        for line in text.lines() {
            self.line(line, Seam::Line, Look::default());
        }
    }

    fn line(&mut self, text: &str, seam: Seam, look: Look) {
        let (text, start) = (clean::line(text), self.draft.pieces.len());
        self.write(&text, seam);
        if !text.is_empty() && matches!(self.origin.role, Role::Body) && outline::may_open(&text, &look) {
            self.draft.openings.push((start..self.draft.pieces.len(), look));
        }
    }

    /// Text whose indentation and blank lines matter, such as source code.
    pub fn preformatted(&mut self, text: &str) {
        self.end_block();
        for line in text.lines() {
            let line = clean::visible(line);
            self.gap |= line.trim().is_empty();
            self.write(line.trim_end(), Seam::Line);
        }
        self.end_block();
    }

    /// Ends a list or a table.
    pub fn end_block(&mut self) {
        self.end_table();
        self.gap = true;
    }

    /// A whole table whose first row names the columns.
    pub fn table<S: AsRef<str>>(&mut self, rows: &[Vec<S>]) {
        self.end_block();
        for row in rows {
            if self.origin.columns.is_none() {
                self.header(row, None);
            } else {
                self.row(row, None);
            }
        }
        self.end_block();
    }

    /// The row that names the columns of the rows after it.
    pub fn header<S: AsRef<str>>(&mut self, cells: &[S], number: Option<u32>) {
        let names = tidy(cells);
        if names.is_empty() {
            return;
        }
        self.end_block();
        self.row(cells, number);
        self.origin.columns = Some(names.into());
        self.pending.get_or_insert(Seam::Glued);
    }

    /// Gives the columns other names than their header's row has, as a header of two rows does.
    pub fn name_columns(&mut self, names: &[String]) {
        self.origin.columns = Some(tidy(names).into());
    }

    /// One row of a table. Empty cells keep their position, so that each value has its column.
    pub fn row<S: AsRef<str>>(&mut self, cells: &[S], number: Option<u32>) {
        let cells = tidy(cells);
        if cells.is_empty() {
            return;
        }
        self.origin.row = number;
        let line = cells.join(CELL_SEPARATOR);
        let seam = self.begin_line(Seam::Line);
        if passages::size(&line) <= LARGEST {
            self.append(&line, 0..line.len(), seam);
        } else {
            self.wide_row(&cells, seam);
        }
    }

    /// A row too wide for one passage shares none with other rows, so that each of its passages
    /// can name just the columns that it holds.
    fn wide_row(&mut self, cells: &[String], seam: Seam) {
        let mut seam = if self.origin.columns.is_some() { Seam::Wall } else { seam };
        for (index, cell) in cells.iter().enumerate() {
            self.origin.cell = Some(index);
            let last = index + 1 == cells.len();
            let cell = format!("{cell}{}", if last { "" } else { CELL_SEPARATOR });
            self.append_sentences(&cell, seam);
            seam = Seam::Line;
        }
        self.origin.cell = None;
        self.pending = Some(Seam::Wall);
    }

    fn end_table(&mut self) {
        self.origin.row = None;
        if self.origin.columns.take().is_some() {
            self.pending = self.pending.max(Some(Seam::Section));
        }
    }

    fn write(&mut self, line: &str, seam: Seam) {
        if !line.is_empty() {
            let seam = self.begin_line(seam);
            self.append_sentences(line, seam);
        }
    }

    /// Breaks the line, and gives the seam before what comes next.
    fn begin_line(&mut self, least: Seam) -> Seam {
        let gap = mem::take(&mut self.gap);
        if !self.text.is_empty() {
            self.text.push_str(if gap { "\n\n" } else { "\n" });
        }
        let plain = least.max(if gap { Seam::Paragraph } else { Seam::Line });
        self.pending.take().unwrap_or(plain)
    }

    fn append_sentences(&mut self, line: &str, seam: Seam) {
        let mut first = Some(seam);
        for piece in passages::sentences(line) {
            self.append(line, piece.range, first.take().unwrap_or(piece.seam));
        }
    }

    fn append(&mut self, line: &str, range: Range<usize>, seam: Seam) {
        let start = self.text.len();
        self.text.push_str(&line[range]);
        let range = start..self.text.len();
        self.draft.pieces.push(Piece { range, seam });
        self.draft.origins.push(self.origin.clone());
    }

    /// Begins a sheet or a slide, which shares neither a passage nor a heading with the last.
    pub fn section(&mut self) {
        self.write_asides();
        self.close_clauses();
    }

    /// What follows stands under none of the clauses and headings so far.
    pub fn close_clauses(&mut self) {
        self.wall();
        let next = self.draft.pieces.len();
        self.draft.openings.push((next..next, Look::default()));
    }

    fn wall(&mut self) {
        self.end_block();
        self.pending = Some(Seam::Wall);
    }

    /// Adds the pages of a file inside this one as they are, under its name.
    pub fn attach(&mut self, name: &str, inner: Extracted) {
        self.wall();
        let (name, first) = (clean::line(name), self.draft.pieces.len());
        let own =
            Entry { kind: EntryKind::Section, number: String::new(), heading: name.clone(), level: 0, passage: first };
        let below =
            |entry: Entry| Entry { level: entry.level.saturating_add(1), passage: first + entry.passage, ..entry };
        self.draft.attached.extend([own].into_iter().chain(inner.outline.into_iter().map(below)));
        for page in inner.pages.into_iter().filter(|page| !page.text.is_empty()) {
            self.gap = true;
            self.begin_line(Seam::Wall);
            let start = self.text.len();
            self.text.push_str(&page.text);
            for passage in page.passages {
                let number = page.number.map(|number| format!("page {number}"));
                let place: Vec<_> = [Some(name.clone()), number, passage.place].into_iter().flatten().collect();
                let range = start + passage.range.start..start + passage.range.end;
                let role = Role::Attached(Rc::new(Passage { place: Some(place.join(", ")), ..passage }));
                self.draft.pieces.push(Piece { range, seam: Seam::Wall });
                self.draft.origins.push(Origin { role, ..Origin::default() });
            }
        }
        self.wall();
    }

    /// For readers in whose format a small file can stand for much text.
    pub fn check_size(&self) -> Result<(), Error> {
        if self.earlier_bytes + self.text.len() > MAX_TEXT_BYTES {
            return Err(Error::TooLarge(Limit::Text));
        }
        Ok(())
    }

    fn write_asides(&mut self) {
        let mut asides = mem::take(&mut self.asides);
        asides.sort_by_key(|(kind, _)| *kind);
        // Each comment is a passage of its own, so that none is quoted under the name of another's author.
        for same in asides.chunk_by(|(one, _), (other, _)| one == other && *one != Aside::Comment) {
            self.origin.role = if same[0].0 == Aside::Margin { Role::Margin } else { Role::Aside };
            self.wall();
            let pieces = self.draft.pieces.len();
            same.iter().for_each(|(_, text)| self.paragraph(text));
            if same[0].0 == Aside::Repeated {
                self.draft.pieces.truncate(pieces);
                self.draft.origins.truncate(pieces);
            }
        }
        self.origin.role = Role::Body;
    }

    /// Makes a page of what was written since the last one.
    pub fn end_page(&mut self, number: Option<u32>) {
        self.write_asides();
        self.end_block();
        self.pending = Some(Seam::Paragraph);
        self.earlier_bytes += self.text.len();
        let page = Page { number, text: mem::take(&mut self.text), passages: Vec::new() };
        self.draft.pages.push((page, self.draft.pieces.len()));
    }

    /// The pages and their outline. Any text after the last page is one more, without a number.
    pub fn finish(mut self) -> (Vec<Page>, Vec<Entry>) {
        if !self.text.is_empty() || !self.asides.is_empty() {
            self.end_page(None);
        }
        self.draft.finish()
    }
}

/// Clean cells, without the empty ones at the end.
fn tidy<S: AsRef<str>>(cells: &[S]) -> Vec<String> {
    let mut cells: Vec<_> = cells.iter().map(|cell| clean::line(cell.as_ref())).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}
