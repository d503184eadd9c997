//! Errors: a stable code, and the key and parameters of a message that says what to do.

use carrel_access::{Error as AccessError, VaultError, Workspaces, no_room};
use carrel_words::{Parameter, Words, words};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::base::api::Code;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// Why an operation failed. It serialises as `{code, message, key, parameters}`. `message` is the key's text in
/// English. All but the code is for the caller, not for logs.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] pub(crate) Fault);

impl Error {
    /// The stable part of the error.
    pub fn code(&self) -> Code {
        self.0.code()
    }

    #[doc(hidden)]
    pub fn words(&self) -> Words {
        self.0.words()
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let words = self.words();
        let mut error = serializer.serialize_struct("Error", 4)?;
        error.serialize_field("code", &self.code())?;
        error.serialize_field("message", &words.to_string())?;
        error.serialize_field("key", words.key())?;
        error.serialize_field("parameters", words.parameters())?;
        error.end()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.words())]
pub enum Fault {
    Access(#[from] carrel_access::Error),
    NeedsPassphrase,
    /// The passphrase for one of several workspaces is wrong.
    OtherPassphrase(Words),
    NoColumn(Vec<String>),
    /// It may quote them, and goes back only to the model or program that wrote them.
    Arguments(serde_json::Error),
    Guest,
    EarlierRevision,
    /// No right to change how the app locks.
    LockSettings,
    /// The words are the same for a token that was never issued.
    NoPass,
    /// No session of its issuer is unlocked.
    PassPaused,
    /// From the session that holds a pass.
    Relayed {
        code: Code,
        words: Words,
    },
    OtherLocked,
    /// The request is refused as it stands; the words say how to put it right.
    Invalid(Words),
    Malformed,
    ConsentNeeded,
    NotInstalled(&'static str),
    EmptyReply,
    ExportOvertaken,
    /// A stored original that cannot be read as it is asked to be.
    Unreadable(Words),
    Read(std::io::Error),
    Damaged(Words),
    Exchange(#[from] carrel_exchange::Error),
    Keychain(#[from] carrel_system::keychain::Error),
    /// Carrel has forgotten a key that the keychain did not remove.
    KeyStays,
    Drawing(carrel_extract::Error),
    Cancelled,
    Write(std::io::Error),
    NoHome,
    Io(#[from] std::io::Error),
    Model(#[from] carrel_models::Error),
}

impl Fault {
    pub(crate) fn missing(what: Words) -> Self {
        carrel_access::Error::missing(what).into()
    }

    /// Whether a page of the database is damaged.
    pub(crate) fn is_damage(&self) -> bool {
        matches!(self, Self::Access(error) if error.is_damage())
    }

    /// Whether the workspace's disk has no room for it.
    pub(crate) fn lacks_room(&self) -> bool {
        matches!(self, Self::Access(AccessError::Vault(error)) if error.is_full() || matches!(error, VaultError::NoRoom { .. }))
    }

    /// Names the disk that has filled during some work, and room enough for any ordinary change.
    pub(crate) fn placed(self, workspaces: &Workspaces) -> Self {
        match self {
            Self::Access(AccessError::Vault(error)) if error.is_full() => no_room(workspaces.root(), 10_000_000).into(),
            other => other,
        }
    }

    pub(crate) fn words(&self) -> Words {
        match self {
            Self::Invalid(words) | Self::Unreadable(words) | Self::Damaged(words) | Self::OtherPassphrase(words) => {
                words.clone()
            }
            Self::Relayed { words, .. } => words.clone(),
            Self::Access(error) => error.words(),
            Self::Exchange(error) => error.words(),
            Self::Keychain(error) => error.words(),
            Self::Model(error) => error.words(),
            Self::NeedsPassphrase => words!(keychain.needs_passphrase),
            Self::KeyStays => words!(keychain.key_stays),
            Self::NoColumn(columns) => words!(records.no_column, columns = Parameter::from_iter(columns)),
            Self::Arguments(cause) => words!(chat.tool_arguments, cause = cause.to_string()),
            Self::Guest => words!(access.guest),
            Self::EarlierRevision => words!(access.earlier_revision),
            Self::LockSettings => words!(access.lock_settings),
            Self::NoPass => words!(pass.not_in_force),
            Self::PassPaused => words!(pass.paused),
            Self::OtherLocked => words!(general.other_locked),
            Self::Malformed => words!(general.malformed),
            Self::ConsentNeeded => words!(model.consent_needed),
            Self::NotInstalled(model) => words!(model.not_installed, model = *model),
            Self::EmptyReply => words!(chat.empty_reply),
            Self::ExportOvertaken => words!(exchange.overtaken),
            Self::Drawing(cause) => words!(document.not_drawn, cause = cause.words()),
            Self::Cancelled => words!(general.cancelled),
            Self::NoHome => words!(general.no_home),
            Self::Read(cause) => words!(general.read, cause),
            Self::Write(cause) => words!(general.write, cause),
            Self::Io(cause) => words!(general.disk, cause),
        }
    }

    pub(crate) fn code(&self) -> Code {
        use carrel_models::ErrorKind as Model;

        match self {
            Self::Access(error) => code_of(error),
            Self::Invalid(_) | Self::Malformed => Code::InvalidInput,
            Self::Drawing(_) | Self::Unreadable(_) | Self::Read(_) | Self::Exchange(_) => Code::InvalidInput,
            Self::Arguments(_) | Self::NoColumn(_) | Self::OtherLocked => Code::InvalidInput,
            Self::Guest | Self::NoPass | Self::EarlierRevision | Self::LockSettings => Code::Forbidden,
            Self::PassPaused => Code::Locked,
            Self::Relayed { code, .. } => *code,
            Self::NeedsPassphrase | Self::OtherPassphrase(_) => Code::WrongPassphrase,
            Self::Damaged(_) => Code::Damaged,
            Self::ConsentNeeded => Code::ConsentNeeded,
            Self::NotInstalled(_) | Self::EmptyReply => Code::ModelFailed,
            Self::ExportOvertaken => Code::Withdrawn,
            Self::Cancelled => Code::Cancelled,
            Self::Keychain(_) | Self::KeyStays | Self::Write(_) | Self::NoHome | Self::Io(_) => Code::Storage,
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
        NotAdministrator | NotForManagers | Forbidden { .. } | Vault(KeyRetired | BackupOfAdministrators) => {
            Code::Forbidden
        }
        Temporary | Vault(NameInUse | MalformedRecoveryKey | BackupUnderWay | ForeignBackup) => Code::InvalidInput,
        Held => Code::Held,
        Withdrawn | Overtaken => Code::Withdrawn,
        Vault(WrongPassphrase | WrongRecoveryKey | WrongBackupPassphrase | OtherBackupKey) => Code::WrongPassphrase,
        Stored(_) | Vault(DamagedKeyFile | DamagedDatabase | DamagedBackup | Unrepairable) => Code::Damaged,
        Vault(NewerFormat) => Code::NewerFormat,
        Vault(Backup(_) | Unwritable(_) | CipherInactive | Io(_) | Database(_)) => Code::Storage,
        Vault(Busy(_) | Full | NoRoom { .. }) => Code::Storage,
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
