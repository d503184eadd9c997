//! The desk: what reviews, notes and chronologies share, and the last two.

use carrel_access::data;

use super::{
    CellDecision, ColumnId, ConversationId, Described, DeskId, DeskKind, DocumentId, Excerpt, Message, MessageId,
};
use super::{Sources, Span, Ticket, Time};

data! {
    /// Lists the member's own reviews, notes and chronologies, newest first.
    pub struct ListDesk {}

    /// A review, a note or a chronology. It goes to the Trash, and is erased, as the `conversation` of its id.
    #[derive(sqlx::FromRow)]
    pub struct DeskItem {
        pub id: DeskId,
        pub kind: DeskKind,
        pub title: String,
        pub updated_at: Time,
        /// Of a review: it is being filled.
        pub running: bool,
    }

    /// Changes what is given.
    pub struct UpdateDeskItem {
        pub item: DeskId,
        pub title: Option<String>,
        /// Of a review or a chronology.
        pub sources: Option<Sources>,
    }

    /// The form of an exported table. A note is always `docx`.
    #[derive(Copy, PartialEq, Eq)]
    pub enum TableFormat {
        Xlsx,
        Csv,
        Docx,
    }

    /// Writes what the member may now read of an item to the picked file, unencrypted.
    pub struct ExportDeskItem {
        pub item: DeskId,
        pub format: TableFormat,
        pub ticket: Ticket,
    }

    /// Makes an empty note.
    pub struct CreateNote {
        pub title: String,
    }

    /// Reads a note as the member may see it now.
    pub struct ShowNote {
        pub note: DeskId,
    }

    /// A member's own text, and what they have pinned.
    pub struct Note {
        pub title: String,
        pub blocks: Vec<NoteBlock>,
    }

    /// What a block of a note is.
    #[derive(Copy, Default, PartialEq, Eq)]
    pub enum BlockKind {
        Heading,
        Text,
        /// So is any pinned block that is withheld or erased.
        #[default]
        Answer,
        Quote,
        Cell,
    }

    /// What a block has besides its message.
    #[derive(Default)]
    pub struct BlockHead {
        pub kind: BlockKind,
        /// Of an answer or a cell.
        pub question: String,
        /// Of a cell.
        pub decision: Option<CellDecision>,
    }

    /// A part of a note. A pinned one stands and falls with its sources, as an answer does.
    pub struct NoteBlock {
        #[serde(flatten)]
        pub head: BlockHead,
        #[serde(flatten)]
        pub message: Message,
    }

    /// Adds the member's own text.
    pub struct AddBlock {
        pub note: DeskId,
        pub text: String,
        pub is_heading: bool,
        /// Counts from 0. By default, the end.
        pub position: Option<u32>,
    }

    /// Changes what is given. Pinned text can only be moved.
    pub struct UpdateBlock {
        pub note: DeskId,
        pub block: MessageId,
        pub text: Option<String>,
        pub position: Option<u32>,
    }

    /// Erases a block.
    pub struct RemoveBlock {
        pub note: DeskId,
        pub block: MessageId,
    }

    /// Adds a copy of something to the end of a note, with its sources and marks.
    pub struct PinToNote {
        pub note: DeskId,
        pub what: Pinnable,
    }

    /// What can be pinned.
    #[serde(tag = "kind")]
    pub enum Pinnable {
        Answer { conversation: ConversationId, message: MessageId },
        /// One quote of an answer.
        Citation { conversation: ConversationId, message: MessageId, number: u32 },
        Quote { excerpt: Excerpt },
        Cell { review: DeskId, document: DocumentId, column: ColumnId },
    }

    /// Makes a chronology of the active documents of `sources` that the member may read.
    pub struct CreateChronology {
        pub title: String,
        pub sources: Sources,
    }

    /// Reads a chronology from its documents as they are now.
    pub struct ShowChronology {
        pub chronology: DeskId,
    }

    /// Mails and dated sentences, in order.
    pub struct Chronology {
        pub title: String,
        pub sources: Sources,
        pub entries: Vec<DatedEntry>,
        /// The documents that could not be read in full.
        pub unread: Vec<Described>,
    }

    /// A mail, or a sentence for one of its dates.
    pub struct DatedEntry {
        /// Names it within its document.
        pub key: String,
        /// As in `2027-01-31`.
        pub date: String,
        /// What a date such as 03/04/2026 may mean instead, where its document does not tell.
        pub or_date: Option<String>,
        pub is_mail: bool,
        /// The sentence, or the head of the mail.
        pub text: String,
        pub document_id: DocumentId,
        pub name: String,
        pub page: Option<u32>,
        pub place: Option<String>,
        pub sheet: u32,
        pub span: Span,
        /// It is left out of exports.
        pub struck: bool,
    }

    /// Strikes an entry out, or brings it back.
    pub struct StrikeEntry {
        pub chronology: DeskId,
        pub document: DocumentId,
        pub key: String,
        pub struck: bool,
    }
}
