//! What a sum or a comparison depends on: signs, totals, formulas, currencies and dates.

use carrel_extract::Table;

use crate::files::{links, office_xml, zip};
use crate::{english, lines, numbers, table, text};

/// A workbook of rows such as `ana|5`. A cell `=SUM(B2:B3)=12` has a formula and its stored value, which may be empty.
/// Numbers have this format.
fn xlsx(format: &str, rows: &[&str]) -> Vec<u8> {
    let rows = rows.iter().zip(1..).map(|(row, number)| {
        let cells = row.split('|').zip('A'..).map(|(text, column)| {
            let (kind, content) = match text.strip_prefix('=').and_then(|rest| rest.split_once('=')) {
                Some((formula, "")) => (r#"s="1""#, format!("<f>{formula}</f>")),
                Some((formula, value)) => (r#"s="1""#, format!("<f>{formula}</f><v>{value}</v>")),
                None if text.parse::<f64>().is_ok() => (r#"s="1""#, format!("<v>{text}</v>")),
                None => (r#"t="inlineStr""#, format!("<is><t>{text}</t></is>")),
            };
            format!(r#"<c r="{column}{number}" {kind}>{content}</c>"#)
        });
        format!(r#"<row r="{number}">{}</row>"#, cells.collect::<String>())
    });
    let styles = format!(
        r#"<numFmts><numFmt numFmtId="164" formatCode="{format}"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs>"#
    );
    zip(&[
        ("_rels/.rels", &links(&[("officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", &office_xml("workbook", r#"<sheets><sheet name="Fees" sheetId="1" r:id="r0"/></sheets>"#)),
        ("xl/_rels/workbook.xml.rels", &links(&[("worksheet", "worksheets/a.xml")])),
        ("xl/styles.xml", &office_xml("styleSheet", &styles)),
        (
            "xl/worksheets/a.xml",
            &office_xml("worksheet", &format!("<sheetData>{}</sheetData>", rows.collect::<String>())),
        ),
    ])
}

fn csv(rows: &[&str]) -> Table {
    table("a.csv", rows.join("\n").replace('|', "\t")).unwrap()
}

fn sum(table: &Table, column: usize) -> f64 {
    numbers(table, column).into_iter().flatten().sum()
}

#[test]
fn a_red_negative_keeps_its_sign_and_thousands_are_rounded() {
    for (format, value, shown) in [("#,##0.00;[Red]#,##0.00", "-1250.5", "-1,250.50"), ("#,##0,", "1249900", "1,250")] {
        let file = xlsx(format, &["owner|fee", &format!("ana|{value}")]);
        assert!(text("a.xlsx", &file).ends_with(&format!("ana | {shown}")), "{}", text("a.xlsx", &file));
        assert_eq!(numbers(&table("a.xlsx", file).unwrap(), 1), [value.parse().ok()]);
    }
}

#[test]
fn a_formula_without_a_value_is_reported_and_is_not_zero() {
    let table = table("a.xlsx", xlsx("0", &["owner|fee", "ana|5", "ben|=B2*2="])).unwrap();
    assert_eq!(numbers(&table, 1), [Some(5.0), None]);
    assert!(english(&table.warnings).concat().contains("formulas without a stored value"));
}

#[test]
fn subtotals_are_known_by_their_formula_or_their_arithmetic_in_any_language() {
    let rows = |first: &str, second: &str, all: &str| {
        let rows = [
            "owner|item|fee",
            "ana|pen|120",
            "ana|ink|35",
            "小计||{1}",
            "ben|pad|40",
            "ben|box|17",
            "Välisumma||{2}",
            "Σ||{3}",
        ];
        rows.map(|row| row.replace("{1}", first).replace("{2}", second).replace("{3}", all))
    };
    let formulas = rows("=SUBTOTAL(9,C2:C3)=155", "=SUM(C5:C6)=57", "=C4+C7=212");
    let typed = rows("155", "57", "212");
    for table in [
        table("a.xlsx", xlsx("0", &formulas.each_ref().map(String::as_str))).unwrap(),
        csv(&typed.each_ref().map(String::as_str)),
    ] {
        assert_eq!((table.rows.len(), sum(&table, 2)), (4, 212.0));
        assert!(english(&table.warnings).concat().contains('4'), "{:?}", table.warnings);
    }
}

#[test]
fn a_record_that_equals_the_sum_above_it_by_chance_stays() {
    let table = csv(&["owner|item|fee", "ana|pen|100", "ana|ink|200", "ben|pad|300", "ben|box|50"]);
    assert_eq!(sum(&table, 2), 650.0);
    assert!(table.warnings.is_empty());
}

#[test]
fn names_in_two_rows_are_one_name() {
    let table = csv(&["owner|2025||2026|", "|net|tax|net|tax", "ana|5|1|7|2", "ben|6|1|8|2"]);
    assert_eq!(lines(&table)[..2], ["owner|2025 net|2025 tax|2026 net|2026 tax", "ana|5|1|7|2"]);
}

#[test]
fn each_amount_has_its_currency() {
    let table = csv(&["owner|fee", "ana|EUR 1,200.50", "ben|€7", "cy|£30.00", "di|40 CHF", "ed|9"]);
    let currencies: Vec<_> = table.rows.iter().map(|row| row.currencies[1].as_deref()).collect();
    assert_eq!(currencies, [Some("EUR"), Some("EUR"), Some("GBP"), Some("CHF"), None]);
    let formatted = crate::table("a.xlsx", xlsx("#,##0.00\\ [$€-407]", &["owner|fee", "ana|5"])).unwrap();
    assert_eq!(formatted.rows[0].currencies[1].as_deref(), Some("EUR"));
}

#[test]
fn a_column_says_whether_its_days_or_its_months_come_first() {
    let dates = |cells: &[&str]| {
        let rows: Vec<String> = cells.iter().map(|cell| format!("ana|{cell}")).collect();
        let table = csv(&["owner|due"].into_iter().chain(rows.iter().map(String::as_str)).collect::<Vec<_>>());
        (Vec::from_iter(table.rows.iter().map(|row| row.dates[1].clone().unwrap_or_default())), table.warnings.len())
    };
    assert_eq!(dates(&["03/04/2026", "25/04/2026"]), (vec!["2026-04-03".into(), "2026-04-25".into()], 0));
    assert_eq!(dates(&["03/04/2026", "04/25/2026"]), (vec!["2026-03-04".into(), "2026-04-25".into()], 0));
    assert_eq!(dates(&["03/04/2026", "05/04/2026"]), (vec![String::new(); 2], 1));
    let spellings = ["3.4.2026", "3 April 2026", "April 3, 2026", "3 de abril de 2026", "2026年4月3日"];
    assert_eq!(dates(&spellings), (vec!["2026-04-03".into(); 5], 0));
}
