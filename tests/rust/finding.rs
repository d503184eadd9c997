//! A search finds exactly what was typed.

use crate::support::*;

const PAPERS: [(&str, &str); 7] = [
    ("lease.txt", "The tenant gives written notice. The deposit is EUR 12,500.00 and is due on 14 May 2026."),
    ("letter.txt", "We take notice of what you have written. We indemnify you up to 12 times 500."),
    ("Vertrag.txt", "Die Kündigungsfrist beträgt drei Monate, und die Kaution beträgt 12.500 €."),
    ("bank.txt", "Pay into DE89 3704 0044 0532 0130 00 by 14.05.2026. No indemnity is given."),
    ("other.txt", "Pay into DE89 3704 0044 0532 0130 01 by 5 April 2026, or 14 days later in May."),
    ("Quayside survey.txt", "The roof is sound."),
    ("roof.txt", "The gutter leaks."),
];

async fn names(person: &Person, query: &str) -> Vec<String> {
    let mut names = Vec::from_iter(person.search(query).await.into_iter().map(|found| found.name));
    names.sort();
    names
}

async fn firm(lab: &Lab) -> (Person, Vec<DocumentId>) {
    let (owner, mut documents) = (lab.workspace("firm").await, Vec::new());
    for (name, text) in PAPERS {
        documents.push(owner.add("", name, text).await);
    }
    (owner, documents)
}

const FOUND: [(&str, &[&str]); 12] = [
    ("\"written notice\"", &["lease.txt"]),
    ("„written notice“", &["lease.txt"]),
    ("\"notice written\"", &[]),
    ("indemn*", &["bank.txt", "letter.txt"]),
    ("frist", &["Vertrag.txt"]),
    ("quayside", &["Quayside survey.txt"]),
    ("12500", &["Vertrag.txt", "lease.txt"]),
    ("12.500,00", &["Vertrag.txt", "lease.txt"]),
    ("2026-05-14", &["bank.txt", "lease.txt"]),
    ("May 14, 2026", &["bank.txt", "lease.txt"]),
    ("DE89370400440532013000", &["bank.txt"]),
    ("de89 3704 0044 0532 0130 00", &["bank.txt"]),
];

#[tokio::test(flavor = "multi_thread")]
async fn phrases_prefixes_parts_names_and_values_find_their_passages_and_no_others() {
    let lab = Lab::new().await;
    let (owner, _) = firm(&lab).await;
    for (query, found) in FOUND {
        assert_eq!(names(&owner, query).await, found, "{query}");
    }
    assert_eq!(owner.send("search", json!({ "query": "i*" })).await, Err(Code::InvalidInput));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hidden_document_moves_no_result_and_no_score() {
    let lab = Lab::new().await;
    let (owner, documents) = firm(&lab).await;
    let ana = owner.invite("ana").await;
    for document in documents {
        owner.share(&ana, document).await;
    }
    // The last two are a value and a prefix that only the hidden document has.
    let queries = || FOUND.iter().map(|(query, _)| *query).chain(["500.12", "gutterl*"]);
    let seen = async || {
        let mut all = Vec::new();
        for query in queries() {
            all.push(dump(ana.search(query).await));
        }
        all
    };
    let before = seen().await;
    let text = PAPERS.map(|(_, text)| text).join(" ") + " Notice written: indemnification of 500.12 for a gutterline.";
    let hidden = owner.add("", "Quayside 12500 indemnities.txt", &text).await;
    assert_eq!(seen().await, before);

    owner.share(&ana, hidden).await;
    let unmoved = queries().zip(seen().await).zip(before).filter(|((_, after), before)| after == before);
    // Its text is mostly English, in which compounds are not taken apart.
    assert_eq!(Vec::from_iter(unmoved.map(|((query, _), _)| query)), ["frist"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_follows_the_names_of_documents_and_folders_as_they_change() {
    let lab = Lab::new().await;
    let (owner, documents) = firm(&lab).await;
    assert_eq!(names(&owner, "quayside").await, ["Quayside survey.txt"]);
    owner.add("Harbour", "Quayside plan.txt", "The walls are thick.").await;
    assert_eq!(names(&owner, "quayside").await, ["Quayside plan.txt", "Quayside survey.txt"]);

    owner.send("update_document", json!({ "document": documents[5], "name": "Mill survey.txt" })).await.unwrap();
    assert_eq!(names(&owner, "quayside").await, ["Quayside plan.txt"]);
    assert_eq!(names(&owner, "mill").await, ["Mill survey.txt"]);

    assert_eq!(names(&owner, "harbour").await, ["Quayside plan.txt"]);
    owner.send("update_folder", json!({ "folder": owner.folder("Harbour").await, "name": "Orchard" })).await.unwrap();
    assert!(names(&owner, "harbour").await.is_empty());
    assert_eq!(names(&owner, "orchard").await, ["Quayside plan.txt"]);
}
