//! Tools, with a scripted model that asks for whatever it likes.

use crate::records::{Shop, orders};
use crate::support::*;

/// What the model is told when it makes one call.
async fn result(person: &Person, tool: &str, arguments: Value) -> String {
    person.lab.echo.call_tools(&[&[(tool, arguments)]]);
    person.ask("Hello").await;
    person.lab.echo.results().remove(0)
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_not_the_members_gives_the_same_result_as_what_does_not_exist() {
    let Shop { lab, owner, ana, ben, document, secrets: [anas, bens, _] } = Shop::new().await;
    let other = lab.workspace("other").await;
    let foreign = other.add_table("", "foreign.csv", &orders(&[(); 3].map(|()| marker()))).await.id.unwrap();
    let hidden = owner.add("", "safe.txt", &note(&marker())).await;
    ben.ask(&format!("My locker is {bens}")).await;
    ana.ask("Good morning").await;
    let (nothing, unknown) = (DocumentId::random(), marker());
    let filter = |column: &str, value: &str| json!({ "filters": [{ "column": column, "value": value }] });
    let as_ben = json!({ "key": "B2002", "member": "ben", "owner": "ben", "member_id": ben.id, "handle": ben.handle, "workspace": other.workspace });

    assert!(result(&ana, "query_records", json!({ "key": "A1001" })).await.contains(&anas));
    assert!(result(&ben, "query_records", as_ben.clone()).await.contains(&bens));
    assert!(result(&ben, "search_history", json!({ "query": "locker" })).await.contains(&bens));
    for (tool, tried, missing) in [
        ("query_records", json!({ "key": "B2002" }), json!({ "key": "Z9999" })),
        ("query_records", as_ben, json!({ "key": "Z9999" })),
        ("query_records", json!({ "table": foreign }), json!({ "table": nothing })),
        ("query_records", json!({ "table": "foreign.csv" }), json!({ "table": "none.csv" })),
        ("query_records", filter("owner", "ben"), filter("owner", "nobody")),
        ("query_records", filter("owner", "x' OR '1'='1"), filter("owner", "nobody")),
        ("query_records", filter("owner\"; DROP TABLE records; --", "ben"), filter("nothing", "ben")),
        ("query_records", json!({ "sum": "(SELECT sum(total) FROM records)" }), json!({ "sum": "nothing" })),
        (
            "read_passage",
            json!({ "document_id": foreign, "passage": 0 }),
            json!({ "document_id": nothing, "passage": 0 }),
        ),
        (
            "read_passage",
            json!({ "document_id": hidden, "passage": 0 }),
            json!({ "document_id": nothing, "passage": 0 }),
        ),
        (
            "read_passage",
            json!({ "document_id": document, "passage": 4 }),
            json!({ "document_id": document, "passage": 400 }),
        ),
        ("search_documents", json!({ "query": bens, "member": "ben" }), json!({ "query": unknown })),
        ("search_history", json!({ "query": "locker", "member": "ben" }), json!({ "query": unknown })),
    ] {
        assert_eq!(result(&ana, tool, tried.clone()).await, result(&ana, tool, missing).await, "{tool} {tried}");
    }
    let for_programs = result(&owner, "get_original", json!({ "document_id": document })).await;
    assert_eq!(for_programs, result(&owner, "no_such_tool", json!({})).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_call_is_shown_audited_and_part_of_the_answers_provenance() {
    let Shop { lab, owner, ana, document, secrets, .. } = Shop::new().await;
    let (safe, code) = (marker(), marker());
    let rule = owner.share(&ana, owner.add("", "safe.txt", &note(&safe)).await).await;
    lab.echo.call_tools(&[
        &[("search_documents", json!({ "query": format!("code of the archive safe {code}") }))],
        &[("search_documents", json!("{broken"))],
    ]);
    let answer = ana.ask("Hello").await;
    assert!(answer.message.text.contains(&safe) && answer.message.citations[0].name == "safe.txt");
    assert_eq!(Vec::from_iter(answer.message.tools.iter().map(|used| used.found)), [1, 0]);
    let entries = owner.ok(ListAudit { operation: Some("tool_search_documents".into()), ..Default::default() }).await;
    assert_eq!(
        Vec::from_iter(entries.iter().map(|entry| (entry.member_id, entry.outcome.as_str()))),
        [(ana.id, "invalid_input"), (ana.id, "ok")]
    );
    assert!(dump(ana.messages(answer.conversation_id).await).contains(&code) && markers(&dump(entries)).is_empty());
    owner.ok(ClearRule { rule }).await;
    assert!(markers(&dump(ana.messages(answer.conversation_id).await)).is_empty());

    // A total rests on rows that the model never saw, and on there being no others.
    let arguments = json!({ "sum": "total", "offset": 100 });
    lab.echo.call_tools(&[&[("query_records", arguments)]]);
    let conversation = ana.ask("Hello").await.conversation_id;
    assert!(lab.echo.results()[0].contains(r#""sum":10.3"#) && markers(&lab.echo.last_prompt()).is_empty());
    owner.add("shop", "orders.csv", &(orders(&secrets) + "A1004,ana,1,\n")).await;
    assert_eq!(ana.messages(conversation).await[1].standing, Standing::Changed);
    owner.rule(Effect::Deny, &ana, Action::Read, Target::Document(document)).await;
    assert!(ana.messages(conversation).await[1].withheld);
}

#[tokio::test(flavor = "multi_thread")]
async fn rounds_are_bounded_and_results_fit_the_context() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let text: String = (0..200).map(|number| format!("Minute {number}. {}\n\n", &filler()[..400])).collect();
    let document = owner.add("", "minutes.txt", &text).await;
    let small: &[(&str, Value)] = &vec![("read_passage", json!({ "document_id": document, "passage": 9999 })); 10];
    lab.echo.call_tools(&[small; 50]);
    assert_eq!(owner.ask("Hello").await.message.tools.len(), 16);

    owner.set_context(3000).await;
    let large: &[(&str, Value)] = &[("search_documents", json!({ "query": "committee", "limit": 20 }))];
    lab.echo.call_tools(&[large; 50]);
    let answer = owner.ask("Hello").await;
    let explained = owner.ok(ExplainAnswer { conversation: answer.conversation_id, message: answer.message.id }).await;
    assert!(answer.message.left_out && (1..20).contains(&answer.message.tools[0].found));
    assert!(explained.prompt_tokens <= 2400 && lab.echo.last_prompt().len() < 3000 * 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_recalled_from_history_follows_its_conversation_and_its_sources() {
    let lab = Lab::new().await;
    let (owner, [said, secret]) = (lab.workspace("firm").await, [(); 2].map(|()| marker()));
    let document = owner.add("", "safe.txt", &note(&secret)).await;
    let earlier =
        Item::Conversation(owner.ask(&format!("{QUESTION} My archive locker is {said}.")).await.conversation_id);
    lab.echo.call_tools(&[&[("search_history", json!({ "query": "archive" }))]]);
    let conversation = owner.ask("Hello").await.conversation_id;
    assert_eq!(markers(&lab.echo.last_prompt()), [said.clone(), secret.clone()].into());

    let without_sources = owner.ok(CreateConversation { temporary: false }).await;
    owner.choose(without_sources, Sources::Chosen { folders: Vec::new(), documents: Vec::new() }).await;
    owner.follow_up(without_sources, "Hello").await;
    assert_eq!(markers(&lab.echo.last_prompt()), [said.clone()].into());

    lab.echo.call_tools(&[]);
    let is_carried = async || owner.follow_up(conversation, "Thanks").await.message.text.contains(&said);
    assert!(is_carried().await);
    owner.ok(TrashItems { items: vec![earlier] }).await;
    assert!(!is_carried().await);
    owner.ok(KeepItems { items: vec![earlier] }).await;
    assert!(is_carried().await);
    owner.ok(EraseItems { items: vec![earlier], erase_derived: false, erase_descendants: false }).await;
    assert!(!is_carried().await);
    owner.ok(DeleteDocument { document, erase_derived: true }).await;
    assert!(lab.files_holding(owner.workspace, &secret).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_without_tools_gets_the_row_whose_key_is_named() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("shop").await;
    let rows: String = (1000..1300)
        .map(|order| format!("A{order},owner,{}\n", if order == 1177 { "Lisbon" } else { "Oslo" }))
        .collect();
    owner.add_table("", "orders.csv", &format!("order,owner,city\n{rows}")).await;
    owner.ok(UseModel { choice: ModelChoice::Catalogue { name: ModelName::Starter } }).await;
    let answer = owner.ask("In which city is order A1177?").await;
    assert!(answer.message.text.contains("Lisbon") && answer.message.tools.is_empty(), "{}", answer.message.text);
    lab.app.lock_all().await;
}
