//! Exporting, and importing conversations.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use carrel_core::Sink;

use crate::support::*;

fn unzipped(path: &Path) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let count = zip.len();
    let entry = |at| {
        let (mut file, mut text) = (zip.by_index(at).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        assert!(file.enclosed_name().is_some());
        (file.name().unwrap().into_owned(), text)
    };
    (0..count).map(entry).collect()
}

fn whole_workspace(person: &Person, format: ExportFormat) -> (ExportArchive, PathBuf) {
    let path = person.lab.directory(&marker()).join("all.zip");
    (ExportArchive { conversations: None, format, ticket: person.lab.app.offer(vec![path.clone()]) }, path)
}

async fn import(person: &Person, path: &Path) -> (u32, u32) {
    let outcome = person.ok(ImportConversations { ticket: person.lab.app.offer(vec![path.into()]), only: None }).await;
    (outcome.imported, outcome.skipped)
}

#[tokio::test(flavor = "multi_thread")]
async fn an_archive_holds_what_the_member_may_read_and_originals_only_with_download() {
    let lab = Lab::new().await;
    let (owner, [read, download, hidden, revoked, owners, remembered]) =
        (lab.workspace("firm").await, [(); 6].map(|()| marker()));
    let ana = owner.invite("ana").await;
    owner.share(&ana, owner.add("a/b", "read.md", &format!("**{read}**")).await).await;
    let original = owner.add("", "download.md", &format!("**{download}**")).await;
    owner.rule(Effect::Allow, &ana, Action::Download, Target::Document(original)).await;
    owner.add("", "hidden.txt", &hidden).await;
    let rule = owner.share(&ana, owner.add("", "safe.txt", &note(&revoked)).await).await;
    assert!(ana.ask(&format!("../../{QUESTION}")).await.message.text.contains(&revoked));
    owner.ask(&owners).await;
    ana.remember(&remembered).await;
    owner.ok(ClearRule { rule }).await;

    let (request, path) = whole_workspace(&ana, ExportFormat::Markdown);
    let (exported, files) = (ana.ok(request).await, unzipped(&path));
    assert_eq!((exported.conversations, exported.originals, exported.texts), (1, 1, 1));
    assert_eq!(markers(&dump(&files)), [read.clone(), download.clone(), remembered].into());
    assert_eq!(
        (files["documents/a/b/read.md.txt"].trim(), &files["documents/download.md"]),
        (&*read, &format!("**{download}**"))
    );
    assert!(files.contains_key("conversations/What is the code of the archive safe.md"), "{:?}", files.keys());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_that_a_revocation_overtakes_leaves_no_file() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, document) = (owner.invite("ana").await, owner.add("", "safe.txt", &note(&marker())).await);
    let rule = owner.share(&ana, document).await;
    let (request, path) = whole_workspace(&ana, ExportFormat::Html);
    let revoke = Sink::new(move |_| {
        let clearing = owner.ok(ClearRule { rule });
        tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(clearing));
    });
    assert_eq!(lab.app.call(Some(ana.handle), request, revoke).await.unwrap_err().code(), Code::Withdrawn);
    assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn json_imports_again_with_its_branches_dates_and_citations() {
    let lab = Lab::new().await;
    let (owner, copy, secret) = (lab.workspace("firm").await, lab.workspace("copy").await, marker());
    owner.add("", "safe.txt", &note(&secret)).await;
    let conversation = owner.ask(QUESTION).await.conversation_id;
    owner.follow_up(conversation, "Thank you").await;
    let before = owner.messages(conversation).await;
    owner.ok(Ask { replaces: Some(before[2].id), ..asking("Thanks", Some(conversation)) }).await;
    owner.ok(SwitchBranch { conversation, message: before[2].id }).await;
    let (request, path) = whole_workspace(&owner, ExportFormat::Json);
    owner.ok(request).await;

    assert_eq!(
        [import(&owner, &path).await, import(&copy, &path).await, import(&copy, &path).await],
        [(0, 1), (1, 0), (0, 1)]
    );
    let imported = copy.conversations().await[0].id;
    let outline =
        |messages: Vec<Message>| {
            let quotes = |message: &Message| {
                Vec::from_iter(message.citations.iter().map(|one| (one.name.clone(), one.quote.clone())))
            };
            dump(Vec::from_iter(messages.iter().map(|one| {
                (&one.text, one.created_at, one.grounding, &one.markers, quotes(one), one.alternatives.len())
            })))
        };
    let messages = copy.messages(imported).await;
    assert_eq!(outline(messages.clone()), outline(owner.messages(conversation).await));
    assert!(
        copy.ok(OpenCitation { conversation: imported, message: messages[1].id, number: 1 })
            .await
            .text
            .contains(&secret)
    );
    assert!(dump(copy.ok(SearchHistory { query: secret.clone(), limit: None }).await).contains(&secret));
    assert!(copy.follow_up(imported, "Once more, please?").await.message.text.contains(&secret));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_preview_lets_the_user_choose_and_what_is_not_chosen_is_never_stored() {
    let lab = Lab::new().await;
    let (owner, [ours, theirs]) = (lab.workspace("firm").await, [(); 2].map(|()| marker()));
    let chat = |id: &str, text: &str| {
        let message = json!({ "uuid": format!("{id}1"), "sender": "human", "text": text });
        json!({ "uuid": id, "name": "", "updated_at": "2024-05-06T07:08:09Z", "chat_messages": [message] })
    };
    let path = lab.file("conversations.json", dump([chat("a", &ours), chat("b", &theirs), chat("c", "")]));
    let ticket = lab.app.offer(vec![path.clone()]);
    let preview = owner.ok(PreviewConversations { ticket }).await;
    assert_eq!((preview.conversations.len(), preview.empty), (2, 1));
    let chosen = preview.conversations.iter().find(|offered| offered.title == ours).unwrap();
    assert_eq!(owner.ok(ImportConversations { ticket, only: Some(vec![chosen.key.clone()]) }).await.imported, 1);

    assert_eq!(dump(owner.conversations().await[0].updated_at), "\"2024-05-06T07:08:09Z\"");
    assert!(!lab.files_holding(owner.workspace, &ours).await.is_empty());
    assert!(lab.files_holding(owner.workspace, &theirs).await.is_empty());
    let again = owner.ok(PreviewConversations { ticket: lab.app.offer(vec![path.clone()]) }).await;
    assert!(again.conversations.iter().all(|offered| offered.present == (offered.title == ours)));
    // What the owner has imported is not known to another member.
    assert_eq!(import(&owner.invite("ana").await, &path).await, (2, 1));
    let ticket = lab.app.offer(vec![lab.file("notes.json", "[1, 2")]);
    assert_eq!(owner.refused(ImportConversations { ticket, only: None }).await, Code::InvalidInput);
}
