//! What has changed between two documents or revisions.

use super::*;

fn changes(compared: &Compared) -> Vec<(&str, &str)> {
    compared.changes.iter().map(|change| (change.removed.trim(), change.added.trim())).collect()
}

async fn compare(person: &Person, old: DocumentId, new: DocumentId) -> Compared {
    person.ok(CompareDocuments { old: current(old), new: current(new) }).await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_format_and_the_wrapping_are_no_changes() {
    let owner = Lab::new().await.workspace("firm").await;
    let old =
        owner.add_file("old.pdf", &pdf("The rent is 900 euros a month, and is due on the third.")).await.id.unwrap();
    let same = owner.add("", "same.txt", "The rent is 900 euros\na month, and is due\non the third.\n").await;
    let new = owner.add("", "new.md", "The rent is **950** euros a month, and is due on the third.").await;
    assert_eq!(changes(&compare(&owner, old, same).await), []);
    let compared = compare(&owner, old, new).await;
    assert_eq!((changes(&compared), compared.changes[0].old_page), (vec![("900", "950")], Some(1)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_clause_is_a_change_and_the_numbers_after_it_are_not() {
    let owner = Lab::new().await.workspace("firm").await;
    let text =
        contract(30).replace("3. Gov", "4. Gov").replace("2. Term", "2. Fees\n\nFees are due monthly.\n\n3. Term");
    let compared =
        compare(&owner, owner.add("", "a.txt", &contract(90)).await, owner.add("", "b.txt", &text).await).await;
    let found = changes(&compared);
    assert!(matches!(found[..], [("", fees), ("90", "30")] if fees.contains("Fees are due monthly.")), "{found:?}");
    assert!(compared.changes[1].place.as_ref().unwrap().starts_with("cl. 3"), "{:?}", compared.changes);
    assert_eq!(compared.renumbered, [("2".into(), "3".into()), ("3".into(), "4".into())]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_earlier_revision_takes_manage_and_is_exported_as_tracked_changes() {
    let owner = Lab::new().await.workspace("firm").await;
    let (ana, document) = (owner.invite("ana").await, owner.add("", "a.txt", &contract(90)).await);
    owner.revise(document, &contract(30)).await;
    owner.share(&ana, document).await;
    let (old, new, path) = (Version { document, revision: Some(1) }, current(document), owner.lab.path("redline.docx"));
    let export = || ExportComparison { old, new, ticket: owner.lab.app.offer(vec![path.clone()]) };
    for code in [
        ana.refused(CompareDocuments { old, new }).await,
        ana.refused(export()).await,
        ana.refused(OpenDocument { version: old }).await,
        ana.refused(ListMatches { query: "90".into(), version: old }).await,
    ] {
        assert!(matches!(code, Code::Forbidden | Code::NotFound) && !path.exists());
    }
    owner.rule(Effect::Allow, &ana, Action::Manage, Target::Document(document)).await;
    assert_eq!(changes(&ana.ok(CompareDocuments { old, new }).await), [("90", "30")]);
    ana.ok(export()).await;
    let xml = xml(&std::fs::read(&path).unwrap());
    for tracked in [r"<w:del .*?<w:delText[^>]*>90 ?</w:delText>", r"<w:ins .*?<w:t[^>]*>30 ?</w:t></w:r></w:ins>"] {
        assert!(regex::Regex::new(tracked).unwrap().is_match(&xml), "{tracked}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn what_changed_between_two_named_documents_is_answered_from_their_comparison_and_rests_on_both() {
    let owner = Lab::new().await.workspace("firm").await;
    let (ana, old) = (owner.invite("ana").await, owner.add("", "Harbour draft.txt", &contract(90)).await);
    let new = owner.add("", "Harbour final.txt", &contract(30)).await;
    let (rule, _) = (owner.share(&ana, old).await, owner.share(&ana, new).await);
    let question = "What changed between Harbour draft.txt and Harbour final.txt?";
    let Answer { conversation_id, message, .. } = ana.ask(question).await;
    assert!(message.is_comparison && message.text.contains("~~90~~ **30**"), "{message:?}");
    assert!(owner.lab.echo.prompts().is_empty());

    owner.ok(ClearRule { rule }).await;
    assert_eq!(ana.messages(conversation_id).await[1].standing, Standing::Withheld);
    let again = ana.ask(question).await.message;
    assert!(!again.is_comparison && !again.text.contains("90"));
}
