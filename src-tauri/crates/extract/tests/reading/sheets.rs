//! Spreadsheets and delimited text.

use carrel_extract::Error;

use crate::files::{compound, open_document, xlsx};
use crate::{lines, numbers, passage_with, passages, read, refusal, table, text};

const CSV: &str = "Site,Tenant,Rent\nQuay,\"Moreau, J\",900\nMill,\"The \"\"Old\"\" Co\",750\n";
const CSV_AS_READ: &str = "Site | Tenant | Rent\nQuay | Moreau, J | 900\nMill | The \"Old\" Co | 750";
const SHEET_AS_READ: &str = "Rents\n\nSite | Due | Rise\nQuay | 2024-03-01 | 12.5%";

#[test]
fn separators_line_ends_padding_and_empty_rows_change_nothing() {
    let separated = |separator: &str| CSV.replace(", ", "\0").replace(',', separator).replace('\0', ", ");
    for variant in [
        CSV.to_owned(),
        separated(";"),
        separated("\t"),
        separated("|"),
        separated(", "),
        format!("sep=;\n{}", separated(";")),
        format!("\u{feff}{}", CSV.replace('\n', "\r\n")),
        CSV.replace('\n', "\n,,\n\n"),
        CSV.replace('\n', ",,\n"),
        CSV.lines().map(|line| format!(",{line}\n")).collect(),
    ] {
        assert_eq!(text("rents.CSV", &variant), CSV_AS_READ, "{variant:?}");
    }
}

#[test]
fn commas_that_separate_nothing_stay_in_their_values() {
    assert_eq!(text("rents.csv", "Site;Rent\nQuay;900,50\nMill;750,25"), "Site | Rent\nQuay | 900,50\nMill | 750,25");
    assert_eq!(text("rents.csv", "Quay;900,50\nMill;750,25"), "Quay | 900,50\nMill | 750,25");
}

#[test]
fn every_passage_of_a_table_has_its_column_names_and_rows_despite_a_title() {
    let rows: String = (0..200).map(|n| format!("Unit {n},Tenant {n},{}\n", 700 + n)).collect();
    let extracted = read("rents.csv", format!("Rent roll\nAs of March\n\nSite,Tenant,Rent\n{rows}"));
    assert!(passages(&extracted).len() > 10);
    for (text, passage) in passages(&extracted) {
        assert!(text.contains("Site | Tenant | Rent") || passage.context == "Site | Tenant | Rent", "{text}");
    }
    let last = passage_with(&extracted, "Unit 199").place.as_deref().unwrap();
    assert!(last.starts_with("rows ") && last.ends_with("–204"), "{last}");
}

#[test]
fn notes_and_groups_of_columns_above_the_header_are_not_the_header() {
    let rows: String = (0..60).map(|n| format!("Unit {n},Moreau,900\n")).collect();
    for above in ["Exported,2024-03-01", "Details,,Amounts"] {
        let extracted = read("rents.csv", format!("{above}\nSite,Tenant,Rent\n{rows}"));
        assert_eq!(passage_with(&extracted, "Unit 59").context, "Site | Tenant | Rent");
    }
}

#[test]
fn a_second_table_on_a_sheet_has_its_own_column_names() {
    let rows = |name: &str| (0..60).map(|n| format!("{name} {n},{}\n", 700 + n)).collect::<String>();
    let extracted = read("rents.csv", format!("Site,Rent\n{}\nBills\nSupplier,Owed\n{}", rows("Unit"), rows("Firm")));
    assert_eq!(passage_with(&extracted, "Unit 45").context, "Site | Rent");
    assert_eq!(passage_with(&extracted, "Firm 59").context, "Supplier | Owed");
}

#[test]
fn each_part_of_a_wide_row_names_its_own_columns() {
    let row = |cell: &str| (0..300).map(|n| format!("{cell}{n}")).collect::<Vec<_>>().join(",");
    let extracted = read("survey.csv", format!("{}\n{}\n", row("question"), row("answer")));
    let parts: Vec<_> = passages(&extracted).into_iter().filter(|(text, _)| text.contains("answer")).collect();
    assert!(parts.len() > 5);
    for (text, passage) in parts {
        assert!(text.replace("answer", "question").starts_with(&passage.context) && !passage.context.is_empty());
    }
}

#[test]
fn an_open_quote_is_refused_with_its_row() {
    assert_eq!(refusal("rents.csv", "Site,Tenant\nQuay,Moreau\n\nMill,\"Old\nYard,New\n"), Error::OpenQuote { row: 4 });
    assert_eq!(text("parts.tsv", "Part\tNote\nPipe\t\"long\nTap\tnew"), "Part | Note\nPipe | \"long\nTap | new");
}

#[test]
fn xlsx_dates_are_iso_in_both_systems_and_percentages_are_as_shown() {
    let word = |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    for (properties, serial) in [("", 45352), (r#"<workbookPr date1904="1"/>"#, 43890)] {
        let header = word("B3", "Site") + &word("C3", "Due") + &word("D3", "Rise");
        let rows = format!(
            r#"<row r="3">{header}</row><row r="4">{}<c r="C4" s="1"><v>{serial}</v></c><c r="D4" s="2"><v>0.125</v></c></row>"#,
            word("B4", "Quay")
        );
        let extracted = read("rents.xlsx", xlsx(properties, &rows));
        assert_eq!(extracted.pages[0].text, SHEET_AS_READ);
        assert_eq!(passage_with(&extracted, "Quay").place.as_deref(), Some("Rents, rows 3–4"));
    }
}

#[test]
fn a_stray_cell_in_the_far_corner_of_a_sheet_is_read() {
    let rows = r#"<row r="1"><c r="A1"><v>0.30000000000000004</v></c></row><row r="1048576"><c r="XFD1048576"><v>77</v></c></row>"#;
    let text = text("rents.xlsx", xlsx("", rows));
    assert!(text.starts_with("Rents\n\n0.3\n") && text.ends_with("77"));
}

#[test]
fn xls_reads_the_same() {
    let record = |kind: u16, body: &[u8]| [&kind.to_le_bytes(), &(body.len() as u16).to_le_bytes(), body].concat();
    let begin = |kind: u8| record(0x809, &[0, 6, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let style = |format: u8| record(0xe0, &[&[0, 0, format, 0][..], &[0; 16]].concat());
    let label = |row: u8, column: u8, text: &str| {
        record(0x204, &[&[row, 0, column, 0, 0, 0, text.len() as u8, 0, 0], text.as_bytes()].concat())
    };
    let number =
        |column: u8, value: f64| record(0x203, &[&[1, 0, column, 0, column, 0][..], &value.to_le_bytes()].concat());
    let head = |start: usize| {
        let sheet = record(0x85, &[&(start as u32).to_le_bytes()[..], b"\0\0\x05\0Rents"].concat());
        [begin(5), record(0x41e, b"\xa4\0\x04\0\x000.0%"), style(0), style(14), style(164), sheet, record(0xa, &[])]
            .concat()
    };
    let cells = [
        label(0, 0, "Site"),
        label(0, 1, "Due"),
        label(0, 2, "Rise"),
        label(1, 0, "Quay"),
        number(1, 45352.0),
        number(2, 0.125),
    ];
    let workbook = [head(head(0).len()), begin(16), cells.concat(), record(0xa, &[])].concat();
    assert_eq!(text("rents.xls", compound(&[("Workbook", &workbook)])), SHEET_AS_READ);
    let records = table("rents.xls", compound(&[("Workbook", &workbook)])).unwrap();
    assert_eq!(lines(&records), ["Site|Due|Rise", "Quay|2024-03-01|12.5%"]);
    assert_eq!([numbers(&records, 1), numbers(&records, 2)], [[None], [Some(0.125)]]);
}

#[test]
fn ods_reads_the_same() {
    let cell =
        |value: &str, shown: &str| format!("<table:table-cell {value}><text:p>{shown}</text:p></table:table-cell>");
    let rest = r#"<table:table-cell table:number-columns-repeated="16000"/>"#;
    let header = ["Site", "Due", "Rise"].map(|name| cell("", name)).concat();
    let values = cell("", "Quay")
        + &cell(r#"office:date-value="2024-03-01""#, "01.03.24")
        + &cell(r#"office:value="0.125""#, "12.5%");
    let body = format!(
        r#"<table:table table:name="Rents"><table:table-row>{header}{rest}</table:table-row><table:table-row>{values}</table:table-row><table:table-row table:number-rows-repeated="1048000">{rest}</table:table-row></table:table>"#
    );
    assert_eq!(text("rents.ods", open_document("spreadsheet", &body)), SHEET_AS_READ);
}

#[test]
fn a_web_export_that_is_only_named_xls_is_read() {
    assert_eq!(text("export.xls", "<table><tr><td>Site<td>Rent<tr><td>Quay<td>900</table>"), "Site | Rent\nQuay | 900");
    assert_eq!(text("export.xls", "Site\tRent\nQuay\t900"), "Site | Rent\nQuay | 900");
}
