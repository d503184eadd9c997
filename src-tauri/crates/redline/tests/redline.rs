//! What counts as a change, and what does not.

use carrel_redline::{Label, Mark, Redline, Version, compare};
use rand::prelude::*;

fn labels(text: &str) -> Vec<Label> {
    let label = |line: &str| {
        let (start, word) = (line.as_ptr() as usize - text.as_ptr() as usize, line.split(' ').next()?);
        let number = word.strip_suffix('.').filter(|number| number.parse::<u32>().is_ok())?;
        Some(Label { range: start..start + word.len(), number: number.into() })
    };
    text.lines().filter_map(label).collect()
}

fn redline(old: &str, new: &str) -> Redline {
    let (old_labels, new_labels) = (labels(old), labels(new));
    compare(Version { text: old, labels: &old_labels }, Version { text: new, labels: &new_labels }, |word| {
        word == "clause"
    })
}

fn changes(redline: &Redline) -> Vec<(&str, &str)> {
    redline
        .changes
        .iter()
        .map(|change| (if change.is_move { "moved" } else { &*change.removed }, &*change.added))
        .collect()
}

fn drawn(redline: &Redline) -> String {
    let run = |run: &carrel_redline::Run| match run.mark {
        Mark::Same => run.text.clone(),
        Mark::Removed | Mark::RemovedInMove => format!("[-{}-]", run.text),
        Mark::Added => format!("[+{}+]", run.text),
        Mark::MovedAway => format!("[<{}<]", run.text),
        Mark::MovedHere => format!("[>{}>]", run.text),
    };
    Vec::from_iter(redline.paragraphs.iter().map(|runs| String::from_iter(runs.iter().map(run)))).join("\n")
}

const RENT: &str = "Rent. The tenant pays 950 pounds on the first day of each month.";
const KEYS: &str = "Keys. The landlord hands over two sets of keys at the start.";
const PETS: &str = "Pets. No animal may be kept in the flat without written consent.";
const LAW: &str = "Law. This lease is governed by the law of England and Wales.";

fn numbered(clauses: &[&str]) -> String {
    Vec::from_iter((1..).zip(clauses).map(|(number, clause)| format!("{number}. {clause}"))).join("\n\n")
}

#[test]
fn a_change_is_the_changed_words_alone() {
    let found = redline(
        "The buyer shall pay $1,250.50 to the seller.",
        "The buyer may pay $12,505.00 to the seller and its agent.",
    );
    assert_eq!(changes(&found), [("shall", "may"), ("1,250.50", "12,505.00"), ("", "and its agent")]);
    assert_eq!(
        drawn(&found),
        "The buyer [-shall-][+may+] pay $[-1,250.50-][+12,505.00+] to the seller[+ and its agent+]."
    );
    assert_eq!(changes(&redline("甲方应在三十日内付款。", "甲方应在六十日内付款。")), [("三", "六")]);
    assert_eq!(changes(&redline("A loss of -40.", "A loss of 40.")), [("-", "")]);
}

#[test]
fn wrapping_quotation_marks_and_the_bars_of_a_table_are_no_change() {
    let found = redline(
        "The “Fee” is the\ntenant’s non-\nrefundable sum.\n\nFee | 40",
        "The \"Fee\" is\n\nthe tenant's non-refundable sum. Fee 40",
    );
    assert_eq!(changes(&found), []);
}

#[test]
fn a_new_clause_is_one_change_though_all_after_it_get_other_numbers() {
    let (old, new) = ("Notice under clause 2 takes 2 days.", "Notice under clause 3 takes 3 days.");
    let found = redline(&numbered(&[RENT, PETS, old]), &numbered(&[RENT, KEYS, PETS, new]));
    assert_eq!(changes(&found), [("", KEYS), ("2", "3")]);
    assert_eq!(
        drawn(&found),
        format!("1. {RENT}\n[+2. {KEYS}+]\n3. {PETS}\n4. Notice under clause 3 takes [-2-][+3+] days.")
    );
    assert_eq!(found.renumbered, [("2".into(), "3".into()), ("3".into(), "4".into())]);
}

#[test]
fn a_reference_to_another_clause_is_a_change() {
    let text = |last| numbered(&[RENT, KEYS, last]);
    assert_eq!(changes(&redline(&text("See clause 1."), &text("See clause 2."))), [("1", "2")]);
}

#[test]
fn words_at_the_head_of_a_clause_leave_its_number_alone() {
    let (short, long) = (numbered(&[RENT, "The tenant cleans."]), numbered(&[RENT, "Weekly The tenant cleans."]));
    assert!(drawn(&redline(&short, &long)).ends_with("\n2. [+Weekly +]The tenant cleans."));
    assert!(drawn(&redline(&long, &short)).ends_with("\n2. [-Weekly -]The tenant cleans."));
    assert_eq!(drawn(&redline(&numbered(&[RENT, KEYS]), &numbered(&[KEYS]))), format!("[-1. {RENT}-]\n1. {KEYS}"));
}

#[test]
fn a_number_that_only_one_text_takes_for_a_clauses_is_no_change() {
    let text = numbered(&[RENT, KEYS, PETS]);
    assert_eq!(changes(&redline(&text, &format!(" {}", text.replace("\n\n", " ")))), []);
}

#[test]
fn a_moved_clause_shows_as_moved_and_an_edit_in_it_still_shows() {
    let old = numbered(&[RENT, KEYS, PETS, LAW]);
    let found = redline(&old, &numbered(&[KEYS, PETS, LAW, RENT]));
    assert_eq!(changes(&found), [("moved", RENT)]);
    assert_eq!(drawn(&found), format!("[<1. {RENT}<]\n1. {KEYS}\n2. {PETS}\n3. {LAW}\n[>4. {RENT}>]"));
    let dearer = RENT.replace("950", "990");
    assert_eq!(changes(&redline(&old, &numbered(&[KEYS, PETS, LAW, &dearer]))), [("moved", &*dearer), ("950", "990")]);
}

#[test]
fn an_empty_text_is_all_removed_or_all_added() {
    assert_eq!(changes(&redline("", RENT)), [("", RENT)]);
    assert_eq!(changes(&redline(RENT, " ")), [(RENT, "")]);
    assert_eq!(changes(&redline("", "")), []);
}

#[test]
fn accepting_every_change_gives_the_new_text_and_rejecting_gives_the_old() {
    let mut random = StdRng::seed_from_u64(19);
    let word = |random: &mut StdRng| format!("w{}x", random.random_range(0..40));
    let sentence = |random: &mut StdRng| Vec::from_iter((0..random.random_range(1..14)).map(|_| word(random)));
    for _ in 0..300 {
        let old = Vec::from_iter((0..random.random_range(1..20)).map(|_| sentence(&mut random)));
        let mut new = old.clone();
        for _ in 0..random.random_range(0..6) {
            let (at, to) = (random.random_range(0..new.len()), random.random_range(0..new.len()));
            match random.random_range(0..4) {
                0 => new.swap(at, to),
                1 => new.insert(at, sentence(&mut random)),
                2 if new.len() > 1 => _ = new.remove(at),
                _ => *new[at].choose_mut(&mut random).unwrap() = word(&mut random),
            }
        }
        let [old, new] =
            [old, new].map(|text| Vec::from_iter(text.iter().map(|words| words.join(" ") + ".")).join(" "));
        let found = redline(&old, &new);
        let text = |marks: &[Mark]| {
            let runs = found.paragraphs.iter().flatten().filter(|run| marks.contains(&run.mark));
            String::from_iter(runs.map(|run| run.text.replace(' ', "")))
        };
        assert_eq!(text(&[Mark::Same, Mark::Added, Mark::MovedHere]), new.replace(' ', ""));
        assert_eq!(text(&[Mark::Same, Mark::Removed, Mark::MovedAway]), old.replace(' ', ""));
        assert_eq!(found.changes.is_empty(), old == new);
    }
}
