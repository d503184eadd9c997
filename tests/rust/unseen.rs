//! A seeded property: no name or text of a hidden document changes a scope, a chip, a verdict or a word.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

/// Some are one letter apart, so that a hidden name could turn a misspelling into a word.
const PARTIES: [&str; 6] = ["Halden", "Halder", "Birchwood", "Burchwood", "Kittiwake", "Quay"];
const KINDS: [&str; 3] = ["lease", "supply agreement", "loan agreement"];
const SUBJECTS: [&str; 6] = ["Insurance", "Notice", "Interest", "Deposit", "Audit", "Storage"];

struct Dice(StdRng);

impl Dice {
    fn of(&mut self, all: &[&'static str]) -> &'static str {
        all.choose(&mut self.0).unwrap()
    }

    /// A name and a text.
    fn document(&mut self, number: usize) -> (String, String) {
        let (party, other, kind, term) = (self.of(&PARTIES), self.of(&PARTIES), self.of(&KINDS), self.of(&SUBJECTS));
        if self.0.random_ratio(1, 5) {
            return (
                format!("{party} fees {number}.csv"),
                format!("item,party,amount\nA,{other},{number}\nB,{party},9\n"),
            );
        }
        let mut text = format!("A {kind} between {party} and {other} (the “{term}”).");
        for clause in 1..=self.0.random_range(2..6) {
            let (subject, amount) = (self.of(&SUBJECTS), self.0.random_range(10..900));
            text += &format!("\n\n{clause}. {subject}. {} pays {amount} euros for {subject}.", self.of(&PARTIES));
        }
        (format!("{party} {kind} {number}.txt"), text)
    }

    fn question(&mut self) -> String {
        let (party, kind, subject) = (self.of(&PARTIES), self.of(&KINDS), self.of(&SUBJECTS));
        match self.0.random_range(0..8) {
            0 => format!("What is paid for {subject} under the {party} {kind}?"),
            1 => format!("What does {party} pay for {subject}?"),
            2 => format!("What does clause {} of the {kind} say?", self.0.random_range(1..6)),
            3 => format!("How is “{subject}” defined?"),
            4 => format!("And in the {party} {kind}?"),
            5 => format!("Who are the parties to the agreement with {party}?"),
            6 => format!("What is the total for {party}?"),
            _ => format!("Who pays for {subject}?"),
        }
    }
}

/// All that a member and their model see of conversations of two questions each.
async fn seen(person: &Person, questions: &[String]) -> Vec<String> {
    let mut all = Vec::new();
    for turns in questions.chunks(2) {
        let mut conversation = None;
        for question in turns {
            let chips = person.ok(UnderstandQuestion { question: question.clone(), conversation }).await;
            let before = person.lab.echo.prompts().len();
            let answer = person.ok(asking(question, conversation)).await;
            let Message { text, grounding, citations, searched, unverified, .. } = answer.message;
            all.push(dump((question, chips, text, grounding, citations, searched, unverified)));
            all.extend(person.lab.echo.prompts()[before..].concat());
            conversation = Some(answer.conversation_id);
        }
    }
    all
}

#[tokio::test(flavor = "multi_thread")]
async fn hidden_documents_change_nothing_in_any_answer() {
    for seed in 0..times(3, 20) {
        let (lab, mut dice) = (Lab::new().await, Dice(StdRng::seed_from_u64(seed)));
        let owner = lab.workspace("firm").await;
        let ana = owner.invite("ana").await;
        let open = owner.folder("open").await;
        owner.rule(Effect::Allow, &ana, Action::Download, Target::Folder(open)).await;
        for (name, text) in (0..4).map(|number| dice.document(number)) {
            owner.add("open", &name, &text).await;
        }
        lab.echo.say("Halden pays 410 euros for Insurance.");
        let questions = Vec::from_iter((0..16).map(|_| dice.question()));
        let before = seen(&ana, &questions).await;

        let closed = owner.folder("closed").await;
        for (name, text) in (4..12).map(|number| dice.document(number)) {
            owner.add("closed", &name, &text).await;
        }
        assert_eq!(seen(&ana, &questions).await, before, "seed {seed}");
        let rule = owner.rule(Effect::Allow, &ana, Action::Download, Target::Folder(closed)).await;
        assert_ne!(seen(&ana, &questions).await, before, "seed {seed}");
        owner.ok(ClearRule { rule }).await;
        assert_eq!(seen(&ana, &questions).await, before, "seed {seed}");
    }
}
