//! What goes into a conversation's prompts: its sources, its attachments and its summary.

use carrel_access::data;
use carrel_words::Words;

use super::{ConversationId, DocumentId, FileFault, FolderId, MessageId, Secret, Standing, Ticket, Time};

data! {
    /// The documents that a conversation draws on, besides its attachments. A choice only narrows the member's rights.
    #[serde(tag = "kind")]
    pub enum Sources {
        All,
        /// These folders with all below them, and these documents. With neither, none.
        Chosen { folders: Vec<FolderId>, documents: Vec<DocumentId> },
    }

    /// A file that belongs to one conversation. `read_document`, `save_original` and `read_all` take its id.
    #[derive(sqlx::FromRow)]
    pub struct Attachment {
        pub id: DocumentId,
        pub name: String,
        pub pages: Option<u32>,
        pub bytes: i64,
        /// Pages or attachments were left out of it; `list_revisions` says which.
        pub incomplete: bool,
    }

    /// Reads up to 20 picked files into a conversation. It needs no right, and nobody else ever sees them.
    pub struct AttachFiles {
        pub conversation: ConversationId,
        pub ticket: Ticket,
        pub password: Option<Secret>,
        pub encoding: Option<String>,
    }

    /// What became of a file that was to be attached.
    pub struct Attached {
        pub name: String,
        /// `null` if it failed, and then `code` and `message` say why.
        pub id: Option<DocumentId>,
        pub code: Option<FileFault>,
        pub message: Option<String>,
        /// The key and parameters of `message`, which is English.
        pub message_words: Option<Words>,
        /// Stands for this file, if a password or an encoding would let it be attached.
        pub retry: Option<Ticket>,
    }

    /// Erases an attachment. Answers that came from it are marked "source removed".
    pub struct RemoveAttachment {
        pub conversation: ConversationId,
        pub document: DocumentId,
    }

    /// Reads the newest summary on the current branch; `null` if there is none.
    pub struct ReadSummary {
        pub conversation: ConversationId,
    }

    /// What the model is told of a conversation's older turns.
    pub struct Summary {
        /// Empty if it is withheld or erased.
        pub text: String,
        /// It covers the branch from its start to this message, which makes so many questions.
        pub through: MessageId,
        pub turns: u32,
        pub created_at: Time,
        pub standing: Standing,
        /// Something in it may no longer be used, so it is rebuilt before the next question.
        pub outdated: bool,
        /// The names of the documents behind it that the member may still read.
        pub documents: Vec<String>,
    }

    /// Asks what the model saw when it wrote an answer.
    pub struct ExplainAnswer {
        pub conversation: ConversationId,
        pub message: MessageId,
    }

    /// An answer's prompt, as the member may see it today.
    pub struct Explanation {
        /// The model's name; `null` if there was none.
        pub model: Option<String>,
        /// Prompt and answer together had this much room. Like all sizes here, it is an estimate for a server.
        pub context_tokens: u32,
        pub prompt_tokens: u32,
        /// In the order of the prompt.
        pub items: Vec<PromptItem>,
    }

    /// What a piece of a prompt is.
    #[derive(Copy, PartialEq, Eq)]
    pub enum PromptItemKind {
        /// The workspace's instructions.
        Instructions,
        Memory,
        Summary,
        EarlierQuestion,
        EarlierAnswer,
        Passage,
        /// A document that was read whole, in several prompts. The size is that of the notes made of it.
        WholeDocument,
        Question,
        /// The tools with which the model could have asked for more. They are listed only if they had no room.
        Tools,
    }

    /// Why something was not in a prompt.
    #[derive(Copy, PartialEq, Eq)]
    pub enum Omission {
        NoRoom,
        /// An earlier answer whose source was withdrawn, changed, removed or deselected, or whose memory had changed.
        Unusable,
    }

    /// One piece of a prompt, or something that was left out of it.
    pub struct PromptItem {
        pub kind: PromptItemKind,
        pub tokens: u32,
        /// `null` if the model saw it.
        pub omitted: Option<Omission>,
        /// With `withheld` or `erased` there is no text or name. A memory or instruction that was edited is `changed`,
        /// and one that was deleted `removed`; neither has its old text.
        pub standing: Standing,
        pub text: String,
        /// The document's name and the page, for a passage.
        pub name: Option<String>,
        pub page: Option<u32>,
    }
}
