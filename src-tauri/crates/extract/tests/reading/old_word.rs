//! Word 97 to 2003. Names are those of [MS-DOC].

use crate::files::compound;
use crate::{english, read, text};

const DELETED: &[u8] = &[0x00, 0x08, 1];
const STRUCK: &[u8] = &[0x37, 0x08, 1];
const HIDDEN: &[u8] = &[0x3c, 0x08, 1];
const RAISED: &[u8] = &[0x48, 0x2a, 1];
/// The normal style, in the first list.
const NUMBERED: &[u8] = &[0, 0, 0x0b, 0x46, 1, 0];
const TEXT_AT: usize = 1024;

fn numbers(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u32).to_le_bytes()).collect()
}

/// A page that gives stretches of text their changes. Each has an entry of `size` bytes.
fn formatting(stretches: &[(&str, &[u8])], size: usize) -> Vec<u8> {
    let ends = stretches.iter().scan(TEXT_AT, |end, (text, _)| {
        *end += text.len();
        Some(*end)
    });
    let mut page = numbers([TEXT_AT].into_iter().chain(ends));
    let entries = page.len();
    page.resize(512, 0);
    for (index, (_, changes)) in stretches.iter().enumerate().filter(|(_, (_, changes))| !changes.is_empty()) {
        let at = 200 + 20 * index;
        let length = if size == 1 { vec![changes.len() as u8] } else { vec![0, changes.len() as u8 / 2] };
        page[entries + size * index] = (at / 2) as u8;
        page[at..][..length.len() + changes.len()].copy_from_slice(&[&length, *changes].concat());
    }
    page[511] = stretches.len() as u8;
    page
}

/// A file of these runs, whose paragraphs all have the changes `paragraph`. Its one list counts "1.", "2." and so on.
fn doc(runs: &[(&str, &[u8])], paragraph: &[u8]) -> Vec<u8> {
    let text: String = runs.iter().map(|(text, _)| *text).collect();
    let piece =
        [&[2, 16, 0, 0, 0][..], &numbers([0, text.len()]), &[0, 0], &numbers([(2 * TEXT_AT) | (1 << 30)]), &[0, 0]];
    let list = [&[1, 0][..], &numbers([7]), &[0; 22], &[1, 0]].concat();
    let level = [&numbers([1])[..], &[0; 24], &[2, 0, 0, 0, b'.', 0]].concat();
    let tables = [
        (33, piece.concat()),
        (12, numbers([TEXT_AT, TEXT_AT + text.len(), 3])),
        (13, numbers([TEXT_AT, TEXT_AT + text.len(), 4])),
        (74, numbers([1, 7, 0, 0, 0, 0])),
        (73, list),
    ];
    let (mut main, mut table) = (vec![0; 1536], Vec::new());
    main[..4].copy_from_slice(&[0xec, 0xa5, 0xc1, 0]);
    main[0x4c..0x50].copy_from_slice(&numbers([text.len()]));
    main[TEXT_AT..][..text.len()].copy_from_slice(text.as_bytes());
    for (place, bytes) in tables {
        main[0x9a + 8 * place..][..8].copy_from_slice(&numbers([table.len(), bytes.len()]));
        table.extend(bytes);
    }
    main.extend([formatting(runs, 1), formatting(&[(&text, paragraph)], 13)].concat());
    compound(&[("WordDocument", &main), ("0Table", &[table, level].concat())])
}

#[test]
fn deleted_struck_and_hidden_text_is_left_out() {
    for (changes, warnings) in [(DELETED, 1), (STRUCK, 1), (HIDDEN, 0)] {
        let extracted = read("a.doc", doc(&[("The fee is ", &[]), ("800", changes), ("950 a day.\r", &[])], &[]));
        assert_eq!(extracted.pages[0].text, "The fee is 950 a day.");
        assert_eq!(english(&extracted.warnings).len(), warnings);
    }
    assert_eq!(text("a.doc", doc(&[("The cap is 500", &[]), ("1", RAISED), (".\r", &[])], &[])), "The cap is 500¹.");
}

#[test]
fn a_field_shows_its_result_and_not_its_code() {
    let runs = [("See clause \x13 REF _Ref1 \\r \x147.3\x15.\r", &[][..])];
    assert_eq!(text("a.doc", doc(&runs, &[])), "See clause 7.3.");
}

#[test]
fn a_deleted_clause_takes_no_number() {
    let file = doc(&[("Rent\r", &[]), ("Gone\r", DELETED), ("Term\r", &[])], NUMBERED);
    assert_eq!(text("a.doc", file), "1. Rent\n2. Term");
}
