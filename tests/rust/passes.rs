//! Passes, as a program uses them over their socket.

use secrecy::ExposeSecret;

use crate::records::Shop;
use crate::support::*;

async fn found(lab: &Lab, pass: &IssuedPass) -> Result<std::collections::BTreeSet<String>, Code> {
    let result = lab.use_pass(pass, "search_documents", json!({ "query": "code order", "limit": 20 })).await;
    result.map(|text| markers(&text)).map_err(|(code, _)| code)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pass_reaches_its_targets_and_actions_and_nothing_of_its_issuers_own() {
    let Shop { lab, owner, ana, document: table, secrets: [anas, ..], .. } = Shop::new().await;
    let [inside, outside, confidential, own] = [(); 4].map(|()| marker());
    let (document, other) =
        (owner.add("shop/notes", "in.txt", &note(&inside)).await, owner.add("", "out.txt", &note(&outside)).await);
    let closed = owner.add("shop", "closed.txt", &note(&confidential)).await;
    owner.send("update_document", json!({ "document": closed, "confidential": true })).await.unwrap();
    let attachment = owner.attach(owner.ask(&note(&own)).await.conversation_id, "own.txt", &note(&own)).await;
    owner.remember(&note(&own)).await;
    let shop = Target::Folder(owner.folder("shop").await);

    let pass = owner.issue(&[shop], Action::Read).await;
    assert_eq!(found(&lab, &pass).await, Ok([inside.clone()].into()));
    let listed = lab.use_pass(&pass, "list_documents", json!({})).await.unwrap();
    assert!(listed.contains("in.txt") && listed.matches("document_id").count() == 1);
    let read = async |pass, tool, id| lab.use_pass(pass, tool, json!({ "document_id": id, "passage": 0 })).await;
    for hidden in [other, closed, table, attachment] {
        assert_eq!(read(&pass, "read_passage", hidden).await, read(&pass, "read_passage", DocumentId::random()).await);
    }
    assert!(read(&pass, "read_passage", document).await.unwrap().contains(&inside));
    assert_eq!(read(&pass, "get_original", document).await.unwrap_err().0, Code::Forbidden);
    assert_eq!(lab.use_pass(&pass, "search_history", json!({ "query": "code" })).await.unwrap_err().0, Code::NotFound);

    let (names, originals) =
        (owner.issue(&[shop], Action::Discover).await, owner.issue(&[shop], Action::Download).await);
    assert!(found(&lab, &names).await.unwrap().is_empty() && read(&names, "read_passage", document).await.is_err());
    assert!(read(&originals, "get_original", document).await.unwrap().contains("base64"));
    let hers = ana.issue(&[Target::Document(table)], Action::Read).await;
    assert_eq!(markers(&lab.use_pass(&hers, "query_records", json!({})).await.unwrap()), [anas].into());
    let more = IssuePass {
        name: "x".into(),
        targets: vec![Target::Document(table)],
        action: Action::Download,
        until: in_milliseconds(9999),
    };
    assert_eq!(ana.refused(more).await, Code::Forbidden);

    assert_eq!((owner.ok(ListPasses {}).await.len(), ana.ok(ListPasses {}).await.len()), (4, 1));
    assert_eq!(ana.refused(RevokePass { pass: pass.id }).await, Code::NotFound);
    let entries = owner.ok(ListAudit { operation: Some("tool_query_records".into()), ..Default::default() }).await;
    assert_eq!((entries[0].member_id, entries[0].details.as_ref().unwrap().pass), (ana.id, Some(hers.id)));
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_hash_of_the_token_is_kept_and_only_this_user_reaches_the_socket() {
    let lab = Lab::new().await;
    let (owner, name) = (lab.workspace("firm").await, marker());
    let targets = vec![Target::Document(owner.add("", "safe.txt", &note(&marker())).await)];
    let pass = owner
        .ok(IssuePass { name: name.clone(), targets, action: Action::Read, until: in_milliseconds(600_000) })
        .await;
    let (start, secret) = pass.token.0.expose_secret().rsplit_once('-').unwrap();
    assert!(!lab.files_holding(owner.workspace, &name).await.is_empty());
    assert!(lab.files_holding(owner.workspace, secret).await.is_empty() && !logged().contains(secret));

    let guessed = IssuedPass { token: format!("{start}-{}", "0".repeat(64)).as_str().into(), ..pass.clone() };
    assert_eq!((found(&lab, &guessed).await, found(&lab, &pass).await.is_ok()), (Err(Code::Forbidden), true));
    assert_eq!(owner.ok(ListPasses {}).await[0].uses, 1);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&lab.config.home.join("passes").metadata().unwrap()) & 0o077, 0);

    // A backup holds the row, and no pass comes back with it.
    assert!(lab.restore(&owner.back_up("firm").await, "copy").await.unwrap().ok(ListPasses {}).await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pass_ends_with_its_issuers_membership() {
    let Shop { lab, owner, ana, document, .. } = Shop::new().await;
    let pass = ana.issue(&[Target::Document(document)], Action::Read).await;
    assert_eq!(found(&lab, &pass).await.unwrap().len(), 1);
    for suspended in [true, false] {
        owner.send("update_member", json!({ "member": ana.id, "suspended": suspended })).await.unwrap();
        assert_eq!(found(&lab, &pass).await, Err(Code::Forbidden));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_configuration_names_the_command_line_whichever_program_issues_the_pass() {
    let outside = Lab::new().await;
    let lab = outside.another_app(|config| config.program = outside.file("carrel-desktop", ""));
    let owner = lab.workspace("firm").await;
    let folder = Target::Folder(owner.folder("cases").await);
    let command = async || {
        let configuration = owner.issue(&[folder], Action::Read).await.configuration;
        serde_json::from_str::<Value>(configuration.0.expose_secret()).unwrap()["mcpServers"]["carrel"]["command"]
            .take()
    };
    assert_eq!(command().await, "carrel");
    let beside = lab.file(&format!("carrel{}", std::env::consts::EXE_SUFFIX), "");
    assert_eq!(command().await, json!(beside));
}

#[tokio::test(flavor = "multi_thread")]
async fn too_many_targets_are_refused_before_any_is_looked_up() {
    let owner = Lab::new().await.workspace("firm").await;
    for (count, code) in [(1000, Code::NotFound), (1001, Code::InvalidInput)] {
        let (targets, until) = (vec![Target::Document(DocumentId::random()); count], in_milliseconds(600_000));
        assert_eq!(
            owner.refused(IssuePass { name: "editor".into(), targets, action: Action::Read, until }).await,
            code
        );
    }
}
