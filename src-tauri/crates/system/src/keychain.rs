//! Secrets in the OS's keychain: the Secret Service, Keychain Services or the Credential Manager.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use carrel_words::{Words, words};
use keyring::Entry;
use secrecy::{ExposeSecret, SecretString};

const SERVICE: &str = "Carrel";

/// How long a keychain has to show that it is there.
const TO_CONNECT: Duration = Duration::from_secs(10);
/// How long it has to do the work, for which it may ask the user for its own password.
const TO_ANSWER: Duration = Duration::from_secs(120);

/// Why the keychain was of no use.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.words())]
pub enum Error {
    /// None is installed or running.
    Missing,
    /// It stayed locked, or the user said no.
    Refused,
    /// It took too long.
    Silent,
    /// Another program has changed or doubled the entry.
    Altered,
    /// Anything else, in the keychain's words.
    Failed(String),
}

impl Error {
    /// The key and parameters of this error.
    pub fn words(&self) -> Words {
        match self {
            Self::Missing => words!(keychain.missing),
            Self::Refused => words!(keychain.refused),
            Self::Silent => words!(keychain.silent),
            Self::Altered => words!(keychain.altered),
            Self::Failed(cause) => words!(keychain.failed, cause),
        }
    }
}

impl From<keyring::Error> for Error {
    // Some of keyring's errors carry the entry's bytes, so none is kept.
    fn from(error: keyring::Error) -> Self {
        use keyring::Error::{Ambiguous, BadDataFormat, BadEncoding, NoStorageAccess, PlatformFailure};
        match error {
            NoStorageAccess(_) => Self::Refused,
            BadEncoding(_) | BadDataFormat(..) | Ambiguous(_) => Self::Altered,
            PlatformFailure(cause) => Self::Failed(cause.to_string()),
            other => Self::Failed(other.to_string()),
        }
    }
}

/// Keeps `secret` for `account`, in place of what was there.
pub async fn store(account: &str, secret: &SecretString) -> Result<(), Error> {
    let secret = secret.clone();
    with_entry(account, move |entry| match entry.set_password(secret.expose_secret()) {
        Err(keyring::Error::Ambiguous(_)) => delete(entry).and_then(|()| entry.set_password(secret.expose_secret())),
        other => other,
    })
    .await
}

/// What is kept for `account`, if anything.
pub async fn fetch(account: &str) -> Result<Option<SecretString>, Error> {
    with_entry(account, |entry| match entry.get_password() {
        Err(keyring::Error::NoEntry) => Ok(None),
        other => other.map(|secret| Some(secret.into())),
    })
    .await
}

/// Removes what is kept for `account`. It is no error if nothing is.
pub async fn remove(account: &str) -> Result<(), Error> {
    with_entry(account, delete).await
}

fn delete(entry: &Entry) -> keyring::Result<()> {
    match entry.delete_credential() {
        Err(keyring::Error::NoEntry) => Ok(()),
        Err(keyring::Error::Ambiguous(all)) => all.iter().try_for_each(|one| one.delete_credential()),
        other => other,
    }
}

/// A call to the keychain cannot be cancelled, so it gets a thread that can be left behind.
async fn with_entry<T: Send + 'static>(
    account: &str,
    work: impl FnOnce(&Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<T, Error> {
    let account = account.to_owned();
    let (connected, connection) = mpsc::channel();
    let (answered, answer) = mpsc::channel();
    let thread = std::thread::Builder::new().name("keychain".into()).spawn(move || {
        let Ok(entry) = connect(&account) else { return };
        // A keychain that turns up after the caller was told of a failure must change nothing.
        if connected.send(()).is_ok() {
            let _ = answered.send(work(&entry));
            zeroize::zeroize_stack::<{ 256 << 10 }>();
        }
    });
    thread.map_err(|cause| Error::Failed(cause.to_string()))?;
    let wait = tokio::task::spawn_blocking(move || {
        connection.recv_timeout(TO_CONNECT).map_err(|cause| match cause {
            RecvTimeoutError::Disconnected => Error::Missing,
            RecvTimeoutError::Timeout => Error::Silent,
        })?;
        Ok(answer.recv_timeout(TO_ANSWER).map_err(|_| Error::Silent)??)
    });
    wait.await.map_err(|_| Error::Silent)?
}

/// `Entry::new` connects once in the life of a process, and so would miss a Secret Service that starts or restarts.
#[cfg(target_os = "linux")]
fn connect(account: &str) -> keyring::Result<Entry> {
    use keyring_core::api::CredentialStoreApi;
    let store = zbus_secret_service_keyring_store::Store::new()?;
    Ok(Entry { inner: store.build(SERVICE, account, None)? })
}

#[cfg(not(target_os = "linux"))]
fn connect(account: &str) -> keyring::Result<Entry> {
    Entry::new(SERVICE, account)
}
