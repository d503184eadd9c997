//! Locking, remembering a key on this computer, and linking workspaces.

use carrel_access::data;

use super::{Code, Secret, Unlock, Workspace, WorkspaceId};

data! {
    /// Ends the session: its work stops, its passes pause, and its keys, index and model worker go. In the window it
    /// also ends those of linked workspaces.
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

    /// Estimates how hard a passphrase is to guess, from 0 (at once) to 4 (very hard). Below 2 it would be refused.
    pub struct RatePassphrase {
        pub passphrase: Secret,
        /// Of the workspace or member that it is for, if that is new.
        pub name: Option<String>,
    }

    /// Gives six random words.
    pub struct SuggestPassphrase {}

    /// Lists the other workspaces that the window opens when this member unlocks this one.
    pub struct ListLinked {}

    /// Has each of these workspaces, and those that are linked with them, open with this one and the other way round.
    pub struct LinkWorkspaces {
        /// This workspace's.
        pub passphrase: Secret,
        pub others: Vec<Unlock>,
    }

    /// Has one of the linked workspaces, or this one, open by itself again.
    pub struct UnlinkWorkspace {
        pub workspace: WorkspaceId,
    }

    /// A setting that linked workspaces can be given together.
    #[derive(Copy)]
    pub enum LinkedSetting {
        /// The schedule.
        Backups,
        /// The choice of chat model, with a server's key. Consent to a server is asked for in each.
        Model,
    }

    /// Copies a setting of this workspace to the linked ones. For an administrator of each.
    pub struct ApplyToLinked {
        pub setting: LinkedSetting,
    }

    /// What became of that in one of them.
    pub struct Applied {
        pub workspace: Workspace,
        pub problem: Option<Code>,
    }
}
