//! What each format version has stored opens whole. A version's files in `tests/formats` never change once it is
//! released; a new version adds a folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::*;

pub fn folder(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../../tests/formats/{version}"))
}

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.metadata().unwrap().len() > 0) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

/// All that the owner and the other member can read.
async fn contents(owner: &Person) -> Value {
    let mut all = vec![
        json!(owner.ok(ListPeople {}).await),
        json!(owner.ok(ListRules::default()).await),
        json!(owner.ok(GetChatSettings {}).await),
        json!(owner.ok(DescribeRetention {}).await.policy),
    ];
    for person in [owner, &owner.lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap()] {
        all.extend([json!(person.ok(ListFolders {}).await), json!(person.ok(ListMemories {}).await)]);
        all.extend([
            json!(Vec::from_iter(
                person.ok(ListTrash {}).await.into_iter().map(|leaving| (leaving.item, leaving.name))
            )),
            // A restored workspace has another name.
            json!(Vec::from_iter(
                person
                    .ok(ListReceipts {})
                    .await
                    .into_iter()
                    .map(|one| Receipt { workspace: Default::default(), ..one })
            )),
        ]);
        all.push(json!(Vec::from_iter(person.search("rent").await.into_iter().map(|found| found.text))));
        for document in person.documents().await {
            for revision in (1..=document.revision).map(Some) {
                let (path, document) = (person.lab.file("original", ""), document.id);
                let saved = person
                    .call(SaveOriginal { document, revision, ticket: person.lab.app.offer_to_replace(path.clone()) })
                    .await;
                all.push(json!((
                    person.ok(ReadDocument { document, revision }).await,
                    saved.is_ok(),
                    fs::read_to_string(path).unwrap()
                )));
            }
            all.push(json!((
                person.send("query_records", json!({ "document": document.id, "filters": [] })).await.ok(),
                document
            )));
        }
        for ConversationEntry { id: conversation, .. } in person.conversations().await {
            all.push(json!((person.ok(showing(conversation)).await, person.ok(ReadSummary { conversation }).await)));
            all.push(json!((
                person.ok(ReadDraft { conversation: Some(conversation) }).await,
                exported(person, conversation).await
            )));
        }
    }
    for DeskItem { id, kind, .. } in owner.ok(ListDesk {}).await {
        all.push(match kind {
            DeskKind::Review => json!(owner.table(id).await),
            DeskKind::Note => json!(owner.ok(ShowNote { note: id }).await),
            DeskKind::Chronology => json!(owner.ok(ShowChronology { chronology: id }).await),
        });
    }
    all.extend(
        owner.ok(ListColumnSets { language: None }).await.iter().filter(|set| set.id.is_some()).map(|set| json!(set)),
    );
    all.into()
}

async fn exported(person: &Person, conversation: ConversationId) -> Value {
    serde_json::from_str::<Value>(&person.export(conversation, ExportFormat::Json).await).unwrap()["conversations"][0]
        .take()
}

/// Later versions may add fields.
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, then)| assert_holds(&now[name], then, &format!("{path}.{name}")))
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{path}");
            items.iter().enumerate().for_each(|(at, then)| assert_holds(&now[at], then, &format!("{path}[{at}]")));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

fn read(version: u32, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder(version).join(name)).unwrap()).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_workspace_and_the_backup_of_version_1_open_whole() {
    open_whole(1).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_workspace_and_the_backup_of_version_2_open_whole() {
    open_whole(2).await;
}

/// Puts a version's workspace among the lab's.
pub fn place(lab: &Lab, version: u32) -> WorkspaceId {
    let workspace = serde_json::from_value(read(version, "workspace/keys.json")["contents"]["id"].take()).unwrap();
    copy_files(&folder(version).join("workspace"), &lab.folder(workspace));
    workspace
}

pub async fn assert_whole(owner: &Person, version: u32) {
    owner.ok(CheckWorkspace {}).await;
    assert_holds(&contents(owner).await, &read(version, "contents.json"), "");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_recovery_key_of_version_1_loses_nothing_before_any_unlock() {
    let lab = Lab::new().await;
    recover_whole(&lab, place(&lab, 1), 1).await;
}

async fn open_whole(version: u32) {
    let lab = Lab::new().await;
    let workspace = place(&lab, version);
    let restored = lab.restore(&folder(version).join("backup.carrel-backup"), "restored").await.unwrap();
    for owner in [lab.unlock(workspace, "owner", PASSPHRASE).await.unwrap(), restored] {
        assert_whole(&owner, version).await;
    }
    recover_whole(&lab, workspace, version).await;
}

async fn recover_whole(lab: &Lab, workspace: WorkspaceId, version: u32) {
    let recovery_key = fs::read_to_string(folder(version).join("recovery-key.txt")).unwrap().as_str().into();
    let request = Recover { member: None, workspace, recovery_key, new_passphrase: "amber kite window".into() };
    assert_whole(&Person::new(lab, lab.open(request).await.unwrap()).await, version).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_documents_of_version_1_pass_their_restrictions_on() {
    let lab = Lab::new().await;
    let owner = lab.restore(&folder(1).join("backup.carrel-backup"), "restored").await.unwrap();
    let ana = lab.unlock(owner.workspace, "ana", &format!("{PASSPHRASE} ana")).await.unwrap();
    owner.rule(Effect::Allow, &ana, Action::Read, Target::Folder(owner.folder("open").await)).await;
    let control = owner.add("open", "control.txt", &prose(1, 30)).await;
    for document in
        owner.documents().await.iter().filter(|document| document.folder.starts_with("leases") || document.records)
    {
        let text = owner.ok(ReadDocument { document: document.id, revision: None }).await.to_string();
        owner.add("open", &format!("Copy of {}.txt", document.name), &text).await;
    }
    let in_open = async |person: &Person| {
        let documents = person.documents().await.into_iter();
        Vec::from_iter(documents.filter(|one| one.folder == "open" && one.right >= Action::Read).map(|one| one.id))
    };
    assert_eq!((in_open(&owner).await.len(), in_open(&ana).await), (3, vec![control]));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_json_export_of_version_1_imports_whole() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    owner.ok(ImportConversations { ticket: lab.app.offer(vec![folder(1).join("export.json")]), only: None }).await;
    let mut then = read(1, "export.json")["conversations"][0].take();
    // It gets an id of its own, and its notices were about documents that are not here.
    then.as_object_mut().unwrap().remove("id");
    then["messages"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|message| drop(message.as_object_mut().unwrap().remove("notices")));
    assert!(then["messages"].as_array().unwrap().len() > 6 && then.to_string().contains("lease.txt"));
    assert_holds(&exported(&owner, owner.conversations().await[0].id).await, &then, "");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "writes the files of the version in CARREL_FORMAT; run it once, when that version is made"]
async fn write_the_files_of_a_version() {
    assert!(std::env::var_os(CHEAP_KEYS).is_none(), "a stored workspace has real keys");
    let (lab, target) = (Lab::with_models().await, folder(std::env::var("CARREL_FORMAT").unwrap().parse().unwrap()));
    let (owner, key) = lab.workspace_and_key("Harbour Lettings").await;
    let ana = owner.invite("ana").await;
    let lease = owner.add("leases/2026", "lease.txt", "The rent is 900 euros a month, and is due on the third.").await;
    let group = owner.ok(CreateGroup { name: "tenants".into() }).await;
    owner.ok(SetGroupMember { group, member: ana.id, belongs: true }).await;
    let rule = owner.share(&ana, lease).await;
    owner.add_table("", "rents.csv", "flat,owner,rent\nF1,ana,900\nF2,,1100.50\n").await;
    owner.set_context(2048).await;
    lab.echo.say("The rent is 900 euros a month.");
    ana.ask("How much is the rent a month?").await;
    owner.ok(ClearRule { rule }).await;
    owner.rule(Effect::Deny, &ana, Action::Read, Target::Folder(owner.folder("leases").await)).await;

    let Answer { conversation_id: conversation, message, .. } = owner.ask("How much is the rent a month?").await;
    owner.ok(AddMemory { text: message.text, conversation: Some(conversation), message: Some(message.id) }).await;
    owner.ok(RetryAnswer { conversation, message: None }).await;
    owner
        .attach(conversation, "Kündigung 租约.txt", "Die Kündigungsfrist beträgt drei Monate. 租金每月九百欧元。")
        .await;
    for _ in 0..3 {
        owner.follow_up(conversation, &filler()).await;
    }
    owner.ok(SaveDraft { conversation: Some(conversation), text: "And the deposit?".into() }).await;
    owner.add("", "letter.txt", "The keys were handed over on 3 March 2026.").await;
    let ((review, column), memo) = (owner.review(&["How much is the rent a month?"]).await, owner.new_note().await);
    owner
        .ok(DecideCell { review, document: lease, column, ruling: Ruling::Correct { value: "900 euros".into() } })
        .await;
    owner.ok(SaveColumnSet { review, name: "Rents".into() }).await;
    owner.write(memo, "The rent is known.").await;
    owner.pin(memo, Pinnable::Cell { review, document: lease, column }).await;
    owner.struck_chronology().await;
    owner.revise(lease, "The rent is 950 euros a month, and is due on the third.").await;
    owner.ok(TrashItems { items: vec![Item::Conversation(owner.ask("Hello").await.conversation_id)] }).await;
    owner.ok(DeleteConversation { conversation: owner.ask("Hello").await.conversation_id }).await;
    owner.ok(SetRetention { policy: RetentionPolicy { audit_days: Some(36_500), ..Default::default() } }).await;
    owner.ok(FinishJobs {}).await;
    owner.ok(UseModel { choice: ModelChoice::None }).await;

    fs::create_dir_all(&target).unwrap();
    fs::write(target.join("contents.json"), format!("{:#}\n", contents(&owner).await)).unwrap();
    fs::write(target.join("export.json"), owner.export(conversation, ExportFormat::Json).await).unwrap();
    fs::write(target.join("recovery-key.txt"), secrecy::ExposeSecret::expose_secret(&key.0)).unwrap();
    fs::copy(owner.back_up("backup").await, target.join("backup.carrel-backup")).unwrap();
    lab.app.lock_all().await;
    let _ = fs::remove_dir_all(target.join("workspace"));
    copy_files(&lab.folder(owner.workspace), &target.join("workspace"));
}
