//! What a prompt holds: its budget, summaries, follow-ups, whole documents, and "What the model saw".

use carrel_core::Sink;

use crate::support::*;

fn kinds(explanation: &Explanation) -> Vec<(PromptItemKind, Option<Omission>)> {
    explanation.items.iter().map(|item| (item.kind, item.omitted)).collect()
}

async fn explained(person: &Person, answer: &Answer) -> Explanation {
    person.ok(ExplainAnswer { conversation: answer.conversation_id, message: answer.message.id }).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_conversation_is_summarised_within_the_context_and_rebuilt_without_a_revoked_source() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, first, secret) = (owner.invite("ana").await, marker(), marker());
    let rule = owner.share(&ana, owner.add("", "safe.txt", &note(&secret)).await).await;
    owner.set_context(4096).await;
    let conversation = ana.ask(&format!("{first} {QUESTION}")).await.conversation_id;
    for _ in 0..10 {
        ana.follow_up(conversation, &filler()).await;
        ana.ok(FinishTurn { conversation }).await;
    }
    let summary = ana.ok(ReadSummary { conversation }).await.unwrap();
    assert!(summary.text.contains(&first) && summary.text.contains(&secret) && summary.turns >= 9);
    assert_eq!((summary.documents, summary.outdated), (vec!["safe.txt".into()], false));
    let sent = lab.echo.prompts().len();
    let answer = ana.follow_up(conversation, "Which locker is mine?").await;
    assert_eq!(lab.echo.prompts().len(), sent + 1, "the job had made the summary that the question needed");
    assert!(
        kinds(&explained(&ana, &answer).await).contains(&(PromptItemKind::Summary, None)) && !answer.message.left_out
    );

    owner.ok(ClearRule { rule }).await;
    let summary = ana.ok(ReadSummary { conversation }).await.unwrap();
    assert_eq!((summary.text.as_str(), summary.standing, summary.outdated), ("", Standing::Withheld, true));
    let sent = lab.echo.prompts().len();
    assert_eq!(markers(&ana.follow_up(conversation, "Which locker is mine?").await.message.text), [first].into());
    assert!(!dump(&lab.echo.prompts()[sent..]).contains(&secret));
    // Three letters to a token is Carrel's estimate for such text.
    assert!(lab.echo.prompts().iter().all(|prompt| prompt.concat().len() < 3 * 3072));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_window_rebuilds_a_summary_unasked_and_a_summary_stays_on_its_branch() {
    let lab = Lab::new().await.another_app(|config| config.background = true);
    let (owner, old, new, said) = (lab.workspace("firm").await, marker(), marker(), marker());
    let document = owner.add("", "safe.txt", &note(&old)).await;
    owner.set_context(4096).await;
    let conversation = owner.ask(QUESTION).await.conversation_id;
    let second = owner.follow_up(conversation, &format!("{said} {}", filler())).await;
    for _ in 0..3 {
        owner.follow_up(conversation, &filler()).await;
    }
    owner.revise(document, &note(&new)).await;
    let rebuilt = eventually(async {
        loop {
            match owner.ok(ReadSummary { conversation }).await {
                Some(summary) if !summary.outdated => break summary,
                _ => tokio::time::sleep(std::time::Duration::from_millis(50)).await,
            }
        }
    });
    assert_eq!(markers(&rebuilt.await.text), [said].into());

    let edited = owner.messages(conversation).await[2].id;
    assert_ne!(edited, second.message.id);
    let answer = owner.ok(Ask { replaces: Some(edited), ..asking("Hello", Some(conversation)) }).await;
    assert!(markers(&answer.message.text).is_empty() && owner.ok(ReadSummary { conversation }).await.is_none());
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_question_that_cannot_fit_is_refused_with_its_size_and_the_conversation_goes_on() {
    let lab = Lab::new().await;
    let (owner, first) = (lab.workspace("firm").await, marker());
    let conversation = owner.ask(&first).await.conversation_id;
    let error = owner.call(asking(&"word ".repeat(30_000), Some(conversation))).await.unwrap_err();
    assert!(error.code() == Code::InvalidInput && error.to_string().contains("it has 500"), "{error}");
    let answer = owner.follow_up(conversation, "And now?").await;
    assert!(answer.message.text.contains(&first) && lab.echo.prompts().len() == 2);
    assert!(
        kinds(&explained(&owner, &answer).await).contains(&(PromptItemKind::EarlierQuestion, Some(Omission::NoRoom)))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn what_does_not_fit_is_said_to_be_left_out() {
    let lab = Lab::new().await;
    let (owner, wanted) = (lab.workspace("firm").await, marker());
    owner.set_context(2048).await;
    owner.remember(&format!("My locker is {wanted}.")).await;
    for _ in 0..8 {
        owner.remember(&format!("Another fact is {}.", marker())).await;
    }
    let answer = owner.ask("Which locker is mine?").await;
    let explanation = explained(&owner, &answer).await;
    let seen = explanation.items.iter().filter(|item| item.omitted.is_none()).flat_map(|item| markers(&item.text));
    assert_eq!(markers(&lab.echo.last_prompt()), seen.collect());
    assert!(answer.message.left_out && answer.message.text.contains(&wanted));
    assert!(explanation.items.len() == 10 && explanation.prompt_tokens <= 1536 && explanation.context_tokens == 2048);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_the_model_saw_follows_the_rights_of_today() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, secret) = (owner.invite("ana").await, marker());
    let rule = owner.share(&ana, owner.add("", "safe.txt", &note(&secret)).await).await;
    let settings = ChatSettings { instructions: "Use British spelling.".into(), ..owner.ok(GetChatSettings {}).await };
    owner.ok(SetChatSettings { settings }).await;
    let memory = ana.remember("I am a solicitor.").await;
    let answer = ana.follow_up(ana.ask(QUESTION).await.conversation_id, QUESTION).await;
    let explanation = explained(&ana, &answer).await;
    use PromptItemKind::*;
    assert_eq!(
        kinds(&explanation),
        [Instructions, Memory, EarlierQuestion, EarlierAnswer, Passage, Question].map(|kind| (kind, None))
    );
    assert!(explanation.items[..3].iter().all(|item| item.tokens > 0 && lab.echo.last_prompt().contains(&item.text)));
    assert!(dump(&explanation).contains(&secret) && dump(&explanation).contains("safe.txt"));

    owner.ok(ClearRule { rule }).await;
    ana.ok(DeleteMemory { memory }).await;
    let explanation = explained(&ana, &answer).await;
    use Standing::*;
    assert_eq!(
        explanation.items.iter().map(|item| item.standing).collect::<Vec<_>>(),
        [Current, Removed, Current, Withheld, Withheld, Current]
    );
    assert!([&secret, "safe.txt", "solicitor"].iter().all(|gone| !dump(&explanation).contains(gone)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_follow_up_finds_the_passages_of_its_subject_and_a_new_subject_or_a_greeting_does_not() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    owner.add("", "lease.txt", "The lease has two break clauses. The first lets the tenant leave in May 2027. The other allows an exit in June 2029.").await;
    owner.add("", "race.txt", "Maya came second in the one race that the club held.").await;
    owner.add("", "parties.txt", "The tenant signed the lease in Leeds.").await;
    owner.add("", "card.txt", "Everyone signed.").await;
    owner.add("", "menu.txt", "The canteen serves soup on Mondays.").await;
    owner.ok(FinishJobs {}).await;
    lab.echo.say("The first lets the tenant leave in May 2027.");
    let conversation = owner.ask("When does the first break clause of the lease apply?").await.conversation_id;

    lab.echo.say("The other allows an exit in June 2029.");
    let answer = owner.follow_up(conversation, "And the second one?").await;
    assert!(answer.grounded && answer.message.citations[0].name == "lease.txt", "{answer:?}");
    owner.follow_up(conversation, "Who signed it?").await;
    let passages = lab.echo.prompts().pop().unwrap().pop().unwrap();
    assert!(passages.contains("[1] From parties.txt"), "{passages}");
    lab.echo.say("The canteen serves soup on Mondays.");
    assert_eq!(owner.follow_up(conversation, "What about the canteen?").await.message.citations[0].name, "menu.txt");

    lab.echo.say("Gladly.");
    for (question, grounding) in [
        ("Thanks a lot!", Grounding::General),
        ("My office is in Leeds.", Grounding::General),
        ("Is it raining?", Grounding::Unrelated),
        ("Who painted the Mona Lisa?", Grounding::Unrelated),
    ] {
        let answer = owner.follow_up(conversation, question).await.message;
        assert_eq!(
            (answer.text.as_str(), answer.grounding, answer.unverified.len()),
            ("Gladly.", Some(grounding), 0),
            "{question}"
        );
    }
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_built_in_model_reads_only_what_a_follow_up_adds_until_a_right_changes() {
    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    owner.ok(UseModel { choice: ModelChoice::Catalogue { name: ModelName::Starter } }).await;
    owner.ok(ConfigureAudit { diagnostics_minutes: Some(10) }).await;
    let document = owner
        .add("", "lease.txt", "The monthly rent is 1,450 euros. The rent is due on the third of each month.")
        .await;
    owner.ok(FinishJobs {}).await;
    let tokens = async || {
        let entry = owner.ok(ListAudit { operation: Some("ask".into()), ..Default::default() }).await.remove(0);
        entry
            .details
            .map(|details| (details.diagnostics["cached_tokens"], details.diagnostics["prompt_tokens"]))
            .unwrap()
    };
    let conversation = owner.ask("How much is the monthly rent?").await.conversation_id;
    let (_, first) = tokens().await;
    let answer = owner.follow_up(conversation, "When is the rent due?").await;
    assert!(answer.grounded && tokens().await.0 > 0.6 * first, "{answer:?}");

    owner.ok(DeleteDocument { document, erase_derived: false }).await;
    let answer = owner.follow_up(conversation, "How much is the monthly rent?").await;
    assert!(tokens().await.0 < 0.3 * first && !answer.message.text.contains("1,450"), "{answer:?}");
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_prompt_that_offers_tools_is_carried_on_too_and_counts_them_once() {
    use PromptItemKind::*;

    let lab = Lab::with_models().await;
    let owner = lab.workspace("firm").await;
    let starter = carrel_models::Store::new(lab.config.models.clone()).chat_model(carrel_models::ModelName::Starter);
    let file = crate::tool_template::with_tool_template(&starter.unwrap(), &lab.directory("model"));
    owner.ok(UseModel { choice: ModelChoice::File { ticket: lab.app.offer(vec![file]) } }).await;
    owner.ok(ConfigureAudit { diagnostics_minutes: Some(10) }).await;
    let lease = "The monthly rent is 1,450 euros. The rent is due on the third of each month.";
    let document = owner.add("", "lease.txt", lease).await;
    owner.ok(FinishJobs {}).await;
    let unlisted = |seen: &Explanation| seen.prompt_tokens - seen.items.iter().map(|item| item.tokens).sum::<u32>();

    let first = owner.ask("How much is the monthly rent?").await;
    let (conversation, before) = (first.conversation_id, explained(&owner, &first).await);
    let after = explained(&owner, &owner.follow_up(conversation, "When is the rent due?").await).await;
    assert_eq!(kinds(&after)[..3], [Passage, EarlierQuestion, EarlierAnswer].map(|kind| (kind, None)));
    assert!(unlisted(&before) > 250 && unlisted(&after) < unlisted(&before) + 100, "{before:?} {after:?}");
    let entry = owner.ok(ListAudit { operation: Some("ask".into()), ..Default::default() }).await.remove(0);
    assert!(entry.details.unwrap().diagnostics["cached_tokens"] > 250.0);

    owner.ok(DeleteDocument { document, erase_derived: false }).await;
    let gone = explained(&owner, &owner.follow_up(conversation, "Thanks a lot!").await).await;
    assert!(gone.items.iter().all(|item| item.omitted.is_some() || matches!(item.kind, EarlierQuestion | Question)));
    lab.app.lock_all().await;
}

fn book(secrets: &[String]) -> String {
    secrets.iter().map(|secret| format!("{}\n\nThe ledger shows {secret}.\n\n", filler().repeat(3))).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn reading_all_of_a_long_document_reaches_every_part_with_progress_and_citations() {
    let lab = Lab::new().await;
    let (owner, secrets) = (lab.workspace("firm").await, [(); 5].map(|()| marker()));
    let document = owner.add("", "book.txt", &book(&secrets)).await;
    owner.set_context(4096).await;
    lab.echo.say("The ledger shows {} [7].");
    let (sender, progress) = std::sync::mpsc::channel();
    let request = Ask { read_all: Some(document), ..asking("Summarise it.", None) };
    let answer =
        lab.app.call(Some(owner.handle), request, Sink::new(move |news| drop(sender.send(news)))).await.unwrap();
    assert_eq!(markers(&answer.message.text), secrets.into());
    assert!(
        progress.try_iter().any(|news| matches!(news, Progress::Reading { done, total } if done == total && total > 3))
    );
    assert!(lab.echo.prompts().iter().all(|prompt| prompt.concat().len() < 3 * 3072));
    assert_eq!(kinds(&explained(&owner, &answer).await)[0].0, PromptItemKind::WholeDocument);

    let secret = marker();
    owner.revise(document, &book(std::slice::from_ref(&secret))).await;
    assert_eq!(owner.messages(answer.conversation_id).await[1].standing, Standing::Changed);
    let again = owner.ok(RetryAnswer { conversation: answer.conversation_id, message: None }).await;
    assert!(again.grounded && again.message.citations[0].quote.contains(&secret), "{again:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_right_that_ends_while_a_document_is_read_stops_the_reading() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, secrets) = (owner.invite("ana").await, [(); 5].map(|()| marker()));
    let document = owner.add("", "book.txt", &book(&secrets)).await;
    let rule = owner.share(&ana, document).await;
    owner.set_context(4096).await;
    let revoke = Sink::new(move |progress| {
        if matches!(progress, Progress::Reading { done: 2, .. }) {
            tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(owner.ok(ClearRule { rule })));
        }
    });
    let request = Ask { read_all: Some(document), ..asking("Summarise it.", None) };
    assert_eq!(lab.app.call(Some(ana.handle), request, revoke).await.unwrap_err().code(), Code::Withdrawn);
    assert_eq!(lab.echo.prompts().len(), 2);
}
