//! Outlines, and the places of passages.

use carrel_extract::{EntryKind, Extracted};

use crate::files::{line, pdf};
use crate::{passage_with, passages, read};

const FILLER: &str = "The parties deal with this in good faith, and each bears its own costs of doing so. ";

fn entries(extracted: &Extracted, kind: EntryKind) -> Vec<String> {
    let entries = extracted.outline.iter().filter(|entry| entry.kind == kind);
    entries.map(|entry| format!("{} {}", entry.number, entry.heading).trim().to_owned()).collect()
}

fn place<'a>(extracted: &'a Extracted, words: &str) -> Option<&'a str> {
    passage_with(extracted, words).place.as_deref()
}

/// Each paragraph is long enough for a passage of its own.
fn contract(paragraphs: &[&str]) -> Extracted {
    let long =
        |text: &&str| if text.ends_with('.') { format!("{text} {}", FILLER.repeat(5)) } else { (*text).to_owned() };
    read("a.txt", Vec::from_iter(paragraphs.iter().map(long)).join("\n\n"))
}

#[test]
fn clauses_have_their_numbers_and_headings_and_passages_know_theirs() {
    let extracted = contract(&[
        "This lease is made at the quay.",
        "1. RENT",
        "1.1 Payment. Rent is due monthly.",
        "1.2 Arrears. Late rent bears interest.",
        "(a) The rate is four percent.",
        "(b) It runs from the due day.",
        "2. TERM",
        "2.1 Assignment. Nobody assigns this lease.",
    ]);
    assert_eq!(
        entries(&extracted, EntryKind::Clause),
        ["1 RENT", "1.1 Payment", "1.2 Arrears", "1.2(a)", "1.2(b)", "2 TERM", "2.1 Assignment"]
    );
    assert_eq!(place(&extracted, "made at the quay"), None);
    assert_eq!(place(&extracted, "due monthly"), Some("cl. 1.1 Payment"));
    assert_eq!(place(&extracted, "due day"), Some("cl. 1.2(b) Arrears"));
    assert_eq!(place(&extracted, "Nobody assigns"), Some("cl. 2.1 Assignment"));
    let all = passages(&extracted);
    for entry in extracted.outline.iter().filter(|entry| !entry.heading.is_empty()) {
        assert!(all[entry.passage].0.contains(&entry.heading), "{entry:?}");
    }
}

#[test]
fn numbers_that_open_a_line_by_chance_are_no_clauses() {
    let extracted = contract(&[
        "1. Rent. Rent is due as clause\n7.3 of the head lease says.",
        "2. Rate. The rate is\n1.5 percent a month.",
        "30 days are allowed.",
        "12.03.2026 is the first day.",
        "3. Term. It is one year.",
    ]);
    assert_eq!(entries(&extracted, EntryKind::Clause), ["1 Rent", "2 Rate", "3 Term"]);
}

#[test]
fn the_letter_i_follows_h_and_is_a_roman_one_elsewhere() {
    let letters = "abcdefghij".chars().map(|letter| format!("({letter}) It is listed."));
    let rest = ["2. Keys. These are handed over.", "(a) It is so.", "(i) First.", "(ii) Second.", "(b) It ends."];
    let all: Vec<String> =
        ["1. Goods. These are sold.".to_owned()].into_iter().chain(letters).chain(rest.map(String::from)).collect();
    let found = entries(&contract(&Vec::from_iter(all.iter().map(String::as_str))), EntryKind::Clause);
    let numbers: Vec<&str> = found.iter().map(|entry| entry.split(' ').next().unwrap()).collect();
    assert_eq!(numbers[8..], ["1(h)", "1(i)", "1(j)", "2", "2(a)", "2(a)(i)", "2(a)(ii)", "2(b)"]);
}

#[test]
fn other_languages_number_their_clauses_in_their_own_ways() {
    for (paragraphs, numbers) in [
        (["§ 1 Miete", "(1) Die Miete ist fällig.", "§ 2 Dauer"], ["§ 1", "§ 1(1)", "§ 2"]),
        (["Cláusula 1 Renda", "1.1 A renda vence-se.", "Cláusula 2 Prazo"], ["Cláusula 1", "1.1", "Cláusula 2"]),
        (["第一条 租金", "第二条 期限", "第三条 违约"], ["第一条", "第二条", "第三条"]),
    ] {
        assert_eq!(Vec::from_iter(contract(&paragraphs).outline.iter().map(|entry| &*entry.number)), numbers);
    }
}

#[test]
fn defined_terms_are_listed_where_they_are_defined() {
    let extracted = contract(&[
        "This lease is between Harbour Ltd (the “Landlord”) and its tenant.",
        "\"Business Day\" means a day on which banks are open.",
        "The tenant called the roof “sound” in its letter.",
    ]);
    assert_eq!(entries(&extracted, EntryKind::Term), ["Landlord", "Business Day"]);
}

fn page(number: u32, lines: &[&str]) -> String {
    let body: String = (0..).zip(lines).map(|(row, text)| line(72, 700 - 12 * row, text)).collect();
    line(72, 775, "Harbour Ltd - Lease of the quay") + &body + &line(280, 25, &format!("Page {number} of 3"))
}

#[test]
fn a_sentence_runs_over_a_page_break_without_the_footer_and_header_between() {
    let pages = [
        page(
            1,
            &[
                "1. Rent. The tenant pays the rent on the first day of each month. The landlord may",
                "raise it once a year, but shall in no case",
            ],
        ),
        page(2, &["raise it by more than three percent. The tenant keeps the premises in good repair."]),
        page(3, &["2. Term. The lease runs for five years."]),
    ];
    let extracted = read("a.pdf", pdf(&pages.each_ref().map(String::as_str)));
    let whole = "The landlord may raise it once a year, but shall in no case raise it by more than three percent.";
    let holders: Vec<_> = passages(&extracted).into_iter().filter(|(text, _)| text.contains(whole)).collect();
    assert_eq!(holders.len(), 1, "{extracted:?}");
    assert_eq!(holders[0].1.place.as_deref(), Some("cl. 1 Rent"));
    assert!(!holders[0].0.contains("Page") && !holders[0].0.contains("Harbour"));
    assert_eq!(place(&extracted, "good repair"), Some("cl. 1 Rent"));
    assert_eq!(passages(&extracted).iter().filter(|(text, _)| text.contains("Harbour")).count(), 1);
    assert!(passages(&extracted).iter().all(|(text, passage)| passage.is_margin == text.contains("Harbour")));
}

#[test]
fn a_numbered_footer_right_under_the_text_is_kept_apart_too() {
    let page = |(number, subject): (i32, &str)| {
        let texts =
            [format!("The tenant pays for {subject}."), format!("Harbour lease {number}"), "Quay Estates".into()];
        String::from_iter((0..).zip(texts).map(|(row, text)| line(72, 500 - 20 * number - 12 * row, &text)))
    };
    let pages = Vec::from_iter((1..).zip(["gas", "water", "light", "repairs", "keys"]).map(page));
    let extracted = read("a.pdf", pdf(&Vec::from_iter(pages.iter().map(String::as_str))));
    let (margins, body): (Vec<_>, Vec<_>) =
        passages(&extracted).into_iter().partition(|(_, passage)| passage.is_margin);
    assert!(body.len() == 5 && body.iter().all(|(text, _)| text.ends_with('.')), "{body:?}");
    assert!(matches!(margins[..], [(text, _)] if text.contains("Harbour") && text.contains("Quay")), "{margins:?}");
}
