//! Locking, and remembering a key on this computer.

use carrel_access::data;

use super::{Secret, WorkspaceId};

data! {
    /// Ends the session: its work stops, its passes pause, and its keys, index and model worker go.
    pub struct Lock {}

    /// Ends every session. Each remembered workspace then needs its passphrase once, after a restart too.
    pub struct LockAll {}

    /// Says that the user is at the window, which starts the idle time anew.
    pub struct NoteActivity {}

    /// Whether a workspace's key is in this computer's keychain.
    #[derive(Copy, PartialEq, Eq, Default)]
    pub enum Remembered {
        #[default]
        No,
        Yes,
        /// It is put back when the passphrase is next given.
        Paused,
    }

    /// Starts a session with the key from the keychain. If that is missing or will not do, it fails with
    /// `wrong_passphrase`, and the passphrase still works.
    pub struct UnlockRemembered {
        pub workspace: WorkspaceId,
    }

    /// Puts the member's key into the keychain. Only a workspace with one member can be remembered.
    pub struct RememberKey {
        pub passphrase: Secret,
    }

    /// Takes it out again.
    pub struct ForgetKey {}

    /// Estimates how hard a passphrase is to guess, from 0 (at once) to 4 (very hard).
    pub struct RatePassphrase {
        pub passphrase: Secret,
    }
}
