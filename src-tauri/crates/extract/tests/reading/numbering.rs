//! The numbers that Word, LibreOffice and browsers put before clauses.

use crate::files::{open_document_with, run, word};
use crate::text;

fn level(index: u8, format: &str, label: &str, more: &str) -> String {
    format!(
        r#"<w:lvl w:ilvl="{index}"><w:start w:val="1"/><w:numFmt w:val="{format}"/>{more}<w:lvlText w:val="{label}"/></w:lvl>"#
    )
}

/// One definition with these levels. Lists 1 and 2 share it, and list 3 starts it again.
fn numbering(levels: &str) -> String {
    let list = |id, more| format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="0"/>{more}</w:num>"#);
    let again = r#"<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>"#;
    format!(
        r#"<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>{}{}{}"#,
        list(1, ""),
        list(2, ""),
        list(3, again)
    )
}

fn usual() -> String {
    numbering(
        &[level(0, "decimal", "%1.", ""), level(1, "decimal", "%1.%2", ""), level(2, "lowerLetter", "(%3)", "")]
            .concat(),
    )
}

fn clause(list: u8, level: u8, text: &str) -> String {
    format!(
        r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr></w:pPr>{}</w:p>"#,
        run(text)
    )
}

fn lines(name: &str, file: impl AsRef<[u8]>) -> Vec<String> {
    text(name, file).lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

#[test]
fn lists_that_share_a_definition_count_on_unless_one_starts_again() {
    let body = [
        (1, 0, "Rent"),
        (1, 1, "Due"),
        (2, 1, "Late"),
        (2, 2, "Fee"),
        (2, 0, "Term"),
        (1, 1, "End"),
        (3, 0, "Plan"),
        (3, 0, "Keys"),
    ];
    let body = body.map(|(list, level, text)| clause(list, level, text)).concat();
    assert_eq!(
        lines("a.docx", word(&body, &[("numbering", &usual())])),
        ["1. Rent", "1.1 Due", "1.2 Late", "(a) Fee", "2. Term", "2.1 End", "1. Plan", "2. Keys"]
    );
}

#[test]
fn a_deleted_clause_takes_no_number() {
    let deleted = r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr><w:rPr><w:del/></w:rPr></w:pPr><w:del><w:r><w:delText>Gone</w:delText></w:r></w:del></w:p>"#;
    let body = clause(1, 0, "Rent") + deleted + &clause(1, 0, "Term");
    assert_eq!(lines("a.docx", word(&body, &[("numbering", &usual())])), ["1. Rent", "2. Term"]);
}

#[test]
fn a_style_gives_its_level_and_passes_it_on() {
    let levels = level(0, "upperRoman", "Article %1", r#"<w:pStyle w:val="One"/>"#)
        + &level(1, "decimalZero", "%1.%2", r#"<w:pStyle w:val="Two"/><w:isLgl/>"#);
    let style = |id, rest| format!(r#"<w:style w:type="paragraph" w:styleId="{id}">{rest}</w:style>"#);
    let numbered = r#"<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>"#;
    let styles = style("One", numbered) + &style("Two", numbered) + &style("Wide", r#"<w:basedOn w:val="Two"/>"#);
    let body = [("One", "Rent"), ("Two", "Due"), ("One", "Term"), ("Wide", "End")]
        .map(|(style, text)| format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{}</w:p>"#, run(text)));
    assert_eq!(
        lines("a.docx", word(&body.concat(), &[("numbering", &numbering(&levels)), ("styles", &styles)])),
        ["Article I Rent", "1.01 Due", "Article II Term", "2.01 End"]
    );
}

#[test]
fn each_format_of_number_is_written_as_word_writes_it() {
    for (format, start, shown) in [
        ("lowerLetter", 28, "bb"),
        ("upperRoman", 49, "XLIX"),
        ("ordinal", 22, "22nd"),
        ("cardinalText", 21, "Twenty-one"),
        ("ordinalText", 12, "Twelfth"),
        ("chineseCounting", 21, "二十一"),
        ("decimalEnclosedCircle", 3, "③"),
        ("russianLower", 3, "в"),
    ] {
        let level = level(0, format, "%1)", "").replace(r#"start w:val="1""#, &format!(r#"start w:val="{start}""#));
        let file = word(&clause(1, 0, "Rent"), &[("numbering", &numbering(&level))]);
        assert_eq!(text("a.docx", file), format!("{shown}) Rent"));
    }
}

#[test]
fn opendocument_lists_nest_and_continue() {
    let style = r#"<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/><text:list-level-style-number text:level="2" style:num-format="1" text:display-levels="2"/></text:list-style>"#;
    let item = |text: &str, more: &str| format!("<text:list-item><text:p>{text}</text:p>{more}</text:list-item>");
    let list = |attributes: &str, items: String| format!("<text:list {attributes}>{items}</text:list>");
    let body = [
        list(r#"text:style-name="L""#, item("Rent", &list("", item("Due", "") + &item("Late", "")))),
        "<text:p>Note</text:p>".to_owned(),
        list(r#"text:style-name="L" text:continue-numbering="true""#, item("Term", "")),
        list(r#"text:style-name="L""#, item("Plan", "")),
    ];
    assert_eq!(
        lines("a.odt", open_document_with("text", style, &body.concat())),
        ["1. Rent", "1.1 Due", "1.2 Late", "Note", "2. Term", "1. Plan"]
    );
}

#[test]
fn rich_text_is_counted_from_its_lists_and_not_from_the_numbers_last_saved() {
    let lists = r"{\*\listtable{\list{\listlevel\levelnfc0\levelstartat1{\leveltext\'02\'00.;}{\levelnumbers\'01;}}\listid7}}{\*\listoverridetable{\listoverride\listid7\ls1}}";
    let body = r"\pard\ls1{\listtext 1.\tab}Rent\par{\listtext 2.\tab}{\deleted Gone\par}{\listtext 3.\tab}Term\par";
    assert_eq!(lines("a.rtf", format!(r"{{\rtf1{lists}{body}}}")), ["1. Rent", "2. Term"]);
}

#[test]
fn lists_in_a_web_page_have_the_numbers_that_a_browser_shows() {
    let page = r#"<style>.roman{list-style-type:lower-roman}</style>
        <ol start=4><li>Rent<ol type=a><li>Due<li value=5>Late<ol class=roman><li>Fee</ol></ol><li>Term</ol>
        <ol reversed><li>Two<li>One</ol>"#;
    assert_eq!(lines("a.html", page), ["4. Rent", "a. Due", "e. Late", "i. Fee", "5. Term", "2. Two", "1. One"]);
}
