//! Sample documents, model files without a connection, and files that are dropped into the wrong workspace.

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn models_from_a_folder_answer_the_sample_questions_with_citations() {
    let online = Lab::with_models().await;
    let lab = online.another_app(|config| config.models = online.path("own models"));
    let install = |directory| lab.open(InstallModelFiles { ticket: lab.app.offer(vec![directory]) });
    assert_eq!(install(lab.directory("empty")).await.unwrap_err().code(), Code::InvalidInput);
    let catalogue = install(online.config.models.clone()).await.unwrap();
    assert!(catalogue.embedder_installed && catalogue.models[0].installed);

    let refusal = lab.open(MeasureModel { name: ModelName::Qwen }).await.unwrap_err();
    assert!(refusal.to_string().contains("qwen3.5-0.8b") && catalogue.models[0].speed.is_none(), "{refusal}");
    let speed = lab.open(MeasureModel { name: ModelName::Starter }).await.unwrap();
    assert!(speed.first_word_seconds > 0.0 && speed.words_per_second.is_normal(), "{speed:?}");
    let listed = lab.open(ListModels {}).await.unwrap().models;
    assert_eq!(listed[0].speed.map(|kept| kept.words_per_second), Some(speed.words_per_second));
    assert!(listed.iter().filter(|model| model.recommended).map(|model| model.multilingual).eq([true]));

    let owner = lab.workspace("firm").await;
    owner.ok(UseModel { choice: ModelChoice::Catalogue { name: ModelName::Starter } }).await;
    for _ in 0..2 {
        owner.ok(AddSamples {}).await;
    }
    owner.ok(FinishJobs {}).await;
    assert_eq!(owner.documents().await.len(), 3);
    for (question, words) in [
        ("When is the rent due?", "third"),
        ("How much notice must the tenant give?", "six months"),
        ("Who pays for repairs to the lift?", "landlord"),
    ] {
        let Answer { grounded, message, .. } = owner.ask(question).await;
        assert!(
            grounded && message.text.to_lowercase().contains(words) && message.citations[0].quote.contains(words),
            "{message:?}"
        );
    }
    lab.app.lock_all().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn files_of_another_unlocked_client_are_doubted_unless_the_workspace_has_other_members() {
    let lab = Lab::new().await;
    let (acme, birch, cedar) =
        (lab.workspace("Acme").await, lab.workspace("Birch & Co").await, lab.workspace("Cedar").await);
    birch.add("", "lease.txt", "The rent is due.").await;
    cedar.add("", "locked.txt", "Nobody can compare this.").await;
    cedar.ok(Lock {}).await;
    let files = [
        ("copy.txt", "The rent is due."),
        ("letter.txt", "Dear BIRCH & CO, thank you."),
        ("birch_co 2026.txt", "Figures."),
        ("own.txt", "Acme plants birches and a cedar."),
        ("same.txt", "Nobody can compare this."),
    ];
    let ticket = lab.app.offer(files.map(|(name, text)| lab.file(name, text)).into());
    assert_eq!(acme.ok(CheckFiles { ticket }).await.names, ["copy.txt", "letter.txt", "birch_co 2026.txt"]);
    acme.invite("ana").await;
    assert_eq!(acme.ok(CheckFiles { ticket }).await.count, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_member_has_a_place_of_their_own() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let ana = owner.invite("ana").await;
    owner.ok(SavePlace { place: "documents".into() }).await;
    let again = lab.another_app(|_| {}).unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    assert_eq!([again.ok(ReadPlace {}).await, ana.ok(ReadPlace {}).await], ["documents", ""]);
}
