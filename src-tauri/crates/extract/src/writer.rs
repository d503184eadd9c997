//! Where every reader puts its headings, paragraphs and rows, and out of which come pages of clean
//! text with their passages.

use std::mem;
use std::ops::Range;

use crate::limits::MAX_TEXT_BYTES;
use crate::origin::{CELL_SEPARATOR, Origin, context, place};
use crate::passages::{self, LARGEST, Piece, Seam};
use crate::{Error, Extracted, Limit, Page, Passage, clean};

const LONGEST_PLACE: usize = 120;

/// What a reader knows of a paragraph beyond its words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    /// Its level as a heading, from 1, by its style or its type.
    pub heading: Option<u8>,
    /// The number or bullet that its program draws before it, such as `3.2`, `(b)` or `Article IV`, and the level in
    /// its list, from 0. It is no part of the text.
    pub label: Option<(String, u8)>,
    /// The bold or underlined words with which it opens, which may be a clause's heading.
    pub lead: String,
    /// Whether it is an entry of a table of contents.
    pub is_contents: bool,
}

/// Collects a document's text in reading order.
#[derive(Default)]
pub(crate) struct Writer {
    pages: Vec<Page>,
    text: String,
    passages: Vec<Passage>,
    /// The end of the text, which is in no passage yet.
    pieces: Vec<Piece>,
    origins: Vec<Origin>,
    origin: Origin,
    /// The seam that the last thing written asks for after itself.
    pending: Option<Seam>,
    /// Whether the next line follows a blank one.
    gap: bool,
    asides: Vec<String>,
}

impl Writer {
    /// A heading, which is also the place of what follows it.
    pub fn heading(&mut self, text: &str) {
        let text = clean::line(text);
        if text.is_empty() {
            return;
        }
        self.end_table();
        self.origin.heading = Some(text[..text.floor_char_boundary(LONGEST_PLACE)].into());
        self.gap = true;
        self.write(&text, Seam::Section);
        self.gap = true;
        self.pending = Some(Seam::Glued);
    }

    /// A paragraph of which more is known than its words. Like [`Self::lines`], it leaves no blank line.
    pub fn styled(&mut self, text: &str, look: &Look) {
        let text = look.label.as_ref().map_or(text.to_owned(), |(label, _)| format!("{label} {text}"));
        if look.heading.is_some() { self.heading(&text) } else { self.lines(&text) }
    }

    /// A running header or footer, or a watermark. It goes to the end of the page, apart from the body.
    pub fn margin(&mut self, text: &str) {
        self.asides.push(text.to_owned());
    }

    /// A footnote or an endnote with its mark, as in `[2] Net of tax.` It goes below the body.
    pub fn note(&mut self, text: &str) {
        self.asides.push(text.to_owned());
    }

    /// A comment or a sticky note, with the words that it is about. Those and its author may be empty.
    pub fn comment(&mut self, author: &str, about: &str, text: &str) {
        let by = if author.is_empty() { String::new() } else { format!(" by {author}") };
        let on = if about.is_empty() { String::new() } else { format!(" on “{about}”") };
        self.asides.push(format!("[Comment{by}{on}] {text}"));
    }

    /// Who sent a message, and when, in RFC 3339. Either may be empty.
    pub fn sent(&mut self, _sender: &str, _time: &str) {}

    /// Some of the text so far, which tells its language.
    pub fn sample(&self) -> String {
        self.text[..self.text.floor_char_boundary(2000)].to_owned()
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
            self.write(&clean::line(line), Seam::Line);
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
        self.pieces.push(Piece { range, seam });
        self.origins.push(self.origin.clone());
    }

    /// Begins a sheet or a slide, which shares neither a passage nor a heading with the last.
    pub fn section(&mut self) {
        self.cut_passages();
        self.origin.heading = None;
    }

    /// Adds the pages of an attachment as they are, under its name.
    pub fn attach(&mut self, name: &str, inner: Extracted) {
        self.section();
        let name = clean::line(name);
        for page in inner.pages.into_iter().filter(|page| !page.text.is_empty()) {
            self.gap = true;
            self.begin_line(Seam::Wall);
            let start = self.text.len();
            self.text.push_str(&page.text);
            for passage in page.passages {
                let number = page.number.map(|number| format!("page {number}"));
                let place: Vec<_> = [Some(name.clone()), number, passage.place].into_iter().flatten().collect();
                self.passages.push(Passage {
                    range: start + passage.range.start..start + passage.range.end,
                    place: Some(place.join(", ")),
                    context: passage.context,
                });
            }
        }
        self.end_block();
    }

    /// For readers in whose format a small file can stand for much text.
    pub fn check_size(&self) -> Result<(), Error> {
        if self.text.len() > MAX_TEXT_BYTES {
            return Err(Error::TooLarge(Limit::Text));
        }
        Ok(())
    }

    fn cut_passages(&mut self) {
        self.end_block();
        let (pieces, origins) = (mem::take(&mut self.pieces), mem::take(&mut self.origins));
        for group in passages::group(&self.text, &pieces) {
            let range = pieces[group.start].range.start..pieces[group.end - 1].range.end;
            let origins = &origins[group];
            self.passages.extend(trimmed(&self.text, range).map(|range| Passage {
                range,
                place: place(origins),
                context: context(origins),
            }));
        }
    }

    /// Makes a page of what was written since the last one.
    pub fn end_page(&mut self, number: Option<u32>) {
        mem::take(&mut self.asides).iter().for_each(|text| self.paragraph(text));
        self.cut_passages();
        self.pages.push(Page { number, text: mem::take(&mut self.text), passages: mem::take(&mut self.passages) });
    }

    /// The pages, with any text after the last one as a page without a number.
    pub fn finish(mut self) -> Vec<Page> {
        if !self.text.is_empty() || !self.asides.is_empty() {
            self.end_page(None);
        }
        self.pages
    }
}

/// Clean cells, without the empty ones at the end.
fn tidy<S: AsRef<str>>(cells: &[S]) -> Vec<String> {
    let mut cells: Vec<_> = cells.iter().map(|cell| clean::line(cell.as_ref())).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let slice = text[range.clone()].trim_end();
    let end = range.start + slice.len();
    Some(end - slice.trim_start().len()..end).filter(|range| !range.is_empty())
}
