//! Delimited text as a table of records.

use carrel_extract::{Cause, Error, Table};

use crate::{english, lines, numbers, table};

const ORDERS: &str = "order,owner,total\nA1001,ana,12.50\nB2002,ben,7\n";
const AS_READ: [&str; 3] = ["order|owner|total", "A1001|ana|12.50", "B2002|ben|7"];

fn csv(text: &str) -> Table {
    table("orders.csv", text).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn refusal(text: &str) -> Error {
    table("orders.csv", text).expect_err(text)
}

/// A column of these cells.
fn column(cells: &[&str]) -> Table {
    csv(&cells.iter().fold("owner\tvalue\n".to_owned(), |text, cell| format!("{text}ana\t{cell}\n")))
}

#[test]
fn the_way_a_file_is_saved_changes_no_record() {
    for variant in [
        ORDERS.to_owned(),
        ORDERS.replace(',', " ; "),
        ORDERS.replace(',', "\t"),
        format!("\u{feff}{}", ORDERS.replace('\n', "\r\n")),
        ORDERS.replace('\n', "\n,,\n\n"),
        ORDERS.replace('\n', ",,\n"),
        ORDERS.replace("50\n", "50,\n").replace("7\n", "7,\n"),
        ORDERS.lines().map(|line| format!(",{line}\n")).collect(),
    ] {
        let table = csv(&variant);
        assert_eq!(lines(&table), AS_READ, "{variant:?}");
        assert_eq!(table.rows[0].numbers, [None, None, Some(12.5)]);
        assert!(table.warnings.is_empty() && table.format == "csv");
        assert!(!format!("{table:?} {:?}", table.rows).contains("ana"));
    }
}

#[test]
fn titles_totals_and_notes_are_left_out_and_named_by_number_alone() {
    let table = csv(&format!("Orders, by owner\nExported,2024-03-01\n\n{ORDERS}Total,,19.50\n\nAsk Ana\n"));
    assert_eq!(lines(&table), AS_READ);
    assert_eq!(
        english(&table.warnings),
        ["Left out above the column names: rows 1, 2.", "Left out as a total or a note below the table: rows 7, 9."]
    );
}

#[test]
fn a_record_never_becomes_the_header() {
    for text in [
        "A1001,ana,shipped,box,red\nB2002,ben,open,bag,blue",
        "A2001,ana,shipped,box,red",
        "2024-03-01,ana,shipped\n2024-03-02,ben,open",
        "2001,ana,shipped\n2002,ben,open",
        "pen,ana@example.org,shipped\nink,ben@example.org,open",
        "pen,ana,EUR 5,box\nink,ben,EUR 7,bag",
        "pen,ana,shipped\nink,ben,shipped\npad,ana,open",
    ] {
        assert_eq!(refusal(text), Error::NoHeader { row: 1 }, "{text}");
    }
    let words = "pen,ana,open,box\nink,ben,sent,bag\npad,cy,lost,tin\n";
    assert_eq!(refusal(&format!("item,owner\n{words}")), Error::TooManyCells { row: 2, header: 1 });
    assert_eq!(
        lines(&csv(&format!("item,owner,,pack\n{words}")))[..2],
        ["item|owner|Column 3|pack", "pen|ana|open|box"]
    );
    assert_eq!(csv(&format!("item,owner,,Q10\n{words}")).columns, ["item", "owner", "Column 3", "Q10"]);
    let unclear = "item,,total\npen,ana,unknown\nink,ben,5\npad,cy,7";
    assert_eq!(refusal(unclear), Error::UnclearHeader { first: 1, second: 2 });
}

#[test]
fn names_may_be_years_codes_or_words_that_recur() {
    for text in
        ["owner,2023,2024-01,Q10\nana,5,6,7\nben,1950,8,9\ncy,3,2,1", "owner,Paid\nana,Paid\nben,Open", "owner,total"]
    {
        assert_eq!(lines(&csv(text)), text.replace(',', "|").lines().collect::<Vec<_>>());
    }
}

#[test]
fn column_names_are_unique_and_never_empty() {
    let table = csv(",Öl,öL,öl (2),\"Due\n date\"\n1,a,b,c,d\n2,e,f,g,h");
    assert_eq!(table.columns, ["Column 1", "Öl", "öL (3)", "öl (2)", "Due date"]);
}

#[test]
fn a_row_whose_cells_may_have_moved_is_refused() {
    for row in ["C3003,Moreau, ana,5", "C3003,Moreau, ana,", ",,,5"] {
        assert_eq!(
            refusal(&format!("{ORDERS}\n{row}\nD4004,cy,1")),
            Error::TooManyCells { row: 5, header: 1 },
            "{row}"
        );
    }
    let short = csv(&format!("{ORDERS}C3003,cy"));
    assert_eq!(lines(&short)[3], "C3003|cy|");
    assert!(english(&short.warnings)[0].ends_with(": row 4."));
}

#[test]
fn a_second_table_is_refused() {
    let words = "item,owner,state\npen,ana,open\nink,ben,sent\n";
    for (first, second, row) in [
        (ORDERS, "\nsupplier,contact,owed\nMill,ana,5", 5),
        (ORDERS, "supplier,contact,owed\nMill,ana,5", 4),
        (ORDERS, "\nBills\nsupplier,contact\nMill,ana", 6),
        (ORDERS, ORDERS, 4),
        (words, "Owner,Item,state\nana,pad,open", 4),
        (words, "\nowner,referee,remark\ncy,ana,late", 5),
        (words, "\nstaff,manager,pay\ncy,ana,900", 5),
        (words, "\nstaff,manager\ncy,ana", 5),
    ] {
        assert_eq!(refusal(&format!("{first}{second}")), Error::SecondTable { row }, "{second}");
    }
    for text in ["order,owner,,bill,payer\nA1,ana,,B2,ben", "order,owner,order,owner\nA1,ana,B2,ben"] {
        assert_eq!(refusal(text), Error::TablesSideBySide { row: 1 });
    }
    assert_eq!(csv(&format!("{words}\npad,cy,open\ncap,ana,lost")).rows.len(), 4);
}

#[test]
fn a_stray_quote_never_draws_one_row_into_another() {
    for rest in ["B2,ben,new", "B2,ben,\"new\"\nC3,cy,old", "B2,ben,6\"\nC3,cy,old", "B2,ben,new\nC3,cy,\"\""] {
        let text = format!("order,owner,note\nA1,ana,\"long\n{rest}\n");
        assert_eq!(refusal(&text), Error::OpenQuote { row: 2 }, "{rest}");
        assert_eq!(table("orders.tsv", text.replace(',', "\t")), Err(Error::OpenQuote { row: 2 }));
    }
    let sound = csv("order,owner,note\nA1,ana,\"1 \"\"Old\"\" Quay\nLeith, Edinburgh, UK\"\nB2,ben,6\" pipe");
    assert_eq!(lines(&sound)[1..], ["A1|ana|1 \"Old\" Quay Leith, Edinburgh, UK", "B2|ben|6\" pipe"]);
}

#[test]
fn a_file_that_is_no_table_is_unsupported() {
    for (name, text) in [("a.txt", ORDERS), ("a.bin", ORDERS), ("a.csv", "Dear Ana\nThank you"), ("a.csv", ",\n,")] {
        assert_eq!(table(name, text).unwrap_err().code(), Cause::Unsupported, "{text}");
    }
}

#[test]
fn amounts_are_read_as_people_write_them() {
    let values = [1234.5, -12.0, -12.0, 0.125, 1234.0, 1_234_567.0, -0.5, 1500.0].map(Some);
    for cells in [
        ["$1,234.50", "(12)", "-$12", "12.5%", "1,234", "12,34,567", "-.5", "1.5E+03"],
        ["1.234,50 €", "€ (12,00)", "12-", "12,5 %", "1.234", "1.234.567", "−0,5", "1.500,-"],
        ["1\u{202f}234,50", "-12 kr", "EUR -12", "12,5%", "1 234", "1 234 567", "-0,500", "+1500"],
        ["CHF 1'234.50", "(£12)", "−12", "+12.5%", "US$1234", "１，２３４，５６７", "-0.50", "Rs.1500"],
    ] {
        let table = column(&cells);
        assert_eq!(numbers(&table, 1), values, "{cells:?}");
        assert!(table.warnings.is_empty());
    }
}

#[test]
fn ids_and_dates_are_not_amounts() {
    let others =
        ["A1001", "12E3", "ABC 12", "2024-03-01", "1.3.2024", "01.03", "3/1", "12:30", "1234567890123456", "1,2,3"];
    assert_eq!(numbers(&column(&others), 1), [None; 10]);
    assert_eq!(numbers(&column(&["007", "123"]), 1), [None; 2]);
}

#[test]
fn a_column_whose_decimal_mark_is_unclear_has_no_values() {
    for cells in [["1,234", "12"], ["1.5", "2,5"]] {
        let table = column(&cells);
        assert_eq!(numbers(&table, 1), [None; 2]);
        assert!(english(&table.warnings)[0].contains("\"value\"") && !english(&table.warnings)[0].contains(cells[0]));
    }
}

#[test]
fn a_cell_that_a_sum_leaves_out_is_named_by_its_row() {
    let table = column(&["5", "about 7", "", "9"]);
    assert_eq!(english(&table.warnings), ["Not an amount in the column \"value\", and so in no sum: row 3."]);
}

#[test]
fn a_hundred_thousand_rows_are_read() {
    let rows: String = (0..100_000).map(|n| format!("A{n},member {},{n}.25\n", n % 50)).collect();
    let table = csv(&format!("order,owner,total\n{rows}"));
    assert_eq!((table.rows.len(), table.rows[99_999].numbers[2]), (100_000, Some(99_999.25)));
}
