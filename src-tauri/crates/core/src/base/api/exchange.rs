//! Exporting, and importing conversations from other assistants.

use carrel_access::data;

use super::{ConversationId, Lost, Ticket, Time};

data! {
    /// The form of an exported conversation. JSON holds every branch, and the others the current one.
    #[derive(Copy, PartialEq, Eq)]
    pub enum ExportFormat {
        Markdown,
        Html,
        Docx,
        Json,
    }

    /// Writes what the member may now read of a conversation to the picked file, unencrypted.
    pub struct ExportConversation {
        pub conversation: ConversationId,
        pub format: ExportFormat,
        pub ticket: Ticket,
    }

    /// Writes a zip file, unencrypted, with `export` progress.
    pub struct ExportArchive {
        /// By default, the whole workspace as the member may read it: their conversations with every branch, their
        /// desk and memories, and each revision that they may read, as its original if they may download it and else as its text.
        pub conversations: Option<Vec<ConversationId>>,
        pub format: ExportFormat,
        pub ticket: Ticket,
    }

    /// What an archive holds.
    #[derive(Default)]
    pub struct Exported {
        pub conversations: u32,
        /// Reviews, notes and chronologies.
        pub desk: u32,
        pub originals: u32,
        pub texts: u32,
        /// What damage has kept out of it.
        pub left_out: Vec<Lost>,
    }

    /// Lists the conversations in an export of ChatGPT, Claude, Open WebUI, Jan or Carrel: a zip file, a JSON file
    /// or a folder. The ticket stays good for `import_conversations`.
    pub struct PreviewConversations {
        pub ticket: Ticket,
    }

    /// The conversations of an export, newest first.
    #[derive(Default)]
    pub struct ConversationPreview {
        pub conversations: Vec<OfferedConversation>,
        /// How many more have no text.
        pub empty: u32,
    }

    /// A conversation in an export.
    pub struct OfferedConversation {
        pub key: String,
        /// Such as `ChatGPT`.
        pub source: String,
        pub title: String,
        pub updated_at: Option<Time>,
        pub messages: u32,
        /// The member has all of it in this workspace already, or has it in the Trash.
        pub present: bool,
        /// They have it here, and the export has more of it.
        pub grown: bool,
        /// They have erased it here, or moved it away. It comes back only if it is chosen by its key.
        pub departed: bool,
        /// It may be another client's, as `check_files` says of a file.
        pub doubtful: bool,
    }

    /// Makes an export's conversations the member's, with their branches and dates, and with `conversations` progress.
    pub struct ImportConversations {
        pub ticket: Ticket,
        /// Keys from the preview; by default, all.
        pub only: Option<Vec<String>>,
    }

    /// The outcome of an import.
    #[derive(Default)]
    pub struct Imported {
        pub imported: u32,
        /// Of those, the ones that were here and have got new turns.
        pub grown: u32,
        /// Those that are empty, here already, or were erased or moved away.
        pub skipped: u32,
    }
}
