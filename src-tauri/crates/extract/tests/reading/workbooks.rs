//! Spreadsheets as a table of records.

use carrel_extract::Error;

use crate::files::{binary_zip, links, open_document, workbook};
use crate::{english, lines, numbers, table};

/// A sheet of rows such as `ana|5`, and merged ranges. A number that ends in `%` has the style of a percentage.
fn sheet(rows: &[&str], merged: &[&str]) -> String {
    let rows = rows.iter().zip(1..).map(|(row, number)| {
        let cells = row.split('|').zip('A'..).map(|(text, column)| match text.trim_end_matches('%').parse::<f64>() {
            Ok(value) => {
                let style = if text.ends_with('%') { 2 } else { 0 };
                format!(r#"<c r="{column}{number}" s="{style}"><v>{value}</v></c>"#)
            }
            Err(_) => format!(r#"<c r="{column}{number}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        });
        format!(r#"<row r="{number}">{}</row>"#, cells.collect::<String>())
    });
    let merged: String = merged.iter().map(|range| format!(r#"<mergeCell ref="{range}"/>"#)).collect();
    format!("<sheetData>{}</sheetData><mergeCells>{merged}</mergeCells>", rows.collect::<String>())
}

fn xlsx(first_state: &str, first: &str, second: &str) -> Vec<u8> {
    let sheets = format!(
        r#"<sheets><sheet name="Old" state="{first_state}" sheetId="1" r:id="r0"/><sheet name="New" sheetId="2" r:id="r1"/></sheets>"#
    );
    workbook(&sheets, [first, second])
}

#[test]
fn cells_are_as_shown_and_numbers_are_true() {
    let rows = sheet(&["owner|rise|paid", "ana|0.12345%|1.234", "ben|0.5%|2,50 €"], &[]);
    let table = table("a.xlsx", xlsx("visible", &rows, &sheet(&[], &[]))).unwrap();
    assert_eq!(lines(&table), ["owner|rise|paid", "ana|12.3%|1.234", "ben|50.0%|2,50 €"]);
    assert_eq!([numbers(&table, 1), numbers(&table, 2)], [[Some(0.12345), Some(0.5)], [Some(1.234), Some(2.5)]]);
    assert!(table.warnings.is_empty());
}

#[test]
fn the_first_sheet_that_shows_data_is_read_and_the_others_are_named() {
    let (old, new) = (sheet(&["owner|total", "ana|1"], &[]), sheet(&["owner|total", "ben|2"], &["A1:A1"]));
    for (state, first, row, warnings) in [
        ("visible", &old, "ana|1", &["The sheet \"New\" is left out: only the first sheet with data is read."][..]),
        ("hidden", &old, "ben|2", &["The sheet \"Old\" is left out: it is hidden."]),
        ("visible", &sheet(&[], &[]), "ben|2", &[]),
    ] {
        let table = table("a.xlsx", xlsx(state, first, &new)).unwrap();
        assert_eq!(lines(&table)[1..], [row]);
        assert_eq!(english(&table.warnings), warnings);
    }
}

#[test]
fn a_merged_cell_stands_in_each_of_its_rows_and_counts_once() {
    let rows = ["Orders", "owner|item|Amounts|", "||net|post", "ana|pen|5|3", "ben|ink|7|", "|pad|9|4"];
    let merged = ["A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5", "D4:D5"];
    let table = table("a.xlsx", xlsx("visible", &sheet(&rows, &merged), &sheet(&[], &[]))).unwrap();
    // The merged cell hides "ben", and an empty cell that is not merged stays empty.
    assert_eq!(lines(&table), ["owner|item|net|post", "ana|pen|5|3", "ana|ink|7|3", "|pad|9|4"]);
    assert_eq!(numbers(&table, 3), [Some(3.0), None, Some(4.0)]);
}

#[test]
fn a_name_that_spans_columns_leaves_the_first_record_a_record() {
    let rows = sheet(&["owner|name|", "ana|Ana|Moreau", "ben|Ben|Okafor"], &["B1:C1"]);
    let table = table("a.xlsx", xlsx("visible", &rows, &sheet(&[], &[]))).unwrap();
    assert_eq!(lines(&table)[..2], ["owner|name|name (2)", "ana|Ana|Moreau"]);
}

#[test]
fn ods_has_values_and_merged_cells_too() {
    let cell =
        |more: &str, shown: &str| format!("<table:table-cell {more}><text:p>{shown}</text:p></table:table-cell>");
    let amount = |value: &str, shown| cell(&format!(r#"office:value-type="float" office:value="{value}""#), shown);
    let rows = [
        ["owner", "total", "id"].map(|name| cell("", name)).concat(),
        cell(r#"table:number-rows-spanned="2""#, "ana") + &amount("1234.004", "1.234") + &amount("7", "007"),
        "<table:covered-table-cell/>".to_owned() + &amount("5", "5") + &amount("123", "123"),
    ];
    let rows = rows.map(|row| format!("<table:table-row>{row}</table:table-row>")).concat();
    let table = table("a.ods", open_document("spreadsheet", &format!("<table:table>{rows}</table:table>"))).unwrap();
    assert_eq!(lines(&table), ["owner|total|id", "ana|1.234|007", "ana|5|123"]);
    assert_eq!([numbers(&table, 1), numbers(&table, 2)], [[Some(1234.004), Some(5.0)], [None, None]]);
}

#[test]
fn xlsb_has_values_and_formats_too() {
    let record = |kind: u16, body: &[u8]| {
        let kind = if kind < 128 { vec![kind as u8] } else { vec![kind as u8 | 128, (kind >> 7) as u8] };
        [&kind[..], &[body.len() as u8], body].concat()
    };
    let wide =
        |text: &str| [vec![text.len() as u8, 0, 0, 0], text.bytes().flat_map(|byte| [byte, 0]).collect()].concat();
    let row = |number: u8| record(0, &[&[number][..], &[0; 16]].concat());
    let word = |column: u8, text: &str| record(6, &[vec![column, 0, 0, 0, 0, 0, 0, 0], wide(text)].concat());
    let style = |format: u8| record(47, &[&[0, 0, format, 0][..], &[0; 12]].concat());
    let styles = [
        record(615, &[1, 0, 0, 0]),
        record(44, &[vec![164, 0], wide("0.0%")].concat()),
        record(617, &[2, 0, 0, 0]),
        style(0),
        style(164),
    ];
    let book = [record(156, &[vec![0; 8], wide("r0"), wide("Rents")].concat()), record(144, &[]), record(157, &[])];
    let rise = record(5, &[[1, 0, 0, 0, 1, 0, 0, 0], 0.125_f64.to_le_bytes()].concat());
    let cells = [row(0), word(0, "owner"), word(1, "rise"), row(1), word(0, "ana"), rise].concat();
    let sheet = [record(148, &[0; 16]), record(145, &[]), cells, record(146, &[]), record(130, &[])];
    let file = binary_zip(&[
        ("_rels/.rels", links(&[("officeDocument", "xl/workbook.bin")]).as_bytes()),
        ("xl/workbook.bin", &book.concat()),
        ("xl/_rels/workbook.bin.rels", links(&[("worksheet", "worksheets/a.bin")]).as_bytes()),
        ("xl/styles.bin", &styles.concat()),
        ("xl/worksheets/a.bin", &sheet.concat()),
    ]);
    let table = table("a.xlsb", file).unwrap();
    assert_eq!(lines(&table), ["owner|rise", "ana|12.5%"]);
    assert_eq!((numbers(&table, 1), table.format.as_str()), (vec![Some(0.125)], "xlsb"));
}

#[test]
fn a_web_export_that_is_only_named_xls_is_a_table() {
    let html = "<table><tr><th>owner<th>total<tr><td rowspan=2>ana<td>1,200.50<tr><td>7</table>";
    let export = table("export.xls", html).unwrap();
    assert_eq!(lines(&export), ["owner|total", "ana|1,200.50", "ana|7"]);
    assert_eq!(numbers(&export, 1), [Some(1200.5), Some(7.0)]);
    assert_eq!(table("export.xls", html.repeat(2)), Err(Error::SecondTable { row: 4 }));
    assert_eq!(table("page.html", html), Err(Error::NoTable));
}
