//! The audit log: what it holds, who reads it, and what it warns of.

use crate::support::*;

async fn warnings(owner: &Person) -> Vec<(WarningKind, Option<String>)> {
    owner.ok(DescribeAudit {}).await.warnings.into_iter().map(|warning| (warning.kind, warning.member)).collect()
}

async fn last(owner: &Person, operation: &str) -> AuditEntry {
    owner.ok(ListAudit { operation: Some(operation.into()), limit: Some(1), ..Default::default() }).await.remove(0)
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_is_recorded_in_ids_and_numbers_alone() {
    let lab = Lab::new().await;
    let (owner, [secret, name, said]) = (lab.workspace("firm").await, [(); 3].map(|()| marker()));
    owner.ok(ConfigureAudit { diagnostics_minutes: Some(5) }).await;
    let document = owner.add(&name, &format!("{name}.txt"), &note(&secret)).await;
    let conversation = owner.ask(&format!("{QUESTION} {said}")).await.conversation_id;

    let entry = last(&owner, "ask").await;
    let details = entry.details.unwrap();
    assert_eq!(
        (details.sources, details.hits, details.kept, details.index_lag),
        (vec![document], Some(1), Some(1), Some(1))
    );
    assert!(details.stages.iter().any(|stage| stage.name == "generate" && stage.outcome == "ok"));
    assert!(
        entry.conversation.is_some_and(|pseudonym| !conversation.to_string().replace('-', "").contains(&pseudonym))
    );
    assert!(logged().contains(&entry.request));
    for text in [&secret, &name, &said] {
        let tables = lab.tables_holding(owner.workspace, text).await;
        assert!(!tables.is_empty() && !tables.contains(&"audit".into()) && !logged().contains(text));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn only_its_owner_learns_which_conversation_a_pseudonym_stands_for() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let ana = owner.invite("ana").await;
    let conversation = ana.ask(QUESTION).await.conversation_id;
    let (logged, own) = (last(&owner, "ask").await.conversation.unwrap(), ana.ok(ListPseudonyms {}).await);
    assert_eq!((own.len(), own[0].conversation, &own[0].pseudonym), (1, conversation, &logged));
    assert!(owner.ok(ListPseudonyms {}).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn members_read_their_own_entries_and_administrators_all() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let ana = owner.invite("ana").await;
    ana.refused(ListPeople {}).await;
    assert!(ana.ok(ListAudit::default()).await.iter().all(|entry| entry.member.as_deref() == Some("ana")));
    let denied =
        owner.ok(ListAudit { member: Some(ana.id), decision: Some(Decision::Denied), ..Default::default() }).await;
    assert_eq!(
        denied.iter().map(|entry| (entry.operation.as_str(), entry.outcome.as_str())).collect::<Vec<_>>(),
        [("list_people", "forbidden")]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn diagnostics_last_a_limited_time_and_their_use_is_logged() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let diagnosed = async || {
        owner.search("anything").await;
        !last(&owner, "search").await.details.unwrap().diagnostics.is_empty()
    };
    assert!(!diagnosed().await);
    assert_eq!(owner.send("configure_audit", json!({ "diagnostics_minutes": 100_000 })).await, Err(Code::InvalidInput));
    owner.send("configure_audit", json!({ "diagnostics_minutes": 10 })).await.unwrap();
    assert!(diagnosed().await);
    assert_eq!(last(&owner, "configure_audit").await.details.unwrap().filters, ["diagnostics_minutes:10"]);
    last(&owner, "read_diagnostics").await;
    lab.tamper(owner.workspace, "UPDATE workspace SET diagnostics_until = diagnostics_until - 600000").await;
    assert!(!diagnosed().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn many_denials_and_someone_elses_id_are_warned_of() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, name) = (owner.invite("ana").await, Some("ana".to_owned()));
    for _ in 0..9 {
        ana.refused(ReadDocument { document: DocumentId::random(), revision: None }).await;
    }
    assert_eq!(warnings(&owner).await, []);
    ana.refused(showing(owner.ask("Hello").await.conversation_id)).await;
    assert_eq!(warnings(&owner).await, [(WarningKind::Denials, name.clone()), (WarningKind::OutOfScope, name)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn empty_searches_after_a_migration_and_a_lagging_index_are_warned_of() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.add("", "safe.txt", &note(&marker())).await;
    for _ in 0..3 {
        owner.search("zebra").await;
    }
    assert_eq!(warnings(&owner).await, []);
    lab.tamper(owner.workspace, "UPDATE workspace SET migrated_at = (SELECT min(time) FROM audit)").await;
    assert_eq!(warnings(&owner).await, [(WarningKind::EmptySearches, None)]);
    owner.search("safe").await;
    lab.tamper(owner.workspace, "UPDATE jobs SET created_at = created_at - 7200000").await;
    assert_eq!(warnings(&owner).await, [(WarningKind::IndexLag, None)]);
}
