//! Why the gate or a scope refused, or failed.

/// A refusal or a failure. None holds stored text.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the sentence says what each is")]
pub enum Error {
    #[error("The workspace is locked. Unlock it and try again.")]
    Locked,
    /// `hidden` is for the audit log alone: the words are the same either way.
    #[error("There is no such {what}.")]
    NotFound { what: &'static str, hidden: bool },
    #[error("Only an administrator of this workspace can do that.")]
    NotAdministrator,
    #[error("You do not have the right to {action} this {what}. Ask an administrator.")]
    Forbidden { action: &'static str, what: &'static str },
    #[error("This workspace is under a hold, so nothing in it can be erased. An administrator can lift the hold.")]
    Held,
    #[error("The answer was stopped because your access to one of its sources changed. Ask again.")]
    Withdrawn,
    #[error("A temporary chat stores nothing, so it cannot go to the Trash.")]
    Temporary,
    #[error("The workspace holds a value that Carrel cannot read. Restore it from a backup.")]
    Stored(#[from] serde_json::Error),
    #[error(transparent)]
    Vault(#[from] carrel_vault::Error),
}

impl Error {
    /// For something that is not there, as far as anyone may know.
    pub fn missing(what: &'static str) -> Self {
        Self::NotFound { what, hidden: false }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Vault(error.into())
    }
}
