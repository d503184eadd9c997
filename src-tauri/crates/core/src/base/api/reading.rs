//! Reading a whole document, finding every occurrence, and comparing two.

use carrel_access::data;

use super::{Area, DocumentId, FolderId, OutlineKind, PageText, Span, Ticket, Time};

data! {
    /// A revision of a document.
    #[derive(Copy, PartialEq, Eq)]
    pub struct Version {
        pub document: DocumentId,
        /// By default, the current one.
        pub revision: Option<u32>,
    }

    /// Reads all that a reader shows of a document, but for its drawn pages.
    pub struct OpenDocument {
        pub version: Version,
    }

    /// What is known of a revision's text.
    pub struct Described {
        pub document_id: DocumentId,
        pub name: String,
        pub revision: u32,
        pub is_current: bool,
        /// Such as `pdf`, whose pages `draw_page` gives.
        pub format: String,
        pub unread_pages: Vec<u32>,
        /// Something in it was left out when it was read.
        pub incomplete: bool,
    }

    /// A document's text and outline.
    pub struct OpenedDocument {
        #[serde(flatten)]
        pub described: Described,
        /// Its pages, slides or worksheets, or else one with all its text. A `sheet` is a place in this list.
        pub sheets: Vec<PageText>,
        pub outline: Vec<Landmark>,
        /// Wherever the clause or heading changes, in order.
        pub places: Vec<PlaceStart>,
    }

    /// An entry of the outline, and where it begins.
    pub struct Landmark {
        pub kind: OutlineKind,
        pub number: String,
        pub heading: String,
        pub level: u32,
        pub sheet: u32,
        pub start: u32,
    }

    /// Where a place such as `cl. 11.3 Assignment` begins.
    pub struct PlaceStart {
        pub sheet: u32,
        pub start: u32,
        pub place: Option<String>,
    }

    /// Draws a page of a PDF.
    pub struct DrawPage {
        pub version: Version,
        pub page: u32,
        /// In pixels, from 200 to 2,400.
        pub width: u32,
    }

    /// Finds where the words of a PDF's text stand on a page.
    pub struct PlaceWords {
        pub version: Version,
        pub page: u32,
    }

    /// A word on a drawn page. A sentence that runs over a page break is on the sheet where it begins.
    pub struct PlacedWord {
        pub sheet: u32,
        pub span: Span,
        pub area: Area,
    }

    /// Words that were selected in the current revision of a document.
    pub struct Excerpt {
        pub document: DocumentId,
        /// One for each sheet, in order.
        pub stretches: Vec<Stretch>,
    }

    /// Words of one sheet. They must stand there.
    pub struct Stretch {
        pub sheet: u32,
        pub start: u32,
        pub text: String,
    }

    /// Counts what was typed in each active document that the member may read. Words in a row are a phrase, a `*` ends a
    /// prefix, and an amount or a date is found in any spelling. A document must have each of several phrases in quotation marks.
    #[derive(Default)]
    pub struct CountOccurrences {
        pub query: String,
        /// With all below it.
        pub folder: Option<FolderId>,
        /// Such as `pdf`. With none, all.
        pub formats: Vec<String>,
        /// The first and last day, as in `2027-01-31`, on which a mail was sent or another document's revision was added.
        pub from: Option<String>,
        pub until: Option<String>,
    }

    /// Where a query stands.
    pub struct Occurrences {
        /// By folder and name.
        pub documents: Vec<Counted>,
        /// How many were searched.
        pub searched: u32,
        /// Those among them that could not be searched in full.
        pub unread: Vec<Described>,
        /// Of all that the member may search.
        pub formats: Vec<String>,
    }

    /// A document with matches.
    pub struct Counted {
        pub document_id: DocumentId,
        pub name: String,
        pub folder: String,
        pub date: Time,
        pub count: u32,
    }

    /// Lists the matches in one document, in order. It gives the first 10,000.
    pub struct ListMatches {
        pub query: String,
        pub version: Version,
    }

    /// One occurrence, with the words around it.
    pub struct Match {
        pub sheet: u32,
        pub span: Span,
        pub page: Option<u32>,
        pub place: Option<String>,
        pub before: String,
        pub text: String,
        pub after: String,
    }

    /// Compares two texts, word by word.
    pub struct CompareDocuments {
        pub old: Version,
        pub new: Version,
    }

    /// Writes their comparison to the picked file, as a Word document with tracked changes.
    pub struct ExportComparison {
        pub old: Version,
        pub new: Version,
        pub ticket: Ticket,
    }

    /// What has changed.
    pub struct Compared {
        pub old: Described,
        pub new: Described,
        /// In the order of the new text.
        pub changes: Vec<Change>,
        /// Both texts in one.
        pub paragraphs: Vec<Vec<Run>>,
        /// The old and the new number of each clause that has another.
        pub renumbered: Vec<(String, String)>,
    }

    /// Words that were removed, added or both, or a stretch that has moved.
    pub struct Change {
        /// Both texts are then the stretch as it is now. What changed inside it follows as changes of its own.
        pub moved: bool,
        pub removed: String,
        pub added: String,
        pub old_page: Option<u32>,
        pub old_place: Option<String>,
        pub page: Option<u32>,
        pub place: Option<String>,
    }

    /// A stretch of a paragraph.
    pub struct Run {
        pub mark: Mark,
        pub text: String,
        /// Its place among the changes.
        pub change: Option<u32>,
    }

    /// What has become of some words.
    #[derive(Copy, PartialEq, Eq)]
    pub enum Mark {
        Same,
        Removed,
        Added,
        MovedAway,
        MovedHere,
        /// They were dropped from a stretch that has moved, and stand under `moved_away` too.
        RemovedInMove,
    }
}

impl Described {
    /// What a reader must know if some of it was not read, in English.
    pub fn notice(&self) -> Option<String> {
        match &self.unread_pages[..] {
            [] => self.incomplete.then(|| format!("Part of {} could not be read.", self.name)),
            pages => {
                let pages = Vec::from_iter(pages.iter().map(u32::to_string)).join(", ");
                Some(format!("These pages of {} could not be read: {pages}.", self.name))
            }
        }
    }
}

/// A document's name with a clause and a page, in English.
pub fn reference(name: &str, place: Option<&str>, page: Option<u32>) -> String {
    let page = page.map(|page| format!("p. {page}"));
    let parts = [Some(name), place, page.as_deref()];
    Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join(", ")
}
