//! Asking: citations, stopping, failing, and what is kept.

use crate::support::*;

fn cut(text: &str, span: Span) -> String {
    String::from_utf16(&text.encode_utf16().collect::<Vec<_>>()[span.start as usize..span.end as usize]).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_citation_opens_its_quote_inside_its_passage() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let filler = "Über 😀 dieses Kapitel ist nichts zu sagen, und das bleibt auch so.\n\n".repeat(600);
    owner
        .add("", "safe.txt", &format!("{filler}Keys hang by the door. {}Tell nobody.\n\n{filler}", note(&secret)))
        .await;
    let answer = owner.ask(QUESTION).await;
    assert!(answer.grounded);
    assert_eq!(cut(&answer.message.text, answer.message.markers[0]), "[1]");

    let page =
        owner.ok(OpenCitation { conversation: answer.conversation_id, message: answer.message.id, number: 1 }).await;
    assert_eq!(cut(&page.text, page.quote), answer.message.citations[0].quote);
    assert_eq!(cut(&page.text, page.quote), note(&secret).trim());
    assert!(
        page.passage.start <= page.quote.start && page.quote.end <= page.passage.end && page.text.len() < filler.len()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_question_off_the_documents_is_told_so_and_still_answered() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.add("", "safe.txt", &note(&marker())).await;
    lab.echo.say("Lisbon [1].");
    let answer = owner.ask("Which city is Portugal's capital?").await.message;
    assert_eq!(
        (answer.text.as_str(), answer.grounding, answer.citations.len()),
        ("Lisbon.", Some(Grounding::Unrelated), 0)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn without_a_model_the_answer_is_the_passages() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    owner.ok(UseModel { choice: ModelChoice::None }).await;
    let answer = owner.ask(QUESTION).await.message;
    assert_eq!((answer.text, answer.ending), (format!("{} [1]", note(&secret).trim()), Some(Ending::Passages)));
    assert!(lab.echo.prompts().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stopped_answer_keeps_what_it_had_with_its_citations() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let slow = owner.ask_slowly(QUESTION).await;
    owner.ok(StopAnswer { conversation: slow.conversation }).await;
    let answer = slow.end().await.0.unwrap().message;
    assert!(answer.text.contains(&secret) && !answer.text.contains(Echo::ENDING));
    assert_eq!((answer.ending, answer.citations.len()), (Some(Ending::Stopped), 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_reply_keeps_the_question_and_a_retry_branches_from_it() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    lab.echo.break_off(true);
    assert_eq!(owner.refused(asking("Hello", None)).await, Code::ModelFailed);
    let conversation = owner.ok(ListConversations::default()).await[0].id;
    lab.echo.break_off(false);
    owner.ok(RetryAnswer { conversation, message: None }).await;
    let second = owner.ok(RetryAnswer { conversation, message: None }).await.message.id;
    let branch = owner.messages(conversation).await;
    assert_eq!((branch.len(), branch[1].id), (2, second));

    let export: Value = serde_json::from_str(&owner.export(conversation, ExportFormat::Json).await).unwrap();
    let parents: Vec<&Value> =
        export["conversations"][0]["messages"].as_array().unwrap().iter().map(|message| &message["parent"]).collect();
    assert_eq!(parents, [&Value::Null, &json!(0), &json!(0)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_conversation_leaves_no_row_and_an_empty_log() {
    let lab = Lab::new().await;
    let (owner, said) = (lab.workspace("firm").await, marker());
    owner.add("", "safe.txt", &note(&marker())).await;
    let conversation = owner.ask(&format!("{QUESTION} {said}")).await.conversation_id;
    owner.follow_up(conversation, QUESTION).await;
    assert_eq!(lab.tables_holding(owner.workspace, &said).await, ["conversations", "messages"]);
    let log_before = lab.files(owner.workspace)["data-1.db-wal"].len();
    owner.ok(DeleteConversation { conversation }).await;
    assert!(lab.files(owner.workspace)["data-1.db-wal"].len() < log_before / 4);
    assert!(lab.tables_holding(owner.workspace, &said).await.is_empty());
    assert_eq!(owner.refused(showing(conversation)).await, Code::NotFound);
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn the_built_in_model_answers_again_after_its_worker_dies_and_goes_with_the_lock() {
    use std::process::Command;

    let lab = Lab::with_models().await;
    // A name of its own, by which this test's worker is told from those of other tests.
    let name = marker();
    std::os::unix::fs::symlink(&lab.config.program, lab.file("lease.txt", "").with_file_name(&name)).unwrap();
    let lab = lab.another_app(|config| config.program = lab.path(&name));
    let signal_worker =
        move |signal: &str| Command::new("pkill").args([signal, "-f", &name]).status().unwrap().success();
    let owner = lab.workspace("firm").await;
    owner.ok(UseModel { choice: ModelChoice::Catalogue { name: ModelName::Starter } }).await;
    owner.add("", "lease.txt", "The lease began in spring. The monthly rent is 1,450 euros. Pets are banned.").await;
    owner.ok(FinishJobs {}).await;

    let kill = signal_worker.clone();
    let kills = carrel_core::Sink::new(move |progress| {
        if matches!(progress, Progress::Answer { .. }) {
            kill("-KILL");
        }
    });
    let request = asking("Write a long story about a lighthouse keeper.", None);
    assert_eq!(lab.app.call(Some(owner.handle), request, kills).await.unwrap_err().code(), Code::ModelFailed);

    let answer = owner.ask("How much is the monthly rent?").await;
    assert!(answer.grounded && answer.message.text.contains("1,450"), "{answer:?}");
    assert_eq!(answer.message.citations[0].quote, "The monthly rent is 1,450 euros.");
    assert!(signal_worker("-0"));
    owner.ok(Lock {}).await;
    assert!(!signal_worker("-0"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cited_page_is_drawn_for_whoever_may_read_its_revision() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let secret = marker();
    let added = owner.import(owner.adding(lab.file("safe.pdf", pdf(&note(&secret))), "")).await;
    let (ana, document) = (owner.invite("ana").await, added[0].id.unwrap());
    owner.share(&ana, document).await;
    let answer = ana.ask(QUESTION).await;
    // A reader gets the passage in the current revision while that has it, and then the quote alone.
    for (text, format) in [(note(&secret), Some("text".into())), ("A version that is no PDF.".into(), None)] {
        owner.revise(document, &text).await;
        let cited =
            ana.ok(OpenCitation { conversation: answer.conversation_id, message: answer.message.id, number: 1 }).await;
        assert!(cited.format == format && cited.text.contains(&secret));
    }
    let rule = owner.rule(Effect::Allow, &ana, Action::Manage, Target::Document(document)).await;

    let request =
        DrawCitation { conversation: answer.conversation_id, message: answer.message.id, number: 1, width: 612 };
    let drawing = ana.ok(request.clone()).await;
    let [line] = drawing.quote[..] else { panic!("{:?}", drawing.quote) };
    assert!(drawing.png.starts_with("iVBOR") && (drawing.width, drawing.height) == (612, 792));
    assert!(
        (line.x * 612.0 - 72.0).abs() < 4.0 && (line.y..line.y + line.height).contains(&(68.0 / 792.0)),
        "{line:?}"
    );
    owner.ok(ClearRule { rule }).await;
    assert_eq!(ana.refused(request).await, Code::NotFound);
}
