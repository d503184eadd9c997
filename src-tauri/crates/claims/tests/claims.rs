//! Each kind of wrong sentence, beside right ones that are worded otherwise.

use carrel_claims::{Finding, Source, check};

const LOAN: &[&str] = &[
    "The arrangement fee is £4,500, and the exit fee is £900.",
    "Default interest accrues at 2.25% a year.",
    "The Borrower may repay the loan by giving forty-five (45) days' notice to the Lender.",
    "The Borrower must insure the vessel.",
    "The Lender must register the mortgage.",
    "The Borrower shall not charter the vessel.",
    "The facility starts on 2 June 2027 and ends on 1 June 2032.",
    "The Borrower shall reimburse the Lender for its costs.",
    "The Lender may transfer the loan, provided that the Guarantor has been consulted.",
    "The Borrower must keep at least $1.2 million in its account each quarter.",
    "Neither party may disclose the terms without the consent of the other.",
    "A non-refundable deposit is held for the years 2027–2029.",
];

fn finding(sentences: &[&str], question: &str, claim: &str) -> Finding {
    let passage = sentences.join(" ");
    let source = |at: usize| Source {
        sentence: sentences[at],
        before: sentences.get(at.wrapping_sub(1)).unwrap_or(&""),
        passage: &passage,
        label: "Kittiwake facility.pdf cl. 7.4",
    };
    check(claim, question, &Vec::from_iter((0..sentences.len()).map(source)))
}

fn assert_all(sentences: &[&str], claims: &[&str], is_right: fn(&Finding) -> bool) {
    let findings = claims.iter().map(|claim| (claim, finding(sentences, "", claim)));
    assert_eq!(Vec::from_iter(findings.filter(|(_, finding)| !is_right(finding))), []);
}

fn is_backed(finding: &Finding) -> bool {
    matches!(finding, Finding::Backed(_))
}

fn is_contradicted(finding: &Finding) -> bool {
    matches!(finding, Finding::Contradicted(_))
}

#[test]
fn the_same_values_in_other_spellings_are_backed() {
    let claims = [
        "The arrangement fee is 4500 pounds.",
        "The exit fee is GBP 900.00.",
        "Under clause 7.4 of the Kittiwake agreement, default interest accrues at **2.25 percent** per annum.",
        "The Borrower must give the Lender 45 days' notice to repay the loan.",
        "Chartering the vessel is prohibited.",
        "The facility expires on June 1, 2032.",
        "It ends in 2032.",
        "A deposit is held for 2027.",
        "The Lender is reimbursed by the Borrower.",
        "The Lender can transfer the loan if the Guarantor is consulted.",
        "The Borrower has to keep a minimum of 1,200,000 dollars in its account.",
        "The Borrower must insure the vessel, and the Lender must register the mortgage.",
    ];
    assert_all(LOAN, &claims, is_backed);
}

#[test]
fn a_changed_value_party_negation_or_modal_is_contradicted() {
    let claims = [
        "Default interest accrues at 22.5% a year.",
        "Default interest accrues at 2.25% a month.",
        "The arrangement fee is €4,500.",
        "The Borrower may repay the loan by giving fifty days' notice.",
        "The Borrower may repay the loan by giving 45 weeks' notice.",
        "The Borrower must keep at least $1.2 billion in its account.",
        "The Borrower must keep up to $1.2 million in its account.",
        "The facility ends on 2 June 2027.",
        "The facility ends on 1 July 2032.",
        "The Borrower may charter the vessel.",
        "The Borrower need not insure the vessel.",
        "The Borrower may insure the vessel.",
        "The Borrower must register the mortgage.",
        "The Lender shall reimburse the Borrower for its costs.",
        "The Lender is reimbursed by the Guarantor.",
        "The Borrower is reimbursed by the Lender.",
        "The arrangement fee is £900.",
        "A refundable deposit is held.",
        "Either party may disclose the terms without consent.",
    ];
    assert_all(LOAN, &claims, is_contradicted);
}

#[test]
fn additions_strangers_and_dropped_conditions_are_not_backed() {
    let claims = [
        "The Lender may transfer the loan.",
        "Neither party may disclose the terms.",
        "The exit fee is £900, including legal advice and stamp duty.",
        "The vessel is insured with Tern Mutual.",
        "The Borrower must insure the mortgage.",
        "Insuring the vessel is the Lender's task.",
        "The Borrower must insure the document.",
        "The Borrower must keep $1.2 million in its account in total.",
        "Zebras hum.",
    ];
    assert_all(LOAN, &claims, |finding| {
        !matches!(finding, Finding::Backed(_) | Finding::Reworded { is_close: true, .. })
    });
}

#[test]
fn a_word_of_the_question_is_no_evidence() {
    let finding = finding(LOAN, "Must Tern Mutual insure the vessel?", "Tern Mutual must insure the vessel.");
    assert!(matches!(finding, Finding::Contradicted(_) | Finding::Unbacked(_)), "{finding:?}");
    assert_eq!(
        self::finding(LOAN, "What must the Borrower insure?", "The Borrower must insure."),
        Finding::Unbacked(Some(3))
    );
}

#[test]
fn a_bare_yes_no_or_number_is_judged_by_its_question() {
    for (question, claim, is_right) in [
        ("May the Borrower charter the vessel?", "No.", true),
        ("May the Borrower charter the vessel?", "Yes.", false),
        ("Must the Borrower insure the vessel?", "Yes.", true),
        ("Must the Borrower insure the vessel?", "No, the Lender must register the mortgage.", false),
        ("How much is the exit fee?", "£900.", true),
        ("How much is the exit fee?", "£4,500.", false),
    ] {
        let finding = finding(LOAN, question, claim);
        assert!(
            if is_right { is_backed(&finding) } else { is_contradicted(&finding) },
            "{question} {claim} {finding:?}"
        );
    }
}

#[test]
fn other_languages_have_the_same_checks() {
    let cases: [(&str, &[&str], &[&str]); 5] = [
        (
            "Der Käufer darf die Ware nicht vor Ablauf von vierzehn Tagen weitergeben.",
            &["Der Käufer darf die Ware nicht vor Ablauf von 14 Tagen weitergeben."],
            &[
                "Der Käufer darf die Ware vor Ablauf von 14 Tagen weitergeben.",
                "Der Verkäufer darf die Ware nicht vor Ablauf von 14 Tagen weitergeben.",
                "Der Käufer darf die Ware nicht vor Ablauf von vierzehn Wochen weitergeben.",
            ],
        ),
        (
            "O comprador deve pagar um sinal de 1.250,50 euros em dez dias.",
            &["O comprador deve pagar o sinal de € 1250,50 em 10 dias."],
            &["O comprador não deve pagar o sinal em dez dias.", "O comprador deve pagar o sinal em doze dias."],
        ),
        (
            "El proveedor debe entregar la mercancía en un plazo de veinte días.",
            &["El proveedor debe entregar la mercancía en 20 días."],
            &["El proveedor puede entregar la mercancía en un plazo de veinte días."],
        ),
        (
            "Le locataire ne doit pas fumer dans les locaux pendant six mois.",
            &["Le locataire ne doit pas fumer dans les locaux pendant 6 mois."],
            &["Le locataire doit fumer dans les locaux pendant six mois."],
        ),
        (
            "乙方不得在十五个工作日内转让货物。",
            &["乙方不得在15个工作日内转让货物。"],
            &[
                "乙方可以在十五个工作日内转让货物。",
                "甲方不得在十五个工作日内转让货物。",
                "乙方不得在十五日内转让货物。",
            ],
        ),
    ];
    for (sentence, right, wrong) in cases {
        assert_all(&[sentence], right, is_backed);
        assert_all(&[sentence], wrong, is_contradicted);
    }
}

#[test]
fn a_language_without_a_list_backs_only_its_own_clauses() {
    let sentence = ["Huurder mag het gehuurde niet aan een ander onderverhuren, en dat geldt ook voor de garage."];
    assert_all(&sentence, &["Huurder mag het gehuurde niet aan een ander onderverhuren."], is_backed);
    assert_all(&sentence, &["Huurder mag het gehuurde aan een ander onderverhuren."], |finding| !is_backed(finding));
}

#[test]
fn a_sentence_of_many_cases_backs_no_rewording() {
    let cases =
        ["A notice is received at once, if handed over, on the fifth day, if mailed, on the next day, if sent by \
        courier, and on the day of sending, if sent by email."];
    assert_eq!(finding(&cases, "", "A notice is received on the day it is posted."), Finding::Unbacked(Some(0)));
    assert!(is_backed(&finding(&cases, "", "A notice is received on the fifth day, if mailed.")));
}

#[test]
fn a_decade_is_no_year_and_a_time_limit_is_a_condition() {
    let sentences =
        ["The mill has been let since the 1990s.", "The Buyer may, at any time prior to shipment, cancel an order."];
    assert_all(
        &sentences,
        &["The mill has been let since the 1990s.", "The Buyer may cancel an order before shipment."],
        |finding| !matches!(finding, Finding::Unbacked(_) | Finding::Contradicted(_)),
    );
    assert_all(&sentences, &["The mill has been let since 1990.", "The Buyer may cancel an order."], |finding| {
        matches!(finding, Finding::Unbacked(_) | Finding::Contradicted(_))
    });
}

#[test]
fn a_reworded_question_is_no_answer() {
    let answer = finding(
        &["He also describes the repair of the roof."],
        "Who wrote about the repair of the roof?",
        "He wrote about the repair of the roof.",
    );
    assert_eq!(answer, Finding::Unbacked(Some(0)));
}
