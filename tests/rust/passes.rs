//! Passes, as a program uses them over their socket.

use base64::Engine;
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};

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
    let ana = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert!(ana.ok(ListPasses {}).await.is_empty());
    assert_eq!(found(&lab, &pass).await, Err(Code::Forbidden));
}

/// The session that served the pass before may take a moment to let go of it.
async fn found_once_served(lab: &Lab, pass: &IssuedPass) -> Result<std::collections::BTreeSet<String>, Code> {
    eventually(async {
        loop {
            match found(lab, pass).await {
                Err(Code::Locked) => tokio::time::sleep(std::time::Duration::from_millis(20)).await,
                outcome => break outcome,
            }
        }
    })
    .await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pass_pauses_at_a_lock_and_works_after_its_issuers_next_unlock_under_the_rights_of_that_day() {
    let lab = Lab::new().await;
    let (owner, [kept, lost]) = (lab.workspace("firm").await, [(); 2].map(|()| marker()));
    let documents = [owner.add("", "a.txt", &note(&kept)).await, owner.add("", "b.txt", &note(&lost)).await];
    let (ana, targets) = (owner.invite("ana").await, documents.map(Target::Document));
    let [_, rule] = [owner.share(&ana, documents[0]).await, owner.share(&ana, documents[1]).await];
    let [pass, revoked] = [ana.issue(&targets, Action::Read).await, ana.issue(&targets, Action::Read).await];
    assert_eq!(found(&lab, &pass).await, Ok([kept.clone(), lost].into()));

    lab.app.lock_all().await;
    let restarted = lab.another_app(|_| ());
    let owner = restarted.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    let (code, words) = lab.use_pass(&pass, "list_documents", json!({})).await.unwrap_err();
    assert!(code == Code::Locked && words.contains("is locked"), "another member's unlock does not wake it: {words}");
    assert_eq!(owner.ok(ListPasses {}).await.len(), 2);
    owner.ok(ClearRule { rule }).await;
    owner.ok(RevokePass { pass: revoked.id }).await;
    assert_eq!(found(&lab, &revoked).await, Err(Code::Forbidden));

    let ana = restarted.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    assert_eq!(found_once_served(&lab, &pass).await, Ok([kept].into()));
    assert_eq!(found(&lab, &revoked).await, Err(Code::Forbidden));
    assert_eq!(Vec::from_iter(ana.ok(ListPasses {}).await.iter().map(|pass| pass.paused)), [false]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pass_that_expires_during_a_lock_stays_ended() {
    let lab = Lab::new().await;
    let (owner, secret) = (lab.workspace("firm").await, marker());
    let targets = vec![Target::Document(owner.add("", "safe.txt", &note(&secret)).await)];
    let (lasting, until) = (owner.issue(&targets, Action::Read).await, in_milliseconds(3000));
    let brief = owner.ok(IssuePass { name: "editor".into(), targets, action: Action::Read, until }).await;
    owner.ok(Lock {}).await;
    until_past(until).await;
    assert_eq!((found(&lab, &brief).await, found(&lab, &lasting).await), (Err(Code::Forbidden), Err(Code::Locked)));
    lab.unlock(owner.workspace, "owner", PASSPHRASE).await.unwrap();
    assert_eq!(found_once_served(&lab, &lasting).await, Ok([secret].into()));
    assert_eq!(found(&lab, &brief).await, Err(Code::Forbidden));
}

#[tokio::test(flavor = "multi_thread")]
async fn another_session_of_the_issuer_takes_a_pass_over_and_it_pauses_with_the_last() {
    let lab = Lab::new().await;
    let (first, secret) = (lab.workspace("firm").await, marker());
    let pass = first.issue(&[Target::Document(first.add("", "safe.txt", &note(&secret)).await)], Action::Read).await;
    let second = lab.another_app(|_| ()).unlock(first.workspace, "owner", PASSPHRASE).await.unwrap();
    assert!(found(&lab, &pass).await.is_ok());
    first.ok(Lock {}).await;
    assert_eq!(found_once_served(&lab, &pass).await, Ok([secret].into()));
    second.ok(Lock {}).await;
    assert_eq!(found(&lab, &pass).await, Err(Code::Locked));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_original_comes_in_parts_that_clients_take_and_each_says_how_to_get_the_next() {
    let lab = Lab::new().await;
    let (owner, file) = (lab.workspace("firm").await, padded_pdf(&note(&marker()), 1_500_000));
    let document = owner.add_file("large.pdf", &file).await.id.unwrap();
    let pass = owner.issue(&[Target::Document(document)], Action::Download).await;
    let part = async |offset: Value, length: Value| {
        let arguments = json!({ "document_id": document, "offset": offset, "length": length });
        let result = lab.use_pass(&pass, "get_original", arguments).await.unwrap();
        (result.len(), serde_json::from_str::<Value>(&result).unwrap()["results"][0].take())
    };

    let (size, first) = part(Value::Null, Value::Null).await;
    assert!(size < 17_000 && first["note"].as_str().unwrap().contains("offset 12000"));
    assert_eq!((&first["size"], &first["sha256"]), (&json!(file.len()), &json!(hex::encode(Sha256::digest(&file)))));

    let (mut bytes, mut offset) = (Vec::<u8>::new(), json!(0));
    while !offset.is_null() {
        let (size, mut next) = part(offset, json!(u64::MAX)).await;
        assert!(2 * size < 1_000_000);
        bytes.extend(base64::engine::general_purpose::STANDARD.decode(next["base64"].as_str().unwrap()).unwrap());
        offset = next["next_offset"].take();
    }
    assert!(bytes == file);
    assert_eq!(part(json!(u64::MAX), Value::Null).await.1["base64"], "");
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
