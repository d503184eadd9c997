//! Restrictions follow content.

use crate::support::*;

/// Ana manages `shared` and Ben reads it. The document in it is confidential.
async fn firm(lab: &Lab, text: &str) -> ([Person; 3], DocumentId) {
    let owner = lab.workspace("firm").await;
    let (ana, ben, shared) = (owner.invite("ana").await, owner.invite("ben").await, owner.folder("shared").await);
    owner.rule(Effect::Allow, &ana, Action::Manage, Target::Folder(shared)).await;
    owner.rule(Effect::Allow, &ben, Action::Read, Target::Folder(shared)).await;
    let document = owner.add("shared", "salaries.txt", text).await;
    owner.update(document, json!({ "confidential": true })).await;
    ([owner, ana, ben], document)
}

async fn listed(person: &Person, id: DocumentId) -> Document {
    person.documents().await.into_iter().find(|document| document.id == id).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_in_another_format_and_a_text_pasted_into_an_open_document_are_restricted() {
    let (lab, secret) = (Lab::new().await, marker());
    let text = format!("{} {secret}", prose(1, 60));
    let ([owner, _, ben], _) = firm(&lab, &text).await;
    let open = owner.add("shared", "notes.txt", &prose(2, 200)).await;
    assert_eq!(ben.paths().await, ["shared/notes.txt"]);
    let copy = owner.add("shared", "copy.html", &format!("<html><p>{}</p></html>", text.to_uppercase())).await;
    assert_eq!(owner.add("shared", "notes.txt", &format!("{} {text}", prose(2, 200))).await, open);
    assert!(listed(&owner, copy).await.confidential && owner.finds(&secret).await && ben.documents().await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_member_reads_what_they_bring_and_learns_nothing_of_a_match() {
    let (lab, secret) = (Lab::new().await, marker());
    let text = format!("{} {secret}", prose(1, 60));
    let ([owner, ana, ben], document) = firm(&lab, &text).await;
    owner.rule(Effect::Deny, &ana, Action::Discover, Target::Document(document)).await;
    let mut seen = Vec::new();
    for (name, text) in [("salaries.txt", text), ("other.txt", prose(2, 60))] {
        let outcome = ana.import(ana.adding(lab.file(name, text), "shared")).await.remove(0);
        let Document { id, state, doubt, like, confidential, right, .. } = listed(&ana, outcome.id.unwrap()).await;
        ana.update(id, json!({ "state": "active" })).await;
        seen.push(dump((
            outcome.status,
            outcome.awaits_review,
            outcome.message,
            state,
            doubt,
            like,
            confidential,
            right,
        )));
    }
    assert!(seen[0] == seen[1] && ana.finds(&secret).await && ben.paths().await == ["shared/other.txt"]);

    let doubted = owner.documents().await.into_iter().find(|document| document.doubt.is_some()).unwrap();
    assert_eq!((doubted.state, doubted.like.as_deref()), (DocumentState::AwaitingReview, Some("shared/salaries.txt")));
    owner.update(doubted.id, json!({ "state": "active" })).await;
    assert!(ben.finds(&secret).await);
    // What has been settled is not asked again.
    ana.revise(doubted.id, &format!("{} {secret} Checked.", prose(1, 60))).await;
    assert!(ben.finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_unredacted_file_awaits_review_and_its_revision_takes_manage() {
    let (lab, secret) = (Lab::new().await, marker());
    let text = format!("{} {secret}", prose(1, 60));
    let ([owner, ana, ben], document) = firm(&lab, &text).await;
    owner.revise(document, &(prose(1, 60) + " redacted")).await;
    owner.update(document, json!({ "confidential": false })).await;
    let first = || ReadDocument { document, revision: Some(1) };
    assert!(dump(ana.ok(first()).await).contains(&secret) && ben.refused(first()).await == Code::Forbidden);
    assert_eq!(ben.ok(ListRevisions { document }).await.len(), 1);
    let again = owner.add("shared", "again.txt", &text).await;
    assert!(listed(&owner, again).await.doubt == Some(Doubt::Restricted) && !ben.finds(&secret).await);
    owner.update(again, json!({ "state": "active", "confidential": true })).await;
    assert!(listed(&owner, again).await.doubt.is_none() && !ben.finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_redaction_outlasts_an_edit_of_the_old_file_and_its_return() {
    let (lab, secret) = (Lab::new().await, marker());
    let ([owner, _, ben], _) = firm(&lab, "Opening hours.").await;
    let statement = |seed, witness: &str| format!("{} {witness}", prose(seed, 60));
    let add = async |seed, text: String| {
        lab.file(&format!("shared/{seed}.txt"), text);
        owner.add_directory("shared").await.pop().unwrap().id.unwrap()
    };
    owner.revise(add(1, statement(1, &secret)).await, &statement(1, "redacted")).await;
    add(1, statement(1, &secret) + " Seen.").await;
    for witness in [&*secret, "redacted", &secret] {
        add(2, statement(2, witness)).await;
    }
    assert!(owner.finds(&secret).await && !ben.finds(&secret).await && ben.finds("redacted").await);
}

#[tokio::test(flavor = "multi_thread")]
async fn someone_alone_is_asked_only_about_what_they_erased() {
    let (lab, secret) = (Lab::new().await, marker());
    let (owner, text) = (lab.workspace("firm").await, format!("{} {secret}", prose(1, 60)));
    let first = owner.add("", "a.txt", &text).await;
    owner.update(first, json!({ "folder": owner.folder("private").await })).await;
    let second = owner.add("", "b.txt", &text).await;
    let receipt = owner.ok(DeleteDocument { document: first, erase_derived: true }).await;
    assert_eq!((receipt.twins[0].document, &*receipt.twins[0].name), (second, "b.txt"));
    assert!(!dump(owner.ok(ListReceipts {}).await).contains(['/', '\\']) && dump(&receipt).contains("files"));
    let third = owner.add("", "c.txt", &text).await;
    assert!(owner.documents().await.iter().all(|document| document.state == DocumentState::Active));

    owner
        .ok(EraseItems {
            items: [second, third].map(Item::Document).into(),
            erase_derived: true,
            erase_descendants: false,
        })
        .await;
    assert!(lab.files_holding(owner.workspace, &secret).await.is_empty());
    let back = owner.add("", "d.txt", &format!("Copy: {text}")).await;
    assert!(listed(&owner, back).await.doubt == Some(Doubt::Erased) && !owner.finds(&secret).await);
    owner.update(back, json!({ "state": "active" })).await;
    assert!(owner.finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_is_left_out_and_an_edited_one_awaits_review() {
    let (lab, secret) = (Lab::new().await, marker());
    let ([owner, _, ben], _) = firm(&lab, "Opening hours.").await;
    let conversation = owner.ask(&format!("Note {secret}")).await.conversation_id;
    let export = owner.export(conversation, ExportFormat::Markdown).await;
    lab.file("shared/1.md", &export);
    lab.file("shared/2.md", export + "My own remark.");
    let outcomes = owner.add_directory("shared").await;
    assert!(outcomes[0].id.is_none() && outcomes[0].message.is_some() && outcomes[1].awaits_review);
    assert!(owner.finds(&secret).await && !ben.finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_text_of_an_export_awaits_review_without_its_headings_too() {
    let lab = Lab::new().await;
    let ([owner, ..], text) = (firm(&lab, "Opening hours.").await.0, prose(1, 30));
    owner.export(owner.ask(&text).await.conversation_id, ExportFormat::Markdown).await;
    lab.file("shared/1.txt", format!("My notes. {text}"));
    lab.file("shared/2.txt", prose(2, 30));
    let outcomes = owner.add_directory("shared").await;
    assert!(outcomes[0].awaits_review && !outcomes[1].awaits_review);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_shortest_files_of_an_unpacked_archive_are_not_shared() {
    let (lab, secret) = (Lab::new().await, marker());
    let ([owner, _, ben], _) = firm(&lab, "Opening hours.").await;
    owner.remember(&secret).await;
    owner.write(owner.new_note().await, &secret).await;
    owner.ask(&secret).await;
    let ticket = lab.app.offer(vec![lab.path("all.zip")]);
    owner.ok(ExportArchive { conversations: None, format: ExportFormat::Markdown, ticket }).await;
    for (name, bytes) in unpacked(&std::fs::read(lab.path("all.zip")).unwrap()) {
        lab.file(&format!("shared/{name}"), bytes);
    }
    let control = marker();
    lab.file("shared/control.txt", &control);
    assert!(owner.add_directory("shared").await.len() >= 4);
    assert!(ben.finds(&control).await && !ben.finds(&secret).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_open_draft_stays_open_through_edits_until_it_takes_in_more_of_the_confidential_one() {
    let lab = Lab::new().await;
    let ([owner, ana, ben], _) = firm(&lab, "Opening hours.").await;
    let (common, terms) = (prose(1, 100), prose(2, 15));
    let draft = owner.add("drafts", "draft.txt", &format!("{common} {}", prose(3, 20))).await;
    owner
        .update(owner.add("drafts", "final.txt", &format!("{common} {terms}")).await, json!({ "confidential": true }))
        .await;
    owner.rule(Effect::Allow, &ana, Action::Manage, Target::Document(draft)).await;
    owner.share(&ben, draft).await;
    ana.revise(draft, &format!("{common} {}", prose(3, 5))).await;
    assert_eq!(ben.paths().await, ["drafts/draft.txt"]);
    ana.revise(draft, &format!("{common} {terms}")).await;
    assert!(ben.documents().await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_row_that_is_given_to_another_owner_leaves_the_first() {
    let (lab, secret) = (Lab::new().await, marker());
    let ([owner, ana, ben], _) = firm(&lab, "Opening hours.").await;
    let table = |whose: &str| format!("order,owner,note\nÄ1,{whose},{}B2,ana,Another\n", note(&secret));
    owner.add_table("", "orders.csv", &table("ana")).await;
    let conversation = ana.ask(QUESTION).await.conversation_id;
    for (whose, is_hers) in [("ben", false), ("ana", true)] {
        let document = owner.add_table("", "orders.csv", &table(whose)).await.id.unwrap();
        assert_eq!(
            (dump(ana.messages(conversation).await).contains(&secret), ben.finds(&secret).await),
            (is_hers, !is_hers)
        );
        assert_eq!(ana.refused(ReadDocument { document, revision: Some(1) }).await, Code::Forbidden);
    }
}
