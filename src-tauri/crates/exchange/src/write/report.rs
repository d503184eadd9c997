//! Tables of text as CSV, as a workbook or as a Word document. No cell becomes a formula, a number or a link.

use std::io;
use std::sync::LazyLock;

use docx_rs::{Paragraph, Shading, TableCell, TableRow, WidthType};
use regex::Regex;
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, XlsxError};

use super::docx::{Writer, directed, run};
use super::docx_styles::{LINE, SHADE, TEXT_WIDTH};
use super::one_line;

/// Excel holds no more characters in a cell.
const LONGEST_CELL: usize = 32_767;
/// Nor a higher row.
const MOST_LINES: usize = 27;
const LINE_POINTS: u16 = 15;

/// What a report is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ReportFormat {
    Csv,
    Xlsx,
    Docx,
}

/// Some tables under a title.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Plain text.
    pub title: String,
    /// CSV holds the first alone. In a workbook each is a sheet, whose heading must be a name that Excel takes.
    pub tables: Vec<Table>,
}

/// Rows of text.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Plain text.
    pub heading: String,
    /// Each with its width in characters.
    pub columns: Vec<(String, u16)>,
    /// A cell for each column.
    pub rows: Vec<Vec<String>>,
}

impl Report {
    /// The bytes of a file.
    pub fn to_bytes(&self, format: ReportFormat) -> io::Result<Vec<u8>> {
        match format {
            ReportFormat::Csv => self.tables.first().map_or(Ok(Vec::new()), csv),
            ReportFormat::Xlsx => self.workbook().map_err(io::Error::other),
            ReportFormat::Docx => self.document(),
        }
    }

    /// All its words, in pieces.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().flat_map(Table::lines).flatten()
    }

    fn workbook(&self) -> Result<Vec<u8>, XlsxError> {
        let body = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
        let body = body.set_border(FormatBorder::Thin).set_border_color(LINE);
        let (head, mut workbook) = (body.clone().set_bold().set_background_color(SHADE), Workbook::new());
        for table in &self.tables {
            let sheet = workbook.add_worksheet().set_name(&table.heading)?;
            sheet.set_freeze_panes(1, 1)?.set_repeat_rows(0, 0)?.set_repeat_columns(0, 0)?.set_landscape();
            sheet.set_print_scale(60);
            sheet.autofilter(0, 0, table.rows.len() as u32, table.columns.len().saturating_sub(1) as u16)?;
            for (column, (_, width)) in (0..).zip(&table.columns) {
                sheet.set_column_width(column, *width)?;
            }
            for (row, cells) in (0..).zip(table.lines()) {
                // LibreOffice does not fit a row to its text by itself.
                let lines = |(text, (_, width)): (&&str, &(String, u16))| {
                    text.lines().map(|line| line.len() / usize::from(*width).max(1) + 1).sum::<usize>()
                };
                let most = cells.iter().zip(&table.columns).map(lines).max().unwrap_or(1);
                sheet.set_row_height(row, most.clamp(1, MOST_LINES) as u16 * LINE_POINTS)?;
                for (column, text) in (0..).zip(cells) {
                    let text = match text.char_indices().nth(LONGEST_CELL - 1) {
                        Some((end, _)) => format!("{}…", &text[..end]),
                        None => text.into(),
                    };
                    sheet.write_string_with_format(row, column, text, if row == 0 { &head } else { &body })?;
                }
            }
        }
        workbook.save_to_buffer()
    }

    fn document(&self) -> io::Result<Vec<u8>> {
        let mut writer = Writer::titled(&self.title);
        for table in &self.tables {
            writer.plain("Heading2", &one_line(&table.heading));
            let all = table.columns.iter().map(|(_, width)| usize::from(*width)).sum::<usize>();
            let widths = Vec::from_iter(table.columns.iter().map(|(_, width)| TEXT_WIDTH * usize::from(*width) / all));
            let row = |(at, cells): (usize, Vec<&str>)| {
                let cell = |(text, width): (&str, &usize)| {
                    let line = |line: &str| {
                        let words = if at == 0 { run(line).bold() } else { run(line) };
                        directed(Paragraph::new().style("TableText").keep_next(at == 0).add_run(words))
                    };
                    let cell = TableCell::new().width(*width, WidthType::Dxa);
                    let cell = text.split("\n\n").map(line).fold(cell, TableCell::add_paragraph);
                    if at == 0 { cell.shading(Shading::new().fill(SHADE)) } else { cell }
                };
                TableRow::new(cells.into_iter().zip(&widths).map(cell).collect()).cant_split()
            };
            writer.table(table.lines().enumerate().map(row).collect(), widths.clone());
        }
        writer.finish()
    }
}

impl Table {
    /// The header, and then the rows.
    fn lines(&self) -> impl Iterator<Item = Vec<&str>> {
        let header = self.columns.iter().map(|(name, _)| name.as_str()).collect();
        [header].into_iter().chain(self.rows.iter().map(|row| row.iter().map(String::as_str).collect()))
    }
}

/// With the mark by which Excel knows UTF-8. A spreadsheet that expects semicolons starts a cell after each, so no sign of a
/// formula may follow one either.
fn csv(table: &Table) -> io::Result<Vec<u8>> {
    static FORMULA: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(^|;[ "]*)([-=+@＝＋－＠])"#).expect("a fixed pattern"));
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::from("\u{feff}"));
    for cells in table.lines() {
        writer
            .write_record(cells.into_iter().map(|text| FORMULA.replace_all(&one_line(text), "$1'$2").into_owned()))?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}
