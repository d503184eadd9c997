//! Errors: a stable code, and a message that says what to do.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::base::api::Code;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// Why an operation failed. It serialises as `{code, message}`, and its message is for the caller, not for logs.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] pub(crate) Fault);

impl Error {
    /// The stable part of the error.
    pub fn code(&self) -> Code {
        self.0.code()
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut error = serializer.serialize_struct("Error", 2)?;
        error.serialize_field("code", &self.code())?;
        error.serialize_field("message", &self.to_string())?;
        error.end()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Access(#[from] carrel_access::Error),
    #[error("This workspace needs its passphrase.")]
    NeedsPassphrase,
    #[error("The table has no such column. Its columns are: {0}.")]
    NoColumn(String),
    /// It may quote them, and goes back only to the model or program that wrote them.
    #[error("The arguments do not fit this tool: {0}")]
    Arguments(serde_json::Error),
    #[error("A guest cannot do that.")]
    Guest,
    /// The words are the same for a token that was never issued.
    #[error(
        "This pass is not in force. It has expired or been revoked, its workspace is locked, or its issuer has lost the right."
    )]
    NoPass,
    /// From the session that holds a pass.
    #[error("{message}")]
    Relayed { code: Code, message: String },
    #[error("The other workspace is locked. Unlock it and try again.")]
    OtherLocked,
    /// The request is refused as it stands; the sentence says how to put it right.
    #[error("{0}")]
    Invalid(&'static str),
    #[error("The {what} is too long: it has {size} {unit}, and the most is {limit}.")]
    TooLong { what: &'static str, size: usize, unit: &'static str, limit: usize },
    #[error("The {0} is empty, or holds a control character.")]
    BadName(&'static str),
    #[error("The request does not have the form that this operation takes.")]
    Malformed,
    #[error("The model server is on another computer. Agree to send questions, history and passages there first.")]
    ConsentNeeded,
    #[error("The model `{0}` is not on this computer. Download it, or choose another.")]
    NotInstalled(&'static str),
    #[error("The model gave an empty answer. Try again, or choose another model.")]
    EmptyReply,
    #[error("Nothing was exported, because your access to some of it changed meanwhile. Try again.")]
    ExportOvertaken,
    /// A stored original that cannot be read as it is asked to be.
    #[error("{0}")]
    Unreadable(String),
    #[error("The file could not be read: {0}")]
    Read(std::io::Error),
    #[error("Part of this workspace is damaged and cannot be rebuilt: {what}. Nothing was changed. {advice}")]
    Damaged { what: String, advice: String },
    #[error(transparent)]
    Exchange(#[from] carrel_exchange::Error),
    #[error(transparent)]
    Keychain(#[from] carrel_system::keychain::Error),
    #[error("The page could not be drawn. {0}")]
    Drawing(carrel_extract::Error),
    #[error("It was cancelled.")]
    Cancelled,
    #[error("The file could not be written: {0}")]
    Write(std::io::Error),
    #[error("This computer has no data folder for this user. Set CARREL_HOME.")]
    NoHome,
    #[error("The disk could not be read or written: {0}")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Model(#[from] carrel_models::Error),
}

impl Fault {
    pub(crate) fn missing(what: &'static str) -> Self {
        carrel_access::Error::missing(what).into()
    }

    pub(crate) fn code(&self) -> Code {
        use carrel_models::ErrorKind as Model;

        match self {
            Self::Access(error) => code_of(error),
            Self::Invalid(_) | Self::TooLong { .. } | Self::BadName(_) | Self::Malformed => Code::InvalidInput,
            Self::Drawing(_) | Self::Unreadable(_) | Self::Read(_) | Self::Exchange(_) => Code::InvalidInput,
            Self::Arguments(_) | Self::NoColumn(_) | Self::OtherLocked => Code::InvalidInput,
            Self::Guest | Self::NoPass => Code::Forbidden,
            Self::Relayed { code, .. } => *code,
            Self::NeedsPassphrase => Code::WrongPassphrase,
            Self::Damaged { .. } => Code::Damaged,
            Self::ConsentNeeded => Code::ConsentNeeded,
            Self::NotInstalled(_) | Self::EmptyReply => Code::ModelFailed,
            Self::ExportOvertaken => Code::Withdrawn,
            Self::Cancelled => Code::Cancelled,
            Self::Keychain(_) | Self::Write(_) | Self::NoHome | Self::Io(_) => Code::Storage,
            Self::Model(error) => match error.kind() {
                Model::InvalidInput => Code::InvalidInput,
                Model::DownloadRefused => Code::DownloadRefused,
                Model::DownloadFailed => Code::DownloadFailed,
                Model::ModelFailed => Code::ModelFailed,
                Model::Io => Code::Storage,
            },
        }
    }
}

fn code_of(error: &carrel_access::Error) -> Code {
    use carrel_access::Error::*;
    use carrel_access::VaultError::*;

    match error {
        Locked | Vault(Closed) => Code::Locked,
        NotFound { .. } | Vault(NoWorkspace) => Code::NotFound,
        NotAdministrator | Forbidden { .. } | Vault(KeyRetired) => Code::Forbidden,
        Temporary | Vault(NameInUse | MalformedRecoveryKey | BackupUnderWay) => Code::InvalidInput,
        Held => Code::Held,
        Withdrawn => Code::Withdrawn,
        Vault(WrongPassphrase | WrongRecoveryKey) => Code::WrongPassphrase,
        Stored(_) | Vault(DamagedKeyFile | DamagedDatabase | DamagedBackup) => Code::Damaged,
        Vault(NewerFormat) => Code::NewerFormat,
        Vault(Backup(_) | Unwritable(_) | CipherInactive | Io(_) | Database(_)) => Code::Storage,
        Vault(NoRoomToMigrate { .. } | MigrationMiscounts { .. }) => Code::Storage,
        Vault(MigrationBreaks { .. } | MigrationFailed { .. }) => Code::Storage,
    }
}

impl From<carrel_access::VaultError> for Fault {
    fn from(error: carrel_access::VaultError) -> Self {
        Self::Access(error.into())
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Access(error.into())
    }
}

impl From<tokio::task::JoinError> for Fault {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Io(error.into())
    }
}

/// How a result is written in a log: `ok`, or the code of its error.
pub(crate) fn outcome<T>(result: &Result<T>) -> String {
    match result {
        Ok(_) => "ok".into(),
        Err(fault) => serde_json::json!(fault.code()).as_str().unwrap_or_default().into(),
    }
}
