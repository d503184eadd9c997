//! Every operation, against handles and ids that are not its own.

use std::collections::BTreeSet;

use carrel_core::{SESSION_OPERATIONS, Sink};
use regex::Regex;

use crate::support::*;

/// A sound request for each operation, with `$kind` for each id. Those that destroy something come last.
fn samples() -> Vec<(&'static str, Value)> {
    let member = json!({ "kind": "member", "id": "$member" });
    let group = json!({ "kind": "group", "id": "$group" });
    let document = json!({ "kind": "document", "id": "$document" });
    let conversation = json!({ "kind": "conversation", "id": "$conversation" });
    let chosen = json!({ "kind": "chosen", "folders": ["$folder"], "documents": ["$document"] });
    let folder = json!({ "kind": "folder", "id": "$folder" });
    vec![
        ("describe_session", json!({})),
        ("update_workspace", json!({ "colour": "red" })),
        ("check_workspace", json!({})),
        ("finish_jobs", json!({})),
        ("replace_recovery_key", json!({ "passphrase": PASSPHRASE })),
        ("change_passphrase", json!({ "passphrase": PASSPHRASE, "new_passphrase": "amber kite window" })),
        ("describe_model", json!({})),
        ("consent_to_server", json!({ "url": "http://127.0.0.1/v1" })),
        ("start_import", json!({ "ticket": "$ticket", "folder": "$folder" })),
        ("list_imports", json!({})),
        ("list_import_files", json!({ "import": "$import", "problems_only": false })),
        ("retry_file", json!({ "import": "$import", "number": 1 })),
        ("finish_import", json!({ "import": "$import" })),
        ("control_import", json!({ "import": "$import", "command": "dismiss" })),
        ("unwatch_folder", json!({ "watch": "$watch" })),
        ("scan_watches", json!({})),
        ("watch_folder", json!({ "ticket": "$directory", "folder": "$folder" })),
        ("list_watches", json!({})),
        ("list_revisions", json!({ "document": "$document" })),
        ("list_documents", json!({ "deleted": false })),
        ("read_document", json!({ "document": "$document" })),
        ("save_original", json!({ "document": "$document", "ticket": "$ticket" })),
        ("update_document", json!({ "document": "$document", "folder": "$folder" })),
        ("start_revision", json!({ "document": "$document", "ticket": "$ticket" })),
        ("list_folders", json!({})),
        ("create_folder", json!({ "parent": "$folder", "path": "inner" })),
        ("update_folder", json!({ "folder": "$spare", "parent": "$folder" })),
        ("search", json!({ "query": QUESTION })),
        (
            "ask",
            json!({ "question": QUESTION, "conversation": "$conversation", "replaces": "$question", "read_all": "$document" }),
        ),
        ("retry_answer", json!({ "conversation": "$conversation", "message": "$message" })),
        ("finish_turn", json!({ "conversation": "$conversation" })),
        ("create_conversation", json!({ "temporary": true })),
        ("switch_branch", json!({ "conversation": "$conversation", "message": "$message" })),
        ("search_history", json!({ "query": QUESTION })),
        ("save_draft", json!({ "conversation": "$conversation", "text": "Later" })),
        ("read_draft", json!({ "conversation": "$conversation" })),
        ("attach_files", json!({ "conversation": "$conversation", "ticket": "$ticket" })),
        ("remove_attachment", json!({ "conversation": "$conversation", "document": "$attachment" })),
        ("read_summary", json!({ "conversation": "$conversation" })),
        ("explain_answer", json!({ "conversation": "$conversation", "message": "$message" })),
        ("list_memories", json!({})),
        ("add_memory", json!({ "text": "Keep it.", "conversation": "$conversation", "message": "$message" })),
        ("update_memory", json!({ "memory": "$memory", "replaces": "$older" })),
        ("delete_memory", json!({ "memory": "$memory" })),
        ("find_servers", json!({})),
        ("describe_device", json!({})),
        ("get_chat_settings", json!({})),
        ("set_chat_settings", json!({ "settings": { "instructions": "Be brief.", "temperature": 0 } })),
        ("follow_answer", json!({ "conversation": "$conversation" })),
        ("stop_answer", json!({ "conversation": "$conversation" })),
        ("list_conversations", json!({})),
        ("show_conversation", json!({ "conversation": "$conversation", "through": "$message" })),
        ("open_citation", json!({ "conversation": "$conversation", "message": "$message", "number": 1 })),
        ("draw_citation", json!({ "conversation": "$conversation", "message": "$message", "number": 1, "width": 300 })),
        ("update_conversation", json!({ "conversation": "$conversation", "title": "Safe", "sources": chosen })),
        ("export_conversation", json!({ "conversation": "$conversation", "format": "json", "ticket": "$ticket" })),
        ("list_people", json!({})),
        ("update_member", json!({ "member": "$member", "is_admin": true })),
        ("reset_member", json!({ "member": "$member", "passphrase": PASSPHRASE })),
        ("create_group", json!({ "name": "tax" })),
        ("set_group_member", json!({ "group": "$group", "member": "$member", "belongs": true })),
        ("list_rules", json!({})),
        ("clear_rule", json!({ "rule": "$rule" })),
        ("set_rule", json!({ "subject": member, "target": document, "effect": "allow", "action": "read" })),
        ("set_rule", json!({ "subject": group, "target": folder, "effect": "deny", "action": "read" })),
        ("explain_access", json!({ "target": document })),
        ("explain_access", json!({ "target": folder })),
        ("list_audit", json!({ "member": "$member" })),
        ("describe_audit", json!({})),
        ("configure_audit", json!({ "diagnostics_minutes": 5 })),
        ("forget_key", json!({})),
        ("save_place", json!({ "place": "documents" })),
        ("read_place", json!({})),
        ("check_files", json!({ "ticket": "$ticket" })),
        ("add_samples", json!({})),
        ("describe_records", json!({ "document": "$table" })),
        ("query_records", json!({ "document": "$table", "filters": [] })),
        ("set_record_columns", json!({ "document": "$table", "key_column": "owner" })),
        (
            "issue_pass",
            json!({ "name": "editor", "targets": [document, folder], "action": "read", "until": in_milliseconds(600_000) }),
        ),
        ("list_passes", json!({})),
        ("revoke_pass", json!({ "pass": "$pass" })),
        ("await_pass", json!({ "pass": "$brief" })),
        ("enter_guest_mode", json!({ "targets": [document, folder], "until": in_milliseconds(-1) })),
        ("export_archive", json!({ "conversations": ["$conversation"], "format": "json", "ticket": "$ticket" })),
        ("preview_conversations", json!({ "ticket": "$chats" })),
        ("import_conversations", json!({ "ticket": "$chats" })),
        ("back_up", json!({ "ticket": "$ticket" })),
        ("schedule_backups", json!({ "directory": "$directory", "every_days": 1, "keep": 1 })),
        ("describe_backups", json!({})),
        ("run_upkeep", json!({})),
        ("set_retention", json!({ "policy": { "audit_days": 30 } })),
        ("set_hold", json!({ "held": false })),
        ("describe_retention", json!({})),
        ("trash_items", json!({ "items": [document, conversation] })),
        ("list_trash", json!({})),
        ("keep_items", json!({ "items": [document, conversation] })),
        ("preview_move", json!({ "item": document, "to": "$elsewhere" })),
        (
            "move_item",
            json!({ "item": { "kind": "conversation", "id": "$stray" }, "to": "$elsewhere", "erase_derived": false }),
        ),
        ("erase_items", json!({ "items": [document], "erase_derived": false })),
        ("list_receipts", json!({})),
        (
            "save_receipt",
            json!({ "receipt": { "time": Time::now(), "erased": [], "copies": [], "complete": true }, "ticket": "$ticket" }),
        ),
        ("use_model", json!({ "choice": { "kind": "none" } })),
        ("delete_conversation", json!({ "conversation": "$conversation" })),
        ("delete_document", json!({ "document": "$document", "erase_derived": true })),
        ("delete_folder", json!({ "folder": "$spare" })),
        ("delete_group", json!({ "group": "$group" })),
        ("remove_member", json!({ "member": "$member" })),
        ("remember_key", json!({ "passphrase": "a passer-by's guess" })),
        ("add_member", json!({ "name": "ben", "passphrase": PASSPHRASE })),
        ("delete_workspace", json!({ "passphrase": "a passer-by's guess" })),
        ("lock", json!({})),
    ]
}

type Ids = Vec<(&'static str, String)>;

async fn furnished(lab: &Lab, name: &str) -> (Person, Ids) {
    let owner = lab.workspace(name).await;
    let import = owner.ok(owner.adding(lab.file("safe.pdf", pdf(&note(&marker()))), "cases")).await;
    let (ana, document) = (owner.invite("ana").await, owner.finish(import).await[0].id.unwrap());
    let watch = owner.ok(WatchFolder { ticket: lab.app.offer(vec![lab.directory(name)]), folder: None }).await;
    let answer = owner.ask(QUESTION).await;
    let ids = vec![
        ("$document", document.to_string()),
        ("$import", import.to_string()),
        ("$watch", watch.to_string()),
        ("$folder", owner.folder("cases").await.to_string()),
        ("$spare", owner.folder("spare").await.to_string()),
        ("$conversation", answer.conversation_id.to_string()),
        ("$message", answer.message.id.to_string()),
        ("$question", owner.messages(answer.conversation_id).await[0].id.to_string()),
        ("$attachment", owner.attach(answer.conversation_id, "attached.txt", &marker()).await.to_string()),
        ("$memory", owner.remember(&marker()).await.to_string()),
        ("$stray", owner.ask("Hello").await.conversation_id.to_string()),
        ("$table", owner.add_table("", "orders.csv", "order,owner\nA1,ana\n").await.id.unwrap().to_string()),
        ("$pass", owner.issue(&[Target::Document(document)], Action::Read).await.id.to_string()),
        ("$brief", owner.issue(&[Target::Document(document)], Action::Read).await.id.to_string()),
        ("$older", owner.remember(&marker()).await.to_string()),
        ("$member", ana.id.to_string()),
        ("$group", owner.ok(CreateGroup { name: "legal".into() }).await.to_string()),
        ("$rule", owner.share(&ana, document).await.to_string()),
    ];
    (owner, ids)
}

async fn send(lab: &Lab, handle: Option<Handle>, name: &str, sample: &str, ids: &Ids) -> Result<Value, (Code, String)> {
    let ticket = lab.app.offer(vec![lab.file("picked.txt", note(&marker()))]);
    let sample = sample.replace("$directory", &lab.app.offer(vec![lab.directory("picked")]).to_string());
    let chats = json!([{ "uuid": "a", "chat_messages": [{ "uuid": "b", "sender": "human", "text": "Hello" }] }]);
    let sample = sample.replace("$chats", &lab.app.offer(vec![lab.file("chats.json", dump(chats))]).to_string());
    let request =
        ids.iter().fold(sample.replace("$ticket", &ticket.to_string()), |text, (kind, id)| text.replace(kind, id));
    let result = lab.app.dispatch(name, handle, serde_json::from_str(&request).unwrap(), Sink::default()).await;
    result.map_err(|error| (error.code(), error.to_string()))
}

#[test]
fn every_operation_has_a_sample_with_each_kind_of_id_that_it_takes() {
    let sampled: BTreeSet<&str> = samples().iter().map(|(name, _)| *name).collect();
    assert_eq!(sampled, SESSION_OPERATIONS.iter().copied().collect());

    let typescript = Regex::new(r"(?s)/\*\*.*?\*/").unwrap().replace_all(&carrel_core::typescript(), "").into_owned();
    let capture = |pattern: String| Regex::new(&pattern).unwrap().captures(&typescript).unwrap()[1].to_owned();
    let (id_field, mut fields_checked) = (Regex::new(r"(\w+): (?:\w+Id|Subject|Target)\b").unwrap(), 0);
    for (name, sample) in samples() {
        let request =
            capture(format!(r"(?s)export type {} = (.*?);\n", capture(format!(r"  {name}: \{{ request: (\w+);"))));
        for field in id_field.captures_iter(&request) {
            // A move's folder is in the other workspace.
            let is_elsewhere = sample["to"].is_string();
            assert!(
                is_elsewhere || sample[&field[1]].to_string().contains('$'),
                "the sample of {name} leaves out {}",
                &field[1]
            );
            fields_checked += 1;
        }
    }
    assert!(fields_checked > 25);
}

#[test]
fn only_the_operations_that_the_design_names_go_without_a_session() {
    let typescript = carrel_core::typescript();
    let open = typescript.split("OpenOperations = {\n").nth(1).unwrap().split("\n};").next().unwrap();
    let names: Vec<&str> = open.lines().map(|line| line.trim().split(':').next().unwrap()).collect();
    let workspaces =
        "list_workspaces create_workspace unlock unlock_remembered recover restore_workspace discard_workspace";
    let app =
        "lock_all note_activity rate_passphrase describe_guest_mode leave_guest_mode get_preferences set_preferences";
    assert_eq!(
        names.join(" "),
        [workspaces, app, "list_models pull_model install_model_files cancel_pull remove_model"].join(" ")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn every_operation_refuses_a_bad_handle_and_an_id_from_another_workspace() {
    let lab = Lab::new().await;
    let ((acme, mut own), (birch, foreign)) = (furnished(&lab, "acme").await, furnished(&lab, "birch").await);
    own.push(("$elsewhere", dump(lab.workspace("cedar").await.handle).replace('"', "")));
    let locked = lab.unlock(acme.workspace, "owner", PASSPHRASE).await.unwrap();
    locked.ok(Lock {}).await;
    let made_up: Handle = serde_json::from_value(json!(Ticket::random())).unwrap();
    let birch_before =
        dump((birch.documents().await, birch.ok(ListPeople {}).await, birch.ok(ListConversations::default()).await));

    for (name, sample) in samples() {
        let sample = sample.to_string();
        for handle in [None, Some(made_up), Some(locked.handle)] {
            assert_eq!(send(&lab, handle, name, &sample, &own).await.unwrap_err().0, Code::Locked, "{name}");
        }
        for (kind, id) in foreign.iter().filter(|(kind, _)| sample.contains(kind)) {
            let refusal = async |id: &str| {
                send(&lab, Some(acme.handle), name, &sample.replace(kind, id), &own).await.unwrap_err()
            };
            let (of_birch, of_nobody) = (refusal(id).await, refusal(&Ticket::random().to_string()).await);
            assert_eq!(of_birch.0, Code::NotFound, "{name} with birch's {kind}");
            assert_eq!(of_birch, of_nobody, "{name} tells birch's {kind} from a missing one");
        }
        // The control: the same request works with the right handle and ids, or gets as far as its last check.
        let control = send(&lab, Some(acme.handle), name, &sample, &own);
        let ending = async {
            if name == "await_pass" {
                acme.ok(RevokePass {
                    pass: own.iter().find(|(kind, _)| *kind == "$brief").unwrap().1.parse().unwrap(),
                })
                .await;
            }
        };
        match tokio::join!(biased; control, ending).0 {
            Err((Code::InvalidInput, _)) if name == "enter_guest_mode" => {}
            Err((Code::WrongPassphrase, _)) if sample.contains("guess") => {}
            result => drop(result.unwrap_or_else(|error| panic!("{name}: {error:?}"))),
        }
    }
    assert_eq!(
        birch_before,
        dump((birch.documents().await, birch.ok(ListPeople {}).await, birch.ok(ListConversations::default()).await))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_member_without_rights_can_do_nothing_to_others_through_any_operation() {
    let lab = Lab::new().await;
    let (owner, mut ids) = furnished(&lab, "acme").await;
    ids.push(("$elsewhere", dump(lab.workspace("cedar").await.handle).replace('"', "")));
    let stranger = owner.invite("sam").await;
    let own_business = [
        "describe_session",
        "check_workspace",
        "finish_jobs",
        "change_passphrase",
        "describe_model",
        "consent_to_server",
        "list_imports",
        "list_documents",
        "list_folders",
        "search",
        "list_conversations",
        "create_conversation",
        "search_history",
        "list_memories",
        "describe_device",
        "get_chat_settings",
        "forget_key",
        "remember_key",
        "preview_conversations",
        "import_conversations",
        "run_upkeep",
        "describe_retention",
        "list_trash",
        "list_passes",
        "save_place",
        "read_place",
        "check_files",
        "list_receipts",
        "save_receipt",
        "lock",
    ];
    for (name, sample) in samples() {
        let result = send(&lab, Some(stranger.handle), name, &sample.to_string(), &ids).await;
        if own_business.contains(&name) {
            let reply = dump(&result);
            assert!(markers(&reply).is_empty() && ids.iter().all(|(_, id)| !reply.contains(id)), "{name}: {reply}");
        } else {
            assert!(matches!(result, Err((Code::NotFound | Code::Forbidden, _))), "{name}: {result:?}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guest_reaches_nothing_outside_the_pass_through_any_operation() {
    let lab = Lab::new().await;
    let (host, mut ids) = furnished(&lab, "acme").await;
    ids.push(("$elsewhere", dump(host.handle).replace('"', "")));
    let targets = vec![Target::Document(host.add("", "welcome.txt", "Welcome to the archive.").await)];
    host.ok(EnterGuestMode { targets, until: in_milliseconds(600_000) }).await;
    let (guest, mut allowed) = (lab.app.sessions()[0].1, Vec::new());
    for (name, sample) in samples() {
        match send(&lab, Some(guest), name, &sample.to_string(), &ids).await {
            Ok(reply) => {
                assert!(
                    markers(&dump(&reply)).is_empty() && ids.iter().all(|(_, id)| !dump(&reply).contains(id)),
                    "{name}"
                );
                allowed.push(name);
            }
            Err((code, _)) => assert!(matches!(code, Code::NotFound | Code::Forbidden), "{name}: {code:?}"),
        }
    }
    assert_eq!(
        allowed.join(" "),
        "describe_session describe_model list_documents list_folders search create_conversation lock"
    );
}

#[test]
fn only_the_access_module_names_a_whole_table_or_holds_a_connection() {
    let mut folders = vec![std::path::PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../core/src"))];
    let unscoped =
        Regex::new(r"\bmain\.\w|sqlx::query|SqliteConnection|\bDatabase::|vault\(\)\s*\.(unlock|create)").unwrap();
    let mut holders = BTreeSet::new();
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if unscoped.is_match(&std::fs::read_to_string(&path).unwrap()) {
                holders.insert(folder.file_name().unwrap().to_owned());
            }
        }
    }
    assert_eq!(holders, BTreeSet::from(["access".into()]));
}
