//! A question gets the right clause of the document that it names, or is told that there is none.

use std::sync::{Arc, Mutex};

use crate::support::*;

const HALDEN: &str = "Supply agreement between Halden Mills and Quay Bakers (the “Baker”)\n\n\
    1. Price. Flour costs 410 euros a tonne.\n\n\
    2. Notice. Either party may end this agreement with ninety days of notice.\n\n\
    3. Law. English law governs this agreement.";
const BIRCH: &str = "Supply agreement between Birch Dairy and Quay Bakers\n\n\
    1. Insurance. The dairy carries liability insurance of two million euros.\n\n\
    2. Notice. Either party may end this agreement with thirty days of notice.\n\n\
    3. Law. Scots law governs this agreement.";

async fn firm(lab: &Lab) -> (Person, [DocumentId; 2]) {
    let owner = lab.workspace("firm").await;
    let documents = [
        owner.add("", "Halden supply agreement.txt", HALDEN).await,
        owner.add("", "Birch supply agreement.txt", BIRCH).await,
    ];
    owner.ok(FinishJobs {}).await;
    (owner, documents)
}

/// The first word of the name of each document that an answer cites.
fn cited(answer: &Answer) -> Vec<&str> {
    let mut names = Vec::from_iter(answer.message.citations.iter().map(|one| one.name.split(' ').next().unwrap()));
    names.sort_unstable();
    names.dedup();
    names
}

#[track_caller]
fn assert_quotes(answer: &Answer, document: &str, words: &str) {
    assert!(answer.grounded && answer.message.citations[0].quote.contains(words), "{answer:?}");
    assert_eq!(cited(answer), [document]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_named_document_is_the_scope_and_a_follow_up_keeps_the_scope_or_the_question() {
    let lab = Lab::with_models().await;
    let (owner, [_, birch]) = firm(&lab).await;
    owner.ok(UseModel { choice: ModelChoice::None }).await;
    let first = owner.ask("What law governs the Halden agreement?").await;
    assert_quotes(&first, "Halden", "English law");
    let conversation = first.conversation_id;
    let kept = owner.ok(UnderstandQuestion { question: String::new(), conversation: Some(conversation) }).await;
    assert_eq!(kept[0].name, "Halden supply agreement.txt");
    assert_quotes(
        &owner.follow_up(conversation, "With how much notice may a party end it?").await,
        "Halden",
        "ninety days",
    );
    assert_quotes(&owner.follow_up(conversation, "And in the Birch agreement?").await, "Birch", "thirty days");

    assert_eq!(cited(&owner.ask("What law governs the Halden and Birch agreements?").await), ["Birch", "Halden"]);
    let chosen = Ask { documents: Some(vec![birch]), ..asking("What law governs the agreement?", None) };
    assert_quotes(&owner.ok(chosen).await, "Birch", "Scots law");
    let everywhere = Ask { documents: Some(vec![]), ..asking("What does flour cost?", Some(conversation)) };
    assert_quotes(&owner.ok(everywhere).await, "Halden", "410 euros");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clause_and_a_term_are_looked_up_in_the_outline() {
    let lab = Lab::new().await;
    let (owner, _) = firm(&lab).await;
    owner.ok(UseModel { choice: ModelChoice::None }).await;
    let clause = owner.ask("What does clause 2 of the Birch agreement say?").await;
    assert_quotes(&clause, "Birch", "thirty days");
    assert!(clause.message.citations[0].quote.starts_with("2. Notice"));
    assert_quotes(&owner.ask("How is “Baker” defined?").await, "Halden", "(the “Baker”)");
    assert_quotes(&owner.ask("Who are the parties to the Birch agreement?").await, "Birch", "Birch Dairy and Quay");
    let missing = owner.ask("What does clause 7.2 of the Birch agreement say about notice?").await.message;
    assert_eq!((missing.grounding, missing.citations.len()), (Some(Grounding::NotFound), 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn what_a_named_document_lacks_is_not_found_and_no_model_fills_the_gap() {
    let lab = Lab::with_models().await;
    let (owner, _) = firm(&lab).await;
    for (question, searched) in
        [("What insurance does the Halden agreement require?", 1), ("What law governs the Kittiwake agreement?", 0)]
    {
        let answer = owner.ask(question).await;
        assert!(!answer.grounded && !cited(&answer).contains(&"Birch") && lab.echo.prompts().is_empty(), "{answer:?}");
        let Message { grounding, searched: all, .. } = answer.message;
        assert_eq!(
            (grounding, all.iter().filter(|one| one.found == Some(false)).count()),
            (Some(Grounding::NotFound), searched)
        );
    }
    lab.echo.say("Dear Halden Mills, please send your certificate.");
    let draft = owner.ask("Draft a note that asks about insurance for the Halden agreement.").await;
    assert!(draft.message.text.starts_with("Dear"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_quotes_come_before_the_model_and_a_contradiction_is_marked_in_every_export() {
    let lab = Lab::new().await;
    let (owner, _) = firm(&lab).await;
    lab.echo.say("Flour costs 41 euros a tonne. The price of flour is 410 euros.");
    let news = Arc::new(Mutex::new(Vec::new()));
    let heard = news.clone();
    let sink = carrel_core::Sink::new(move |progress| heard.lock().unwrap().push(json!(progress)));
    let request = asking("What does flour cost under the Halden agreement?", None);
    let answer = lab.app.call(Some(owner.handle), request, sink).await.unwrap();
    let second = news.lock().unwrap()[1].clone();
    assert!(second["kind"] == "evidence" && dump(&second).contains("410 euros"), "{second}");
    assert!(
        lab.echo.last_prompt().contains("Halden supply agreement.txt")
            && lab.echo.last_prompt().contains("Today is 20")
    );

    let Message { grounding, unverified, corrections, citations, .. } = &answer.message;
    assert_eq!((*grounding, unverified.len(), corrections[0].citation), (Some(Grounding::Unbacked), 1, 1));
    assert_eq!(citations[0].quote, "Flour costs 410 euros a tonne.");
    for format in [ExportFormat::Markdown, ExportFormat::Html, ExportFormat::Json] {
        assert!(
            owner.export(answer.conversation_id, format).await.contains("Source 1 contradicts: “Flour costs 41 euros")
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hidden_documents_name_or_text_changes_no_scope_verdict_or_word() {
    let lab = Lab::new().await;
    let (owner, documents) = firm(&lab).await;
    let ana = owner.invite("ana").await;
    for document in documents {
        owner.share(&ana, document).await;
    }
    owner.ok(UseModel { choice: ModelChoice::None }).await;
    let questions = [
        "What law governs the Kittiwake agreement?",
        "What law governs the Halden agreement?",
        "What law governs the Halder agreement?",
        "What law governs the supply agreement?",
        "What insurance must Halden carry?",
        "What does clause 4 say?",
        "How is “Vessel” defined?",
    ];
    let seen = async || {
        let mut all = Vec::new();
        for question in questions {
            let chips = ana.ok(UnderstandQuestion { question: question.into(), conversation: None }).await;
            let Message { text, grounding, citations, searched, .. } = ana.ask(question).await.message;
            all.push(dump((chips, text, grounding, citations, searched)));
        }
        all
    };
    let before = seen().await;
    let text = "Halder lets the boat (the “Vessel”).\n\n1. Law. Irish law governs this agreement.\n\n2. Keys. Two.\n\n\
        3. Fuel. None.\n\n4. Insurance. Halden must carry insurance.";
    let hidden = owner.add("", "Kittiwake Halden supply agreement.txt", text).await;
    assert_eq!(seen().await, before);

    let rule = owner.share(&ana, hidden).await;
    assert!(seen().await.iter().zip(&before).all(|(after, before)| after != before));
    let conversation = ana.ask("Is zebra racing allowed by the Kittiwake agreement?").await.conversation_id;
    let shown = async || {
        let chips = ana.ok(UnderstandQuestion { question: String::new(), conversation: Some(conversation) }).await;
        dump((chips, &ana.messages(conversation).await[1]))
    };
    assert!(shown().await.contains("Kittiwake"));
    owner.ok(ClearRule { rule }).await;
    assert!(!shown().await.contains("Kittiwake"));
}

const QUAY: &str = r"{\rtf1 {\footer Bank account for payments: DE89 3704 0044 0532 0130 00\par}
    1. Source code. The Customer shall not copy the source code.\par\par
    2. Title. Title to the Products passes to the Customer on full payment.\par\par
    3. Delay. Neither party is in breach of this agreement if an act of God keeps it from performing.\par\par
    4. Interest. Late payments bear interest at eight percent a year.\par}";

#[tokio::test(flavor = "multi_thread")]
async fn a_clause_is_found_in_a_contracts_words_and_neither_a_like_one_nor_a_footer_passes_for_it() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    owner.add("", "Quay agreement.rtf", QUAY).await;
    owner.ok(FinishJobs {}).await;
    lab.echo.say("Yes, the Quay agreement has a force majeure clause.");
    assert_quotes(&owner.ask("Does the Quay agreement have a force majeure clause?").await, "Quay", "act of God");
    lab.echo.say("No, the Quay agreement does not have a force majeure clause.");
    assert!(!owner.ask("Does the Quay agreement have a force majeure clause?").await.grounded);

    owner.ok(UseModel { choice: ModelChoice::None }).await;
    assert_quotes(
        &owner.ask("When does ownership of the goods pass under the Quay agreement?").await,
        "Quay",
        "Title to",
    );
    assert!(!owner.ask("Does the Quay agreement provide for source code escrow?").await.grounded);
    let footer = owner.ask("What is the bank account for payments in the Quay agreement?").await.message;
    assert!(footer.grounding == Some(Grounding::Unsure) && footer.citations[0].quote.contains("DE89"), "{footer:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_programs_search_gets_the_scope_the_quote_and_the_verdict() {
    let lab = Lab::with_models().await;
    let (owner, documents) = firm(&lab).await;
    let pass = owner.issue(&documents.map(Target::Document), Action::Read).await;
    let search = async |query: &str| {
        let found = lab.use_pass(&pass, "search_documents", json!({ "query": query })).await.unwrap();
        serde_json::from_str::<Value>(&found).unwrap()["results"].as_array().unwrap().clone()
    };
    let law = search("What law governs the Birch agreement?").await;
    assert!(
        law[0]["answers"] == true && dump(&law[0]["quote"]).contains("Scots law") && !dump(&law).contains("Halden")
    );
    assert!(dump(&search("clause 1 of the Halden agreement").await[0]["quote"]).contains("1. Price"));
    let missing = search("What insurance does the Halden agreement require?").await;
    assert!(!missing.is_empty() && missing.iter().all(|one| one["answers"] == false));
}
