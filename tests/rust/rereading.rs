//! Documents that an earlier reader stored are read again from their originals.

use crate::support::*;

const MISREAD: &str = "The fee is 800950 euros a day. The notice period is three months.";
const ORIGINAL: &str = "The fee is 950 euros a day. The notice period is three months.";

/// Leaves what is stored of the workspace's documents as an earlier reader's reading of these bytes.
async fn misread(owner: &Person, original: &str) {
    let (length, sha256) = (original.len(), hex::encode(<sha2::Sha256 as sha2::Digest>::digest(original)));
    let sql = format!(
        "UPDATE revisions SET reader = 1, bytes = {length}, sha256 = x'{sha256}'; UPDATE pieces SET bytes = CAST('{original}' AS BLOB)"
    );
    owner.lab.tamper(owner.workspace, &sql).await;
}

async fn answered(person: &Person, question: &str, reply: &str) -> Answer {
    person.lab.echo.say(reply);
    let answer = person.ask(question).await;
    assert!(answer.grounded);
    answer
}

async fn standing(person: &Person, answer: &Answer) -> Standing {
    person.messages(answer.conversation_id).await[1].standing
}

#[tokio::test(flavor = "multi_thread")]
async fn a_document_keeps_its_id_and_rights_and_only_an_answer_that_quoted_a_misreading_is_marked() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let (ana, ben) = (owner.invite("ana").await, owner.invite("ben").await);
    let document = owner.add("", "terms.txt", MISREAD).await;
    owner.share(&ana, document).await;
    let fee = answered(&ana, "What is the fee a day?", "The fee is 800950 euros a day [1].").await;
    let notice = answered(&ana, "What is the notice period?", "The notice period is three months [1].").await;
    misread(&owner, ORIGINAL).await;

    ana.ok(ReadAgain {}).await;
    assert!(owner.documents().await[0].outdated, "reading it is no right to change it");
    owner.ok(ReadAgain {}).await;
    let listed = ana.documents().await;
    assert_eq!((listed.len(), listed[0].id, listed[0].revision, listed[0].outdated), (1, document, 1, false));
    assert_eq!(Vec::from_iter(ana.search("fee").await.into_iter().map(|found| found.text)), [ORIGINAL]);
    assert!(ana.search("800950").await.is_empty() && ben.search("fee").await.is_empty());
    assert_eq!([standing(&ana, &fee).await, standing(&ana, &notice).await], [Standing::Changed, Standing::Current]);
    for Answer { conversation_id: conversation, message, .. } in [&fee, &notice] {
        let cited = ana.ok(OpenCitation { conversation: *conversation, message: message.id, number: 1 }).await;
        assert_eq!(cited.text[cited.quote.start as usize..cited.quote.end as usize], message.citations[0].quote);
    }
    ana.follow_up(fee.conversation_id, "And the fee a day again?").await;
    assert!(lab.echo.last_prompt().contains("950") && !lab.echo.last_prompt().contains("800950"));

    owner.ok(CheckWorkspace {}).await;
    assert!(!lab.tables_holding(owner.workspace, "800950").await.is_empty());
    owner.ok(DeleteDocument { document, erase_derived: true }).await;
    assert_eq!(lab.tables_holding(owner.workspace, "800950").await, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_original_that_no_longer_reads_keeps_its_text_and_says_so() {
    let lab = Lab::new().await;
    let owner = lab.workspace("firm").await;
    let document = owner.add("", "terms.txt", MISREAD).await;
    misread(&owner, "").await;
    owner.ok(ReadAgain {}).await;
    let listed = owner.documents().await.remove(0);
    assert!(listed.incomplete && !listed.outdated);
    let read =
        dump((owner.ok(ReadDocument { document, revision: None }).await, owner.ok(ListRevisions { document }).await));
    assert!(read.contains(MISREAD) && read.contains("could not be read again"), "{read}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rows_of_a_table_keep_their_owners() {
    let lab = Lab::new().await;
    let (owner, [anas, bens]) = (lab.workspace("shop").await, [marker(), marker()]);
    let ana = owner.invite("ana").await;
    let rows = format!("order,owner,tracking\nA1,ana,{anas}\nB2,ben,{bens}\n");
    owner.add_table("", "orders.csv", &rows).await;
    // He joins later, and gets his row only when an administrator matches the owners again.
    let ben = owner.invite("ben").await;
    misread(&owner, &rows).await;
    owner.ok(ReadAgain {}).await;
    assert!(!owner.documents().await[0].outdated);
    assert_eq!(markers(&dump(ana.search("order").await)), [anas].into());
    assert!(ben.search("order").await.is_empty() && owner.finds(&bens).await);
}
