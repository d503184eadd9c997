//! Importing an export again, moving a conversation, and files that are in the way.

use std::fs;
use std::io::Read;

use crate::support::*;

fn claude(id: &str, texts: &[&str]) -> Value {
    let message = |(at, text): (usize, &&str)| json!({ "sender": (["human", "assistant"][at % 2]), "text": text });
    json!({ "uuid": id, "name": id, "chat_messages": Vec::from_iter(texts.iter().enumerate().map(message)) })
}

async fn import(person: &Person, name: &str, export: Value) -> Result<(u32, u32, u32), Code> {
    let ticket = person.lab.app.offer(vec![person.lab.file(name, dump(export))]);
    let done = person.call(ImportConversations { ticket, only: None }).await.map_err(|error| error.code())?;
    Ok((done.imported, done.grown, done.skipped))
}

#[tokio::test(flavor = "multi_thread")]
async fn new_turns_come_in_and_what_was_erased_or_moved_stays_out() {
    let lab = Lab::new().await;
    let (acme, birch) = (lab.workspace("Acme").await, lab.workspace("Birch").await);
    let export =
        |more: &[&str]| json!(["kept", "erased", "moved"].map(|id| claude(id, &[&["Q1", "A1"], more].concat())));
    assert_eq!(import(&acme, "conversations.json", export(&[])).await, Ok((3, 0, 0)));
    let all = acme.conversations().await;
    let [kept, erased, moved] =
        ["kept", "erased", "moved"].map(|title| all.iter().find(|one| one.title == title).unwrap().id);
    acme.ok(DeleteConversation { conversation: erased }).await;
    acme.ok(MoveItem { item: Item::Conversation(moved), to: birch.handle, folder: None, erase_derived: false }).await;
    assert_eq!(import(&acme, "conversations.json", export(&["Q2", "A2"])).await, Ok((1, 1, 2)));
    assert_eq!(import(&acme, "conversations.json", export(&["Q2", "A2"])).await, Ok((0, 0, 3)));
    assert_eq!(
        Vec::from_iter(acme.messages(kept).await.into_iter().map(|message| message.text)),
        ["Q1", "A1", "Q2", "A2"]
    );

    let others =
        json!([claude("moved", &["Q1"]), claude("named", &["A letter to Birch"]), claude("plain", &["Hello"])]);
    let preview =
        acme.ok(PreviewConversations { ticket: lab.app.offer(vec![lab.file("others.json", dump(others))]) }).await;
    let notes = Vec::from_iter(preview.conversations.iter().map(|one| (one.departed, one.doubtful)));
    assert_eq!(notes, [(true, true), (false, true), (false, false)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_manifest_leads_to_its_parts_and_pasted_text_is_kept() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let part = |category: &str, name: &str| json!({ "category": category, "filename": name });
    let parts = [
        part("projects", "projects-000.zip"),
        part("conversations", "c-000.json"),
        part("conversations", "c-001.json"),
    ];
    let mut pasted = claude("pasted", &["Check this", "Fine"]);
    pasted["chat_messages"][0]["attachments"] = json!([{ "file_name": "paste.txt", "extracted_content": "My draft" }]);
    lab.file("c-000.json", dump([pasted]));
    assert_eq!(import(&owner, "manifest.json", json!({ "data_files": parts })).await, Err(Code::InvalidInput));
    assert_eq!(
        owner.messages(owner.conversations().await[0].id).await[0].text,
        "Check this\n\n[paste.txt]\n\nMy draft"
    );
    lab.file("c-001.json", dump([claude("second", &["Hello"])]));
    assert_eq!(import(&owner, "manifest.json", json!({ "data_files": parts })).await, Ok((1, 0, 1)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_moved_conversation_keeps_its_marks_and_its_choice_of_sources() {
    let (lab, [old, theirs]) = (Lab::new().await, [(); 2].map(|()| marker()));
    let (acme, birch) = (lab.workspace("Acme").await, lab.workspace("Birch").await);
    let document = acme.add("", "safe.txt", &note(&old)).await;
    birch.add("", "other.txt", &note(&theirs)).await;
    let conversation = acme.ask(QUESTION).await.conversation_id;
    acme.revise(document, "The safe has gone.").await;
    acme.choose(conversation, Sources::Chosen { folders: Vec::new(), documents: vec![document] }).await;
    let request =
        MoveItem { item: Item::Conversation(conversation), to: birch.handle, folder: None, erase_derived: false };
    let Item::Conversation(there) = acme.ok(request).await.item else { panic!() };
    let answer = birch.messages(there).await.remove(1);
    assert!(answer.standing == Standing::Changed && answer.text.contains(&old));
    assert!(markers(&birch.follow_up(there, QUESTION).await.message.text).is_empty());
    assert!(birch.ask(QUESTION).await.message.text.contains(&theirs));
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_written_over_a_file_unasked_and_an_export_holds_everything() {
    let (lab, [first, branch]) = (Lab::new().await, [(); 2].map(|()| marker()));
    let (owner, other) = (lab.workspace("firm").await, lab.workspace("other").await);
    let document = owner.add("", "lease.txt", &format!("Signed {first}.")).await;
    owner.revise(document, "Amended.").await;
    let conversation = owner.ask(&format!("Hello {branch}")).await.conversation_id;
    let replaces = Some(owner.messages(conversation).await[0].id);
    owner.ok(Ask { replaces, ..asking("Hello", Some(conversation)) }).await;
    owner.send("update_conversation", json!({ "conversation": conversation, "title": "Chat" })).await.unwrap();

    let backup = owner.back_up("firm").await;
    let (before, there) = (fs::read(&backup).unwrap(), || lab.app.offer(vec![backup.clone()]));
    let archive = |ticket| ExportArchive { conversations: None, format: ExportFormat::Markdown, ticket };
    let refusals = [
        owner.refused(archive(there())).await,
        owner.refused(SaveOriginal { document, revision: None, ticket: there() }).await,
        other.refused(BackUp { ticket: there() }).await,
    ];
    owner.ok(SetHold { held: true }).await;
    assert_eq!(owner.refused(archive(lab.app.offer_to_replace(backup.clone()))).await, Code::Held);
    assert!(refusals == [Code::InvalidInput; 3] && fs::read(&backup).unwrap() == before);
    assert!(owner.ok(DescribeBackups {}).await.known[0].is_there);
    other.ok(BackUp { ticket: lab.app.offer_to_replace(backup.clone()) }).await;
    assert!(!owner.ok(DescribeBackups {}).await.known[0].is_there);

    owner.ok(archive(lab.app.offer(vec![lab.path("all.zip")]))).await;
    let mut zip = zip::ZipArchive::new(fs::File::open(lab.path("all.zip")).unwrap()).unwrap();
    for (name, held) in
        [("documents/earlier revisions/lease (revision 1).txt", first), ("conversations/Chat (branch 2).md", branch)]
    {
        let mut text = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        assert!(text.contains(&held));
    }
}
