//! What a member has asked Carrel to remember, in one workspace.

use carrel_access::data;

use super::{ConversationId, MemoryId, MessageId, Role, Standing, Time};

data! {
    /// A fact that goes into the member's prompts.
    pub struct Memory {
        pub id: MemoryId,
        /// Empty if it is withheld or erased.
        pub text: String,
        pub updated_at: Time,
        /// One that was saved from an answer follows that answer's sources, and is used only while it is `current`.
        pub standing: Standing,
        /// `null` if the member typed it, or its conversation is gone.
        pub origin: Option<MemoryOrigin>,
        /// Of a proposal: the saved memory that it seems to correct.
        pub corrects: Option<Similar>,
    }

    /// The message that a memory came from.
    pub struct MemoryOrigin {
        pub conversation: ConversationId,
        pub title: String,
        pub message: MessageId,
        pub role: Role,
    }

    /// A saved memory that seems to be about the same thing as another.
    pub struct Similar {
        pub id: MemoryId,
        pub text: String,
    }

    /// Lists the member's saved memories, newest first.
    pub struct ListMemories {}

    /// Saves a new memory, of at most 1,000 characters.
    #[derive(Default)]
    pub struct AddMemory {
        pub text: String,
        /// Given together, these name the message that it came from. It keeps that message's sources.
        pub conversation: Option<ConversationId>,
        pub message: Option<MessageId>,
    }

    /// A memory that was saved.
    pub struct SavedMemory {
        pub id: MemoryId,
        /// The member may want the new one to replace this; see `update_memory`.
        pub similar: Option<Similar>,
    }

    /// Saves a proposal, or corrects a memory. Answers that were given the old text reach no later prompt.
    pub struct UpdateMemory {
        pub memory: MemoryId,
        pub text: Option<String>,
        /// Another memory, which is deleted in its favour.
        pub replaces: Option<MemoryId>,
    }

    /// Erases a memory, or dismisses a proposal. Answers that were given it reach no later prompt.
    pub struct DeleteMemory {
        pub memory: MemoryId,
    }
}
