//! The terms in which rights and provenance are decided, and the names that statements have for their numbers.

use uuid::Uuid;

use crate::{ConversationId, DeskId, DocumentId, FolderId};

data! {
    /// Allowing an action allows those before it. Denying one denies those after it.
    #[derive(Copy, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
    #[repr(i32)]
    pub enum Action {
        /// See its name, and its folders' names.
        Discover = 1,
        /// Read and search its text, and get answers from it.
        Read = 2,
        /// Save its original.
        Download = 3,
        /// Add, revise, archive and delete.
        Manage = 4,
    }

    /// What a rule is about. A rule on a folder holds for all below it.
    #[derive(Copy, PartialEq, Eq)]
    #[serde(tag = "kind", content = "id")]
    pub enum Target {
        Folder(FolderId),
        Document(DocumentId),
    }

    /// What an item of the desk is.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum DeskKind {
        Review,
        Note,
        Chronology,
    }

    /// Something that can go to the Trash, be erased, or move. An item of the desk goes as a `conversation`, and does not move.
    #[derive(Copy, PartialEq, Eq)]
    #[serde(tag = "kind", content = "id")]
    pub enum Item {
        Conversation(ConversationId),
        Document(DocumentId),
    }

    /// Where a document stands. Only active documents are searched.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum DocumentState {
        Active,
        Archived,
        /// Only those who manage it see it, until an administrator makes it active.
        AwaitingReview,
        /// Its text is gone. Answers made from it still follow its rights.
        Deleted,
    }

    /// What has become of the sources of derived text. Where they differ, the last of these counts.
    #[derive(Copy, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
    #[repr(i32)]
    pub enum Standing {
        Current = 0,
        /// Shown, and marked "source has changed".
        Changed = 1,
        /// Shown, and marked "source removed".
        Removed = 2,
        /// The member may not read a source. The text is empty until the right returns.
        Withheld = 3,
        /// The text was erased with a source.
        Erased = 4,
    }
}

/// What a scope can be narrowed to.
#[derive(Clone, Copy)]
pub enum Place {
    /// It reaches the member's memories, as every place does.
    Nowhere,
    /// One of the member's conversations.
    Conversation(ConversationId),
    /// One of the member's items of the desk, if it is of this kind.
    Desk(DeskId, Option<DeskKind>),
}

impl From<ConversationId> for Place {
    fn from(id: ConversationId) -> Self {
        Self::Conversation(id)
    }
}

impl From<Option<ConversationId>> for Place {
    fn from(id: Option<ConversationId>) -> Self {
        id.map_or(Self::Nowhere, Self::Conversation)
    }
}

impl From<DeskId> for Place {
    fn from(id: DeskId) -> Self {
        Self::Desk(id, None)
    }
}

impl Place {
    /// Its row among the conversations.
    pub fn id(self) -> Option<ConversationId> {
        match self {
            Self::Nowhere => None,
            Self::Conversation(id) => Some(id),
            Self::Desk(id, _) => Some(ConversationId(id.0)),
        }
    }
}

impl DeskKind {
    /// The item of this kind that has the id.
    pub fn at(self, id: DeskId) -> Place {
        Place::Desk(id, Some(self))
    }
}

impl Item {
    /// From a row of a query that spans both tables.
    pub fn of(is_conversation: bool, id: Uuid) -> Self {
        if is_conversation { Self::Conversation(ConversationId(id)) } else { Self::Document(DocumentId(id)) }
    }

    /// Its id, whatever its kind.
    pub fn id(self) -> Uuid {
        match self {
            Self::Conversation(id) => id.0,
            Self::Document(id) => id.0,
        }
    }
}

const NUMBERS: [(&str, i32); 12] = [
    ("{nothing}", 0),
    ("{discover}", Action::Discover as i32),
    ("{read}", Action::Read as i32),
    ("{download}", Action::Download as i32),
    ("{manage}", Action::Manage as i32),
    ("{current}", Standing::Current as i32),
    ("{changed}", Standing::Changed as i32),
    ("{removed}", Standing::Removed as i32),
    ("{withheld}", Standing::Withheld as i32),
    ("{erased}", Standing::Erased as i32),
    // The verdict on a source set. One that is kept out of prompts has its standing added.
    ("{usable}", 0),
    ("{unusable}", 1),
];

/// A statement with the number in place of each name, such as `{read}`.
pub(crate) fn with_numbers(sql: &str) -> String {
    let named = NUMBERS.iter().filter(|(name, _)| sql.contains(name));
    named.fold(sql.into(), |sql, (name, number)| sql.replace(name, &number.to_string()))
}
