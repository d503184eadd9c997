//! Documents, their folders, and search.

use carrel_access::data;
use carrel_words::Words;

use super::{Action, DocumentId, DocumentState, Doubt, FolderId, Span, Ticket, Time};

data! {
    /// A document that the member may discover.
    #[derive(sqlx::FromRow)]
    pub struct Document {
        pub id: DocumentId,
        /// The file's name.
        pub name: String,
        /// The folder's path, such as `cases/2026`; empty at the top.
        pub folder: String,
        pub folder_id: FolderId,
        /// Counts from 1.
        pub revision: u32,
        pub state: DocumentState,
        /// Why it awaits review, if that is for what it holds. For administrators.
        pub doubt: Option<Doubt>,
        /// The name of the document that it is like, with its folder, if they may know it.
        pub like: Option<String>,
        /// It inherits no grant from its folders.
        pub confidential: bool,
        /// The most that the member may do with it.
        pub right: Action,
        /// Like `bytes`, this is `null` without the right to read all of it.
        pub pages: Option<u32>,
        pub bytes: Option<i64>,
        /// Pages or attachments were left out of it; its revision says which.
        pub incomplete: bool,
        /// It is a table of records; see `describe_records`.
        pub records: bool,
        /// It follows a file in a watched folder.
        pub watched: bool,
        /// It is found by keyword, but not yet by meaning.
        pub indexing: bool,
        /// An earlier reader has stored it, and it is to be read again.
        pub outdated: bool,
        /// Damage has cost its original or its text. A repair with a backup, or adding its file again, mends it.
        pub damaged: bool,
        /// Who sent a message, and when. Both need the right to read it.
        pub sender: Option<String>,
        pub sent_at: Option<Time>,
        pub updated_at: Time,
    }

    /// Lists the documents that the member may discover, by folder and name.
    #[derive(Default)]
    pub struct ListDocuments {
        /// Lists the deleted ones instead, which can still be denied or erased. For those who manage them.
        pub deleted: bool,
    }

    /// Lists a document's revisions, newest first. The earlier ones take `manage`, here and wherever one is named.
    pub struct ListRevisions {
        pub document: DocumentId,
    }

    /// One version of a document.
    pub struct Revision {
        pub number: u32,
        pub created_at: Time,
        pub format: String,
        pub bytes: i64,
        pub pages: Option<u32>,
        pub unread_pages: Vec<u32>,
        /// What was left out of it, and why.
        pub warnings: Vec<String>,
        /// The key and parameters of each of `warnings`, which are English.
        pub warning_words: Vec<Words>,
    }

    /// Reads a document's text, as it is indexed and quoted.
    pub struct ReadDocument {
        pub document: DocumentId,
        /// By default, the current one.
        pub revision: Option<u32>,
    }

    /// A document's text.
    pub struct DocumentText {
        pub pages: Vec<PageText>,
    }

    /// Reads the clauses, sections and defined terms of a document's current revision, in order.
    pub struct ReadOutline {
        pub document: DocumentId,
    }

    /// What an entry of an outline is.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum OutlineKind {
        /// It has a number.
        Clause,
        /// A heading without one, a sheet, or a file inside the document.
        Section,
        /// Where a term is defined.
        Term,
    }

    /// A clause, a section or a defined term.
    #[derive(sqlx::FromRow)]
    pub struct OutlineEntry {
        pub kind: OutlineKind,
        /// As a clause is cited, such as `11.3`, `10.2(b)` or `Article IV`. Otherwise empty.
        pub number: String,
        /// The heading, or the term. A clause may have none.
        pub heading: String,
        /// How many entries it stands under.
        pub level: u32,
        pub page: Option<u32>,
        /// The passage in which it begins.
        pub text: String,
    }

    /// Reads again, from their originals, the member's attachments and the documents that they manage, where an earlier
    /// reader has stored them. A window's session does it unasked.
    pub struct ReadAgain {}

    /// The plain text of a page.
    #[derive(sqlx::FromRow)]
    pub struct PageText {
        /// Counts from 1; `null` in a format without pages.
        pub page: Option<u32>,
        pub text: String,
    }

    /// Writes a document's original to the picked file. It needs `download`.
    pub struct SaveOriginal {
        pub document: DocumentId,
        /// By default, the current one.
        pub revision: Option<u32>,
        pub ticket: Ticket,
    }

    /// Changes what is given. Renaming and archiving need `manage`; moving, `confidential` and ending a
    /// review are for administrators. One that ends a doubt with `confidential` also takes the document's grants away.
    pub struct UpdateDocument {
        pub document: DocumentId,
        pub name: Option<String>,
        pub folder: Option<FolderId>,
        /// `active` or `archived`.
        pub state: Option<DocumentState>,
        pub confidential: Option<bool>,
    }

    /// Erases a document's text and originals for good. For administrators.
    pub struct DeleteDocument {
        pub document: DocumentId,
        /// Also erases every member's answers that came from it. This works on a deleted document too.
        pub erase_derived: bool,
    }

    /// Lists the folders that the member may discover, by path. The first is the top folder.
    pub struct ListFolders {}

    /// A folder that the member may discover.
    #[derive(sqlx::FromRow)]
    pub struct Folder {
        pub id: FolderId,
        pub parent: Option<FolderId>,
        /// Empty for the top folder, as is its path.
        pub name: String,
        pub path: String,
        /// The most that the member may do with it. Adding needs `manage`.
        pub right: Action,
        /// New documents in it, or below it, await an administrator's review.
        pub holds_for_review: bool,
    }

    /// Makes the folders of a path such as `cases/2026`, and gives the last.
    pub struct CreateFolder {
        pub parent: Option<FolderId>,
        pub path: String,
    }

    /// Changes what is given. Renaming needs `manage`; the rest is for administrators.
    pub struct UpdateFolder {
        pub folder: FolderId,
        pub name: Option<String>,
        pub parent: Option<FolderId>,
        pub holds_for_review: Option<bool>,
    }

    /// Removes an empty folder. For administrators.
    pub struct DeleteFolder {
        pub folder: FolderId,
    }

    /// What a search goes by.
    #[derive(Copy, PartialEq, Eq, Default)]
    pub enum SearchMode {
        #[default]
        Hybrid,
        Keyword,
        Semantic,
    }

    /// Finds passages in the active documents that the member may read.
    pub struct Search {
        /// A phrase in quotation marks, and a prefix that ends in `*`, must be in each result.
        pub query: String,
        /// 10 by default, and at most 1,000.
        pub limit: Option<u32>,
        pub mode: Option<SearchMode>,
    }

    /// What a search found, best first.
    pub struct SearchResults {
        pub results: Vec<SearchResult>,
        pub elapsed_ms: f64,
    }

    /// A passage that a search found.
    pub struct SearchResult {
        pub document_id: DocumentId,
        pub name: String,
        pub page: Option<u32>,
        /// The clause, the heading, or the sheet and row, where it stands.
        pub place: Option<String>,
        pub text: String,
        pub score: f32,
    }

    /// The page around a citation.
    pub struct CitedPage {
        pub document_id: DocumentId,
        pub name: String,
        pub page: Option<u32>,
        /// The clause, the heading, or the sheet and row, where the passage stands.
        pub place: Option<String>,
        /// Plain text of the revision that was quoted. Of a removed source, or a revision that the member may not read, the
        /// quote alone.
        pub text: String,
        /// The passage that the model saw.
        pub passage: Span,
        /// The part of it that backs the claim.
        pub quote: Span,
        /// Such as `pdf`, whose page `draw_citation` gives, or `xlsx`; `null` for a removed source.
        pub format: Option<String>,
    }

    /// A page as it is drawn.
    pub struct Drawing {
        /// A PNG image, in Base64.
        pub png: String,
        pub width: u32,
        pub height: u32,
        /// Where the passage stands, line by line. Empty if it could not be placed.
        pub passage: Vec<Area>,
        pub quote: Vec<Area>,
    }

    /// A rectangle on a drawing, in fractions of its width and height, from its top left corner.
    #[derive(Copy)]
    pub struct Area {
        pub x: f32,
        pub y: f32,
        pub width: f32,
        pub height: f32,
    }
}

impl std::fmt::Display for DocumentText {
    /// All pages, each under its number.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, PageText { page, text }) in self.pages.iter().enumerate() {
            let heading = page.map(|number| format!("--- Page {number} ---\n\n")).unwrap_or_default();
            write!(out, "{}{heading}{text}", if index > 0 { "\n\n" } else { "" })?;
        }
        Ok(())
    }
}
