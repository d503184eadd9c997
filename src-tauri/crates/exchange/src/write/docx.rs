//! Writes a Word document, with Markdown as Word's own headings, lists and tables.

use std::collections::VecDeque;
use std::io::{self, Cursor};
use std::mem::take;

use docx_rs::{
    AbstractNumbering, AlignmentType, BreakType, Docx, Footnote, Hyperlink, HyperlinkType, IndentLevel, Level, LevelJc,
    LevelText, NumberFormat, Numbering, NumberingId, Paragraph, Run, Shading, SpecialIndentType, Start, Table,
    TableBorder, TableBorderPosition, TableCell, TableCellMargins, TableRow, WidthType,
};
use pulldown_cmark::{Alignment, Event, Tag, TagEnd};

use super::docx_styles::{self, INDENT, LINE, SHADE, TEXT_WIDTH};
use super::{heading, inert_events, one_line, source_name};
use crate::{Conversation, Message};

/// Word's lists have nine levels.
const MAX_LEVEL: usize = 8;
/// Stands in a text for the number of a footnote. Unicode keeps it for such use inside a program.
pub(super) const FOOTNOTE: char = '\u{fdd0}';

pub(super) fn render(conversation: &Conversation) -> io::Result<Vec<u8>> {
    let mut writer = Writer::titled(&conversation.title);
    conversation.current_branch().into_iter().for_each(|message| writer.message(message));
    writer.finish()
}

pub(super) fn now() -> String {
    jiff::Timestamp::now().strftime("%FT%TZ").to_string()
}

#[derive(Default)]
pub(super) struct Writer {
    document: Docx,
    /// One for each [`FOOTNOTE`] that is still to come.
    pub footnotes: VecDeque<String>,
    /// The paragraph that is being written.
    line: Paragraph,
    /// The address that the text leads to.
    link: Option<String>,
    bold: usize,
    italic: usize,
    struck: usize,
    quotes: usize,
    /// The numbering of each open list.
    lists: Vec<usize>,
    last_numbering: usize,
    /// Whether the next paragraph is the first of an item, and so gets its bullet or number.
    starts_item: bool,
    code: Option<String>,
    alignments: Vec<Alignment>,
    cells: Vec<TableCell>,
    rows: Vec<TableRow>,
}

impl Writer {
    pub(super) fn titled(title: &str) -> Self {
        let document = docx_styles::document().created_at(&now()).updated_at(&now());
        // The library keeps the first numbering for itself.
        let mut writer = Self { document, last_numbering: 1, ..Self::default() };
        writer.plain("Title", &one_line(title));
        writer
    }

    pub(super) fn finish(self) -> io::Result<Vec<u8>> {
        let (mut parts, mut bytes) = (self.document.build(), Cursor::new(Vec::new()));
        // The library cannot write the number at the head of a footnote.
        let placeholder = format!(r#"<w:t xml:space="preserve">{FOOTNOTE}</w:t>"#);
        parts.footnotes = String::from_utf8_lossy(&parts.footnotes).replace(&placeholder, "<w:footnoteRef/>").into();
        parts.pack(&mut bytes).map_err(io::Error::other)?;
        Ok(bytes.into_inner())
    }

    pub(super) fn markdown(&mut self, text: &str) {
        inert_events(text).for_each(|event| self.event(event));
    }

    /// A paragraph for each of a plain text's.
    pub(super) fn paragraphs(&mut self, style: &str, text: &str) {
        for part in text.replace("\r\n", "\n").split("\n\n").filter(|part| !part.trim().is_empty()) {
            self.text(part);
            self.end_paragraph(style);
        }
    }

    fn text(&mut self, text: &str) {
        let mut pieces = text.split(FOOTNOTE).peekable();
        while let Some(piece) = pieces.next() {
            let note = pieces.peek().and_then(|_| self.footnotes.pop_front());
            // Only a space between two numbers stays.
            self.words(run(if note.is_some() && piece != " " { piece.trim_end_matches(' ') } else { piece }));
            if let Some(note) = note {
                let number = Run::new().style("FootnoteReference").add_text(FOOTNOTE);
                let content = Paragraph::new().style("FootnoteText").add_run(number).add_run(run(&format!(" {note}")));
                self.words(Run::new().add_footnote_reference(Footnote::new().add_content(directed(content))));
            }
        }
    }

    fn message(&mut self, message: &Message) {
        self.plain("Heading1", &heading(message));
        if message.is_markdown {
            self.markdown(&message.text);
        } else {
            self.paragraphs("BodyText", &message.text);
        }
        message.notices.iter().for_each(|notice| self.plain("Notice", notice));
        if !message.citations.is_empty() {
            self.add(Paragraph::new().style("Source").keep_next(true).add_run(run("Sources").bold()));
        }
        for citation in &message.citations {
            let mut source =
                Paragraph::new().add_run(run(&format!("[{}]\t{}", citation.number, source_name(citation))));
            if !citation.quote.trim().is_empty() {
                source = source.add_run(run(": ")).add_run(run(&format!("“{}”", one_line(&citation.quote))).italic());
            }
            self.add(source.style("Source"));
        }
    }

    pub(super) fn plain(&mut self, style: &str, text: &str) {
        self.add(Paragraph::new().style(style).add_run(run(text)));
    }

    pub(super) fn add(&mut self, paragraph: Paragraph) {
        self.change(|document| document.add_paragraph(directed(paragraph)));
    }

    fn change(&mut self, change: impl FnOnce(Docx) -> Docx) {
        self.document = change(take(&mut self.document));
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) => match &mut self.code {
                Some(code) => code.push_str(&text),
                None => self.text(&text),
            },
            Event::Code(code) => self.words(run(&code).style("InlineCode")),
            Event::SoftBreak => self.words(run(" ")),
            Event::HardBreak => self.words(run("\n")),
            Event::Rule => {
                self.end_text();
                self.end_paragraph("Rule");
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong => self.bold += 1,
            Tag::Emphasis => self.italic += 1,
            Tag::Strikethrough => self.struck += 1,
            Tag::Link { dest_url, .. } => self.link = Some(dest_url.replace(' ', "%20").replace(is_forbidden, "")),
            block => {
                // The text of an item in a tight list has no paragraph around it, and ends where a block begins.
                self.end_text();
                match block {
                    Tag::BlockQuote(_) => self.quotes += 1,
                    Tag::CodeBlock(_) => self.code = Some(String::new()),
                    Tag::List(start) => self.start_list(start),
                    Tag::Item => self.starts_item = true,
                    Tag::Table(alignments) => self.alignments = alignments,
                    Tag::TableHead => self.bold += 1,
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.bold -= 1,
            TagEnd::Emphasis => self.italic -= 1,
            TagEnd::Strikethrough => self.struck -= 1,
            TagEnd::Link => self.link = None,
            TagEnd::Paragraph => self.end_text(),
            TagEnd::Item if self.starts_item => self.end_paragraph("ListParagraph"),
            TagEnd::Item => self.end_text(),
            TagEnd::Heading(level) => self.end_paragraph(&format!("Heading{}", level as usize + 1)),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => _ = self.lists.pop(),
            TagEnd::CodeBlock => {
                let code = self.code.take().unwrap_or_default();
                self.words(run(code.trim_end()));
                self.end_paragraph("Code");
            }
            TagEnd::TableCell => self.end_cell(),
            TagEnd::TableHead | TagEnd::TableRow => {
                self.bold = 0;
                self.rows.push(TableRow::new(take(&mut self.cells)).cant_split());
            }
            TagEnd::Table => self.end_table(),
            _ => {}
        }
    }

    fn words(&mut self, run: Run) {
        let run = if self.bold > 0 { run.bold() } else { run };
        let run = if self.italic > 0 { run.italic() } else { run };
        let run = if self.struck > 0 { run.strike() } else { run };
        let line = take(&mut self.line);
        self.line = match &self.link {
            Some(url) => {
                line.add_hyperlink(Hyperlink::new(url, HyperlinkType::External).add_run(run.style("Hyperlink")))
            }
            None => line.add_run(run),
        };
    }

    fn end_text(&mut self) {
        if !self.line.children.is_empty() {
            self.end_paragraph(match (self.quotes, self.lists.len()) {
                (0, 0) => "BodyText",
                (0, _) => "ListParagraph",
                _ => "Quote",
            });
        }
    }

    fn end_paragraph(&mut self, style: &str) {
        let paragraph = take(&mut self.line).style(style);
        let paragraph = match self.lists.last() {
            Some(&list) if take(&mut self.starts_item) => {
                paragraph.numbering(NumberingId::new(list), IndentLevel::new((self.lists.len() - 1).min(MAX_LEVEL)))
            }
            _ if self.indent() > 0 => paragraph.indent(Some(self.indent()), None, None, None),
            _ => paragraph,
        };
        self.add(paragraph);
    }

    fn indent(&self) -> i32 {
        INDENT * (self.lists.len() + self.quotes).min(MAX_LEVEL + 1) as i32
    }

    /// Each list has a numbering of its own, or Word would count on from the list before.
    fn start_list(&mut self, start: Option<u64>) {
        self.last_numbering += 1;
        let (id, depth) = (self.last_numbering, self.lists.len().min(MAX_LEVEL));
        self.lists.push(id);
        let level = |depth: usize| {
            let (format, label) = match start {
                Some(_) => ("decimal", format!("%{}.", depth + 1)),
                None => ("bullet", ["•", "◦"][depth % 2].to_owned()),
            };
            let first = Start::new(start.unwrap_or(1) as usize);
            let level =
                Level::new(depth, first, NumberFormat::new(format), LevelText::new(label), LevelJc::new("left"));
            level.indent(Some(self.indent()), Some(SpecialIndentType::Hanging(INDENT - 60)), None, None)
        };
        let numbering = (0..=depth).map(level).fold(AbstractNumbering::new(id), AbstractNumbering::add_level);
        self.change(|document| document.add_abstract_numbering(numbering).add_numbering(Numbering::new(id, id)));
    }

    fn end_cell(&mut self) {
        let paragraph = directed(take(&mut self.line).style("TableText"));
        let paragraph = match self.alignments.get(self.cells.len()) {
            Some(Alignment::Center) => paragraph.align(AlignmentType::Center),
            Some(Alignment::Right) => paragraph.align(AlignmentType::Right),
            _ => paragraph,
        };
        let cell = TableCell::new().add_paragraph(paragraph);
        self.cells.push(if self.rows.is_empty() { cell.shading(Shading::new().fill(SHADE)) } else { cell });
    }

    fn end_table(&mut self) {
        let (columns, rows) = (self.alignments.len().max(1), take(&mut self.rows));
        self.table(rows, vec![(TEXT_WIDTH - self.indent() as usize) / columns; columns]);
    }

    pub(super) fn table(&mut self, rows: Vec<TableRow>, widths: Vec<usize>) {
        use TableBorderPosition::{Bottom, InsideH, InsideV, Left, Right, Top};
        let table = Table::new(rows)
            .width(widths.iter().sum(), WidthType::Dxa)
            .set_grid(widths)
            .indent(self.indent())
            .margins(TableCellMargins::new().margin(0, 100, 0, 100));
        let borders = [Top, Left, Bottom, Right, InsideH, InsideV].map(|side| TableBorder::new(side).color(LINE));
        self.change(|document| document.add_table(borders.into_iter().fold(table, Table::set_border)));
        // Word joins two tables that touch.
        self.add(Paragraph::new().size(8));
    }
}

/// What XML cannot hold, or shows as nothing. One such character makes Word refuse the file.
pub(super) fn is_forbidden(c: char) -> bool {
    c.is_control() || matches!(c, FOOTNOTE | '\u{fffe}' | '\u{ffff}')
}

pub(super) fn run(text: &str) -> Run {
    let breaks_line = ['\n', '\r', '\u{b}', '\u{c}'];
    let mut run = Run::new();
    for (index, line) in text.replace("\r\n", "\n").split(breaks_line).enumerate() {
        if index > 0 {
            run = run.add_break(BreakType::TextWrapping);
        }
        for (index, words) in line.split('\t').enumerate() {
            if index > 0 {
                run = run.add_tab();
            }
            run = run.add_text(words.replace(is_forbidden, ""));
        }
    }
    run
}

/// Word does not tell a paragraph's direction from its first letter, as a browser does.
pub(super) fn directed(mut paragraph: Paragraph) -> Paragraph {
    let first_letter = paragraph.raw_text().chars().find(|c| c.is_alphabetic());
    if matches!(first_letter, Some('\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}')) {
        paragraph.property = paragraph.property.bidi(true);
    }
    paragraph
}
