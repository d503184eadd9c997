//! Every operation, against handles and ids that are not its own.

mod samples;

use std::collections::BTreeSet;

use carrel_core::Sink;
use regex::Regex;

use self::samples::samples;
use crate::support::*;

type Ids = Vec<(&'static str, String)>;

/// A test of core's keeps this up to date.
const BINDINGS: &str = include_str!("../../../ui/src/api/generated.ts");

fn operations(list: &str) -> Vec<&'static str> {
    let lines = BINDINGS.lines().skip_while(|line| !line.starts_with(&format!("export type {list} "))).skip(1);
    lines.map_while(|line| Some(line.trim().split_once(':')?.0)).collect()
}

async fn furnished(lab: &Lab, name: &str) -> (Person, Ids) {
    let owner = lab.workspace(name).await;
    let import = owner.ok(owner.adding(lab.file("safe.pdf", pdf(&note(&marker()))), "cases")).await;
    let (ana, document) = (owner.invite("ana").await, owner.finish(import).await[0].id.unwrap());
    let watch = owner.ok(WatchFolder { ticket: lab.app.offer(vec![lab.directory(name)]), folder: None }).await;
    let answer = owner.ask(QUESTION).await;
    let letter = owner.add("", "letter.txt", &format!("We sent {} on 3 March 2026.", marker())).await;
    let ((review, column), note) = (owner.review(&[QUESTION, "Who wrote it?"]).await, owner.new_note().await);
    let (chronology, entry) = owner.struck_chronology().await;
    let ids = vec![
        ("$letter", letter.to_string()),
        ("$review", review.to_string()),
        ("$column", column.to_string()),
        ("$set", owner.ok(SaveColumnSet { review, name: marker() }).await.to_string()),
        ("$note", note.to_string()),
        ("$block", owner.write(note, &marker()).await.to_string()),
        ("$chronology", chronology.to_string()),
        ("$entry", entry.key),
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
    let ticket = lab.app.offer_to_replace(lab.file("picked.txt", note(&marker())));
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
    assert_eq!(sampled, operations("SessionOperations").into_iter().collect());

    let typescript = Regex::new(r"(?s)/\*\*.*?\*/").unwrap().replace_all(BINDINGS, "").into_owned();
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
    let workspaces =
        "list_workspaces create_workspace unlock unlock_remembered recover restore_workspace discard_workspace";
    let app = "lock_all note_activity rate_passphrase suggest_passphrase describe_guest_mode leave_guest_mode get_preferences set_preferences";
    assert_eq!(
        operations("OpenOperations").join(" "),
        [
            workspaces,
            app,
            "list_scan_languages list_models pull_model install_model_files cancel_pull measure_model remove_model"
        ]
        .join(" ")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn every_operation_refuses_a_bad_handle_and_an_id_from_another_workspace() {
    let lab = Lab::new().await;
    let ((acme, mut own), (birch, mut foreign)) = (furnished(&lab, "acme").await, furnished(&lab, "birch").await);
    foreign.push(("$workspace", birch.workspace.to_string()));
    own.push(("$workspace", acme.workspace.to_string()));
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
    ids.push(("$workspace", WorkspaceId::random().to_string()));
    let stranger = owner.invite("sam").await;
    let own_business = [
        "describe_session",
        "check_workspace",
        "describe_damage",
        "describe_attention",
        "run_upkeep_if_free",
        "finish_jobs",
        "change_passphrase",
        "replace_recovery_key",
        "list_linked",
        "link_workspaces",
        "describe_model",
        "consent_to_server",
        "list_imports",
        "list_documents",
        "list_folders",
        "search",
        "list_desk",
        "list_column_sets",
        "create_note",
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
        "read_again",
        "run_upkeep",
        "describe_retention",
        "list_trash",
        "list_passes",
        "save_place",
        "read_place",
        "check_files",
        "list_pseudonyms",
        "list_receipts",
        "save_receipt",
        "confirm_recovery_key",
        "note_warnings_seen",
        "confirm_date",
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
    ids.push(("$workspace", WorkspaceId::random().to_string()));
    let targets = vec![Target::Document(host.add("", "welcome.txt", "Welcome to the archive.").await)];
    host.ok(EnterGuestMode { targets, until: in_milliseconds(600_000) }).await;
    let (guest, mut allowed) = (lab.app.sessions()[0].handle, Vec::new());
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
