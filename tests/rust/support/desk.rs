//! A member at the desk: reviews, notes and chronologies.

use std::collections::BTreeMap;
use std::io::Read;

use super::*;

pub fn current(document: DocumentId) -> Version {
    Version { document, revision: None }
}

/// The words with which a document begins.
pub fn opening(document: DocumentId, text: &str) -> Excerpt {
    Excerpt { document, stretches: vec![Stretch { sheet: 0, start: 0, text: text.into() }] }
}

pub fn heading(question: &str) -> Heading {
    Heading { label: question.chars().take(60).collect(), question: question.into() }
}

/// The files of a ZIP archive, such as a Word document.
pub fn unpacked(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let count = zip.len();
    let entry = |at| {
        let (mut file, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(entry).collect()
}

/// All the XML of a Word or Excel file.
pub fn xml(bytes: &[u8]) -> String {
    String::from_utf8(unpacked(bytes).into_values().flatten().collect()).unwrap()
}

impl Person {
    /// A review of all documents, before its run.
    pub async fn new_review(&self, questions: &[&str]) -> DeskId {
        let columns = questions.iter().copied().map(heading).collect();
        self.ok(CreateReview { title: "Diligence".into(), sources: Sources::All, columns }).await
    }

    /// The same after its run, with its first column.
    pub async fn review(&self, questions: &[&str]) -> (DeskId, ColumnId) {
        let review = self.new_review(questions).await;
        (review, self.run(review).await.columns[0].id)
    }

    pub async fn run(&self, review: DeskId) -> Review {
        eventually(self.ok(RunReview { review })).await;
        self.table(review).await
    }

    pub async fn table(&self, review: DeskId) -> Review {
        self.ok(ShowReview { review, documents: None }).await
    }

    pub async fn new_note(&self) -> DeskId {
        self.ok(CreateNote { title: "Memo".into() }).await
    }

    pub async fn pin(&self, note: DeskId, what: Pinnable) -> MessageId {
        self.ok(PinToNote { note, what }).await
    }

    pub async fn write(&self, note: DeskId, text: &str) -> MessageId {
        self.ok(AddBlock { note, text: text.into(), is_heading: false, position: None }).await
    }

    pub async fn new_chronology(&self) -> DeskId {
        self.ok(CreateChronology { title: "Events".into(), sources: Sources::All }).await
    }

    /// A chronology of all documents, with its first entry struck out.
    pub async fn struck_chronology(&self) -> (DeskId, DatedEntry) {
        let chronology = self.new_chronology().await;
        let entry = self.ok(ShowChronology { chronology }).await.entries.remove(0);
        self.ok(StrikeEntry { chronology, document: entry.document_id, key: entry.key.clone(), struck: true }).await;
        (chronology, entry)
    }

    pub async fn export_item(&self, item: DeskId, format: TableFormat) -> Vec<u8> {
        let path = self.lab.file(&format!("export-{item}"), "");
        self.ok(ExportDeskItem { item, format, ticket: self.lab.app.offer_to_replace(path.clone()) }).await;
        std::fs::read(path).unwrap()
    }
}
