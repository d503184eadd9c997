//! The page and the named styles of a Word document, through which its reader can change the look.

use docx_rs::{
    AlignmentType, Docx, Footer, LineSpacing, PageMargin, PageNum, Paragraph, ParagraphBorder, ParagraphBorderPosition,
    ParagraphBorders, RunFonts, Shading, SpecialIndentType, Style, StyleType, VertAlignType,
};

/// The width of A4 between the margins, in twentieths of a point like every length here.
pub(super) const TEXT_WIDTH: usize = 11906 - 2 * MARGIN as usize;
pub(super) const INDENT: i32 = 400;
pub(super) const SHADE: &str = "F3F5F7";
pub(super) const LINE: &str = "C8D0D8";
const MARGIN: i32 = 1300;
const ACCENT: &str = "1F4E79";
const MUTED: &str = "59636E";

/// An empty document with every style.
pub(super) fn document() -> Docx {
    let (top, left, bottom, right) = (MARGIN, MARGIN, MARGIN, MARGIN);
    let page_number = Paragraph::new().align(AlignmentType::Center).add_page_num(PageNum::new());
    let document = Docx::new()
        .page_margin(PageMargin { top, left, bottom, right, header: 600, footer: 600, gutter: 0 })
        .default_fonts(font("Calibri"))
        .default_size(22)
        .footer(Footer::new().add_paragraph(page_number));
    let mut code = paragraph("Code", "Code", 60, 140).fonts(font("Consolas")).size(19);
    code.paragraph_property = code.paragraph_property.shading(Shading::new().fill(SHADE));
    let hanging = Some(SpecialIndentType::Hanging(INDENT));
    let styles = [
        paragraph("Title", "Title", 0, 200).size(40).bold(),
        bordered(heading(1).color(ACCENT), ParagraphBorderPosition::Bottom),
        paragraph("BodyText", "Body Text", 0, 120),
        paragraph("ListParagraph", "List Paragraph", 0, 60),
        paragraph("TableText", "Table Text", 40, 40).size(20),
        bordered(paragraph("Quote", "Quote", 0, 120).color(MUTED), ParagraphBorderPosition::Left),
        bordered(paragraph("Rule", "Rule", 0, 120).size(8), ParagraphBorderPosition::Bottom),
        paragraph("Notice", "Notice", 0, 120).italic().color("7A4B00"),
        paragraph("Source", "Source", 0, 60).size(19).indent(Some(INDENT), hanging, None, None),
        paragraph("FootnoteText", "footnote text", 0, 40).size(18),
        raised(Style::new("FootnoteReference", StyleType::Character).name("footnote reference")),
        code,
        Style::new("InlineCode", StyleType::Character).name("Inline Code").fonts(font("Consolas")).size(20),
        Style::new("Hyperlink", StyleType::Character).name("Hyperlink").color("0B5CAD").underline("single"),
    ];
    styles.into_iter().chain((2..=7).map(heading)).fold(document, Docx::add_style)
}

fn raised(mut style: Style) -> Style {
    style.run_property = style.run_property.vert_align(VertAlignType::SuperScript);
    style
}

fn font(name: &str) -> RunFonts {
    RunFonts::new().ascii(name).hi_ansi(name).cs(name)
}

fn paragraph(id: &str, name: &str, before: u32, after: u32) -> Style {
    Style::new(id, StyleType::Paragraph).name(name).line_spacing(LineSpacing::new().before(before).after(after))
}

/// The first level is the speaker's, and an answer's headings follow below it.
fn heading(level: usize) -> Style {
    let (before, size) = match level {
        1 => (360, 22),
        2 => (200, 28),
        3 => (200, 25),
        _ => (160, 22),
    };
    let style = paragraph(&format!("Heading{level}"), &format!("heading {level}"), before, 100);
    let mut style = style.size(size).bold().outline_lvl(level - 1);
    style.paragraph_property = style.paragraph_property.keep_next(true);
    style
}

fn bordered(mut style: Style, side: ParagraphBorderPosition) -> Style {
    let border = ParagraphBorder::new(side).size(6).space(3).color(LINE);
    style.paragraph_property = style.paragraph_property.set_borders(ParagraphBorders::with_empty().set(border));
    style
}
