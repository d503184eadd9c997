//! Review tables: the same questions of many documents.

use carrel_access::data;
use carrel_words::Words;

use super::{Citation, ColumnId, ColumnSetId, Described, DeskId, DocumentId, Excerpt, Sources};

data! {
    /// A question, and the few words that head its column.
    #[derive(PartialEq, Eq)]
    pub struct Heading {
        pub label: String,
        pub question: String,
    }

    /// A column of a review.
    #[derive(sqlx::FromRow)]
    pub struct ReviewColumn {
        pub id: ColumnId,
        pub label: String,
        pub question: String,
    }

    /// Makes a table with a row for each active document of `sources` that the member may read. Its cells await a run.
    pub struct CreateReview {
        pub title: String,
        pub sources: Sources,
        pub columns: Vec<Heading>,
    }

    /// Adds columns at the end.
    pub struct AddColumns {
        pub review: DeskId,
        pub columns: Vec<Heading>,
    }

    /// Changes what is given. Another question empties the cells that nobody has decided, and marks the others as changed.
    pub struct UpdateColumn {
        pub review: DeskId,
        pub column: ColumnId,
        pub heading: Option<Heading>,
        /// Counts from 0.
        pub position: Option<u32>,
    }

    /// Erases a column with its cells.
    pub struct RemoveColumn {
        pub review: DeskId,
        pub column: ColumnId,
    }

    /// Reads a table as the member may see it now.
    pub struct ShowReview {
        pub review: DeskId,
        /// Only the rows of these. By default, all.
        pub documents: Option<Vec<DocumentId>>,
    }

    /// A table with its cells.
    pub struct Review {
        pub title: String,
        pub columns: Vec<ReviewColumn>,
        /// By folder and name.
        pub rows: Vec<ReviewRow>,
    }

    /// What one document says.
    pub struct ReviewRow {
        #[serde(flatten)]
        pub described: Described,
        pub folder: String,
        /// One for each column.
        pub cells: Vec<Cell>,
    }

    /// How a cell stands.
    #[derive(Copy, Default, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum CellState {
        Found,
        /// Its quotes are the closest, and may not answer. A cell that is not found in a partly unread document is this too.
        Unsure,
        NotFound,
        /// The document has another text since it was filled.
        Changed,
        #[default]
        Pending,
    }

    /// What a person has done with a cell. No run overwrites it.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum CellDecision {
        Confirmed,
        Corrected,
    }

    /// One document's answer to one question.
    #[derive(Default)]
    pub struct Cell {
        pub state: CellState,
        pub decision: Option<CellDecision>,
        /// A few words that a model has taken from the first quote and Carrel has checked, or that the member has written.
        pub value: String,
        /// Best first.
        pub citations: Vec<Citation>,
        /// The closest other passages. Their numbers go on from those of the citations.
        pub others: Vec<Citation>,
    }

    /// Lists a table's rows without their cells, and says how its run is going.
    pub struct ListReviewRows {
        pub review: DeskId,
        pub order: Option<RowOrder>,
        pub filter: Option<RowFilter>,
    }

    /// An order of rows: by their values, and then by their states. Those without a value come last.
    pub struct RowOrder {
        /// By default, the document's name.
        pub column: Option<ColumnId>,
        pub descending: bool,
    }

    /// Keeps the rows with a cell that meets all of this.
    #[derive(Default)]
    pub struct RowFilter {
        pub column: Option<ColumnId>,
        pub state: Option<CellState>,
        /// Nobody has decided it.
        pub undecided: bool,
        /// It stands in the cell, or in the document's name.
        pub text: String,
    }

    /// A table without its cells.
    pub struct ReviewRows {
        pub title: String,
        pub sources: Sources,
        pub columns: Vec<ReviewColumn>,
        pub rows: Vec<RowEntry>,
        /// Before the filter.
        pub row_count: u32,
        /// The cells that a run would fill: those that are pending, or changed and not decided.
        pub open: u32,
        pub decided: u32,
        pub running: bool,
        pub seconds_left: Option<f64>,
        /// Why this session's last run has stopped early.
        pub failure: Option<Words>,
    }

    /// A row of a table.
    pub struct RowEntry {
        pub document_id: DocumentId,
        pub name: String,
        /// As for the table.
        pub open: u32,
    }

    /// Starts or pauses a table's run, which a window's session does in the background.
    pub struct ControlReview {
        pub review: DeskId,
        pub running: bool,
    }

    /// Starts it, and returns when it has ended, with `indexing` and `reviewing` progress.
    pub struct RunReview {
        pub review: DeskId,
    }

    /// Says what a person makes of a cell.
    pub struct DecideCell {
        pub review: DeskId,
        pub document: DocumentId,
        pub column: ColumnId,
        pub ruling: Ruling,
    }

    /// What a person makes of a cell.
    #[serde(tag = "kind")]
    pub enum Ruling {
        /// It is right. Of an unsure one, the first quote answers.
        Confirm,
        /// This is its value.
        Correct { value: String },
        /// The document does not answer.
        Absent,
        /// The citation or other passage of this number answers.
        Choose { number: u32 },
        /// These words answer.
        Quote { excerpt: Excerpt },
        /// The next run is to fill it again.
        Reset,
    }

    /// Lists the sets of columns that come with Carrel, and then the member's own.
    pub struct ListColumnSets {
        /// Such as `de`. By default, and for one that Carrel lacks, English.
        pub language: Option<String>,
    }

    /// Columns that go together.
    pub struct ColumnSet {
        /// `null` for one that comes with Carrel.
        #[serde(default)]
        pub id: Option<ColumnSetId>,
        pub name: String,
        pub columns: Vec<Heading>,
    }

    /// Saves a table's columns as a set, in place of any of the member's own that has this name.
    pub struct SaveColumnSet {
        pub review: DeskId,
        pub name: String,
    }

    /// Erases a set of the member's.
    pub struct DeleteColumnSet {
        pub set: ColumnSetId,
    }
}
