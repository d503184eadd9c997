//! A PDF is read as its pages look: what is struck, covered, stamped, noted and filled in.

use lopdf::{Dictionary, Object, dictionary};

use crate::files::{line, pdf, pdf_document, saved};
use crate::{english, read, text};

/// "4455" stands between 143.7 and 166.
fn account() -> String {
    line(72, 700, "The account is") + &line(144, 700, "4455") + &line(172, 700, "at the bank.")
}

fn annotated(page: &str, annotations: Vec<Dictionary>) -> Vec<u8> {
    let mut document = pdf_document(&[page], None);
    let ids: Vec<Object> = annotations.into_iter().map(|annotation| document.add_object(annotation).into()).collect();
    let page = document.page_iter().next().unwrap();
    document.get_dictionary_mut(page).unwrap().set("Annots", ids);
    saved(document)
}

fn rect(corners: [i32; 4]) -> Vec<Object> {
    corners.map(Object::from).to_vec()
}

fn string(text: &str) -> Object {
    Object::string_literal(text)
}

#[test]
fn text_that_cannot_be_seen_is_left_out_and_the_user_is_told() {
    let around = line(72, 700, "The account is") + &line(172, 700, "at the bank.");
    for (index, page) in [
        account() + "0 g 142 696 26 14 re f",
        account() + "1 g 142 696 26 14 re f",
        "0 g 142 696 26 14 re f ".to_owned() + &account(),
        around.clone() + "1 g " + &line(144, 700, "4455"),
        around + "3 Tr " + &line(144, 700, "4455"),
    ]
    .iter()
    .enumerate()
    {
        let extracted = read("a.pdf", pdf(&[page]));
        let text = &extracted.pages[0].text;
        assert!(!text.contains("4455") && text.contains("account is") && text.contains("the bank"), "{index}: {text}");
        assert!(english(&extracted.warnings).concat().contains("covered"), "{index}");
    }
}

#[test]
fn a_highlight_an_underline_and_white_on_black_hide_nothing() {
    for page in [
        account(),
        "1 1 0 rg 142 696 26 14 re f 0 g ".to_owned() + &account(),
        account() + "143 698 m 167 698 l S",
        "0 g 60 690 300 30 re f 1 g ".to_owned() + &account(),
    ] {
        let extracted = read("a.pdf", pdf(&[&page]));
        assert_eq!(extracted.pages[0].text, "The account is 4455 at the bank.");
        assert!(extracted.warnings.is_empty());
    }
}

#[test]
fn a_line_through_a_word_strikes_it_out_however_it_is_drawn() {
    let quad = [143, 710, 167, 710, 143, 697, 167, 697].map(Object::from).to_vec();
    let mark = dictionary! { "Subtype" => "StrikeOut", "Rect" => rect([143, 697, 167, 710]), "QuadPoints" => quad };
    for file in [
        pdf(&[&(account() + "143.5 703 m 166.5 703 l S")]),
        pdf(&[&(account() + "143.5 702.7 23 0.6 re f")]),
        annotated(&account(), vec![mark]),
    ] {
        let extracted = read("a.pdf", file);
        assert_eq!(extracted.pages[0].text, "The account is at the bank.");
        assert_eq!(extracted.warnings.len(), 1);
    }
}

#[test]
fn text_printed_twice_for_boldness_is_read_once() {
    let twice = line(72, 700, "The fee is 950.") + "1 0 0 1 0.3 0 cm " + &line(72, 700, "The fee is 950.");
    assert_eq!(text("a.pdf", pdf(&[&twice])), "The fee is 950.");
}

#[test]
fn a_raised_note_mark_does_not_join_the_amount_before_it() {
    let page = "BT /F 10 Tf 72 700 Td (The cap is 500) Tj /F 6 Tf 4 Ts (1) Tj /F 10 Tf 0 Ts ( euros.) Tj ET";
    assert_eq!(text("a.pdf", pdf(&[page])), "The cap is 500¹ euros.");
}

#[test]
fn a_watermark_and_line_numbers_stay_out_of_the_sentences() {
    let words = "The tenant pays the rent on the first day of each month and keeps the premises in good repair until the lease ends and the keys have been handed back to the landlord or to an agent of the landlord.";
    let words: Vec<&str> = words.split(' ').collect();
    let lines = (1..)
        .zip(words.chunks(7))
        .map(|(row, words)| line(40, 720 - 14 * row, &row.to_string()) + &line(72, 720 - 14 * row, &words.join(" ")));
    let page = lines.collect::<String>() + "0.8 g BT /F 60 Tf 0.7 0.7 -0.7 0.7 70 570 Tm (DRAFT) Tj ET";
    assert_eq!(text("a.pdf", pdf(&[&page])).replace('\n', " "), words.join(" ") + "  DRAFT");
}

#[test]
fn a_sticky_note_is_a_comment_with_its_author() {
    let note = dictionary! {
        "Subtype" => "Text", "Rect" => rect([300, 700, 320, 720]), "T" => string("Reviewer"), "Contents" => string("Check this."),
    };
    let text = text("a.pdf", annotated(&account(), vec![note]));
    let (body, comment) = text.split_once("\n\n").unwrap();
    assert_eq!(body, "The account is 4455 at the bank.");
    assert!(
        comment.contains("Comment") && comment.contains("Reviewer") && comment.contains("Check this."),
        "{comment}"
    );
}

#[test]
fn the_values_and_ticks_of_a_form_stand_beside_their_labels() {
    let field = |kind: &str, y: i32, right: i32, value: Object| {
        dictionary! { "Subtype" => "Widget", "FT" => kind, "Rect" => rect([130, y - 3, right, y + 9]), "V" => value.clone(), "AS" => value }
    };
    let mut billing = field("Ch", 660, 250, string("y"));
    billing.set(
        "Opt",
        vec![Object::from(vec![string("m"), string("Monthly")]), vec![string("y"), string("Yearly")].into()],
    );
    let fields = vec![
        field("Btn", 580, 142, "Off".into()),
        field("Btn", 620, 142, "Yes".into()),
        billing,
        field("Tx", 700, 250, string("Harbour Ltd")),
    ];
    let labels = [(700, "Client:"), (660, "Billing:"), (620, "Audit:"), (580, "Payroll:")];
    let text = text("a.pdf", annotated(&labels.map(|(y, label)| line(72, y, label)).concat(), fields));
    let lines: Vec<String> =
        text.lines().filter(|line| !line.is_empty()).map(|line| line.replace(" | ", " ")).collect();
    assert_eq!(lines, ["Client: Harbour Ltd", "Billing: Yearly", "Audit: ☒", "Payroll: ☐"]);
}

#[test]
fn a_dynamic_form_gives_its_data_and_says_what_it_lacks() {
    let data = r#"<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/"><xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data><form><Turnover>48200</Turnover></form></xfa:data></xfa:datasets></xdp:xdp>"#;
    let mut document = pdf_document(&[&line(72, 700, "Please wait...")], None);
    let stream = document.add_object(lopdf::Stream::new(dictionary! {}, data.into()));
    let catalogue = document.catalog_mut().unwrap();
    catalogue.set("AcroForm", dictionary! { "XFA" => stream, "Fields" => Vec::<Object>::new() });
    catalogue.set("NeedsRendering", true);
    let extracted = read("a.pdf", saved(document));
    assert!(extracted.pages.iter().any(|page| page.text.contains("Turnover: 48200")), "{extracted:?}");
    assert!(english(&extracted.warnings).concat().contains("XFA"));
}

#[test]
fn justified_prose_is_not_a_table() {
    let lines = [
        "The   distributor   shall   use   its   best   efforts   to   promote   the",
        "products   in   the   territory,   and   shall   keep   a   staff   that   is",
        "trained   to   service   them,   at   its   own   cost   and   its   own",
        "risk.",
    ];
    let page: String = (0..).zip(lines).map(|(row, text)| line(72, 700 - 12 * row, text)).collect();
    assert_eq!(text("a.pdf", pdf(&[&page])), Vec::from_iter(lines.join(" ").split_whitespace()).join(" "));
}
