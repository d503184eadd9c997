//! Why the gate or a scope refused, or failed.

use carrel_words::{Words, words};

use crate::Action;

/// A refusal or a failure. None holds stored text.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the catalogue has the words of each variant")]
#[error("{}", self.words())]
pub enum Error {
    Locked,
    /// `hidden` is for the audit log alone: the words are the same either way.
    NotFound {
        what: Words,
        hidden: bool,
    },
    NotAdministrator,
    NotForManagers,
    Overtaken,
    Forbidden {
        action: Action,
        what: Words,
    },
    Held,
    Withdrawn,
    Temporary,
    Stored(#[from] serde_json::Error),
    Vault(#[from] carrel_vault::Error),
}

impl Error {
    /// The key and parameters of this error.
    pub fn words(&self) -> Words {
        match self {
            Self::Locked => words!(general.locked),
            Self::NotFound { what, hidden: _ } => words!(general.not_found, what),
            Self::NotAdministrator => words!(access.not_administrator),
            Self::Forbidden { action: Action::Discover | Action::Read, what } => words!(access.may_not_read, what),
            Self::Forbidden { action: Action::Download, what } => words!(access.may_not_download, what),
            Self::Forbidden { action: Action::Manage, what } => words!(access.may_not_change, what),
            Self::NotForManagers => words!(access.not_for_managers),
            Self::Overtaken => words!(access.overtaken),
            Self::Held => words!(access.held),
            Self::Withdrawn => words!(chat.withdrawn),
            Self::Temporary => words!(temporary.no_trash),
            Self::Stored(_) => words!(general.stored),
            Self::Vault(error) => error.words(),
        }
    }

    /// Whether a page of the database is damaged.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Vault(carrel_vault::Error::DamagedDatabase))
    }

    /// For something that is not there, as far as anyone may know.
    pub fn missing(what: Words) -> Self {
        Self::NotFound { what, hidden: false }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Vault(error.into())
    }
}
