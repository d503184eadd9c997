//! Creating, unlocking and looking after workspaces.

use carrel_access::data;

use super::{Code, Handle, MemberId, Remembered, Secret, Time, WorkspaceId};

data! {
    /// The colour that frames a workspace's window.
    #[derive(Copy, PartialEq, Eq, Default)]
    pub enum Colour {
        #[default]
        Teal,
        Blue,
        Violet,
        Pink,
        Red,
        Amber,
        Green,
        Slate,
    }

    /// What anyone at this computer can see of a workspace.
    pub struct Workspace {
        pub id: WorkspaceId,
        pub name: String,
        pub colour: Colour,
        /// It has several members, so unlocking needs a member's name.
        pub shared: bool,
        pub remembered: Remembered,
        /// Why it cannot be opened: `damaged` or `newer_format`. Its name may then be empty.
        pub problem: Option<Code>,
    }

    /// Lists this OS user's workspaces, by name.
    pub struct ListWorkspaces {}

    /// Makes a workspace and unlocks it. Its name and colour are not encrypted.
    pub struct CreateWorkspace {
        pub name: String,
        /// By default, the colour that is used least.
        pub colour: Option<Colour>,
        /// The first member's name; `owner` by default.
        pub member: Option<String>,
        /// At least 8 characters and not easily guessed, as is every new passphrase.
        pub passphrase: Secret,
    }

    /// A new workspace.
    pub struct Created {
        pub id: WorkspaceId,
        pub handle: Handle,
        /// Carrel keeps no copy, so this is the one time that it is shown.
        pub recovery_key: Secret,
    }

    /// Starts a session.
    pub struct Unlock {
        pub workspace: WorkspaceId,
        /// By default, the member who has been there longest.
        pub member: Option<String>,
        pub passphrase: Secret,
    }

    /// Gives the member whose recovery key this is a new passphrase, and starts a session.
    pub struct Recover {
        pub workspace: WorkspaceId,
        /// If it is given, the key must be this member's.
        pub member: Option<String>,
        pub recovery_key: Secret,
        pub new_passphrase: Secret,
    }

    /// Asks who and where the session is.
    pub struct DescribeSession {}

    /// Who and where a session is.
    pub struct SessionInfo {
        pub workspace: Workspace,
        pub member: MemberId,
        pub name: String,
        pub is_admin: bool,
        pub holds_recovery_key: bool,
        /// The window showed that key, and they never said that they had saved it.
        pub recovery_key_unsaved: bool,
        /// Someone else chose the passphrase, so the window has the member replace it first.
        pub must_change_passphrase: bool,
    }

    /// Asks what has happened unasked that the member must know of.
    pub struct DescribeAttention {}

    /// What waits for the member.
    pub struct Attention {
        /// Damage has cost something, and no repair has named it yet.
        pub has_losses: bool,
        /// The clock has moved on by more than a week since upkeep last ran, and what came due waits for `confirm_date`.
        pub doubts_date: bool,
        /// Those between the last unlock, by any member, and this session's.
        pub failed_unlocks: Option<FailedUnlocks>,
        /// What an earlier Carrel stored for the member could not all be sealed, which the next unlock tries again.
        pub has_open_text: bool,
        /// As in `SessionInfo`.
        pub must_change_passphrase: bool,
        pub holds_recovery_key: bool,
    }

    /// Attempts with a wrong passphrase or recovery key.
    #[derive(Copy)]
    pub struct FailedUnlocks {
        pub count: u32,
        pub last: Time,
    }

    /// Renames or recolours the workspace. For administrators.
    pub struct UpdateWorkspace {
        pub name: Option<String>,
        pub colour: Option<Colour>,
    }

    /// Changes the member's own passphrase and rotates the database key. This session stays open. Whoever had no
    /// recovery key, or a passphrase that someone else chose, gets a new one.
    pub struct ChangePassphrase {
        pub passphrase: Secret,
        pub new_passphrase: Secret,
    }

    /// Retires the member's recovery key, if they have one, and gives them a new one.
    pub struct ReplaceRecoveryKey {
        pub passphrase: Secret,
    }

    /// Says that the member has saved the recovery key that the window showed them.
    pub struct ConfirmRecoveryKey {}

    /// The outcome of a change that may have made a recovery key.
    pub struct NewRecoveryKey {
        /// The member's new key. It is shown this once.
        pub recovery_key: Option<Secret>,
    }

    /// Runs the waiting jobs, imports too, to their end, with `indexing` progress. The window runs them in the background.
    pub struct FinishJobs {}

    /// Keeps where the member is in the window: up to 1,000 characters, which should hold only ids. It leaves no
    /// audit entry.
    pub struct SavePlace {
        pub place: String,
    }

    /// Gives what `save_place` kept, or an empty text.
    pub struct ReadPlace {}

    /// A language of the window.
    #[derive(Copy, PartialEq, Eq)]
    pub enum Language {
        En,
        Pt,
        De,
        Zh,
    }

    /// Light or dark.
    #[derive(Copy, PartialEq, Eq, Default)]
    pub enum Theme {
        #[default]
        System,
        Light,
        Dark,
    }

    /// Settings of the whole app. They are not encrypted.
    #[serde(default)]
    pub struct Preferences {
        /// Switching to another workspace locks the one that is left.
        pub lock_on_switch: bool,
        pub theme: Theme,
        /// Every workspace locks after so many minutes without use, or never with 0.
        pub idle_minutes: u32,
        /// Every workspace locks when the screen does, and when the computer goes to sleep.
        pub lock_with_screen: bool,
        /// `null` for the system's.
        pub language: Option<Language>,
        /// In percent.
        pub zoom: u32,
        /// The window names no workspace but the one that it shows.
        pub presenting: bool,
        /// The language in which scans are read, beside English. With `null` it is detected.
        pub scan_language: Option<String>,
        /// The workspace that the window last showed unlocked, and shows at its next start.
        pub last_workspace: Option<WorkspaceId>,
    }

    /// Lists the languages in which scans can be read, by Tesseract's names for them.
    pub struct ListScanLanguages {}

    /// Reads the app's settings.
    pub struct GetPreferences {}

    /// Replaces the app's settings. In the window, those for locking take an administrator, if any workspace is shared.
    pub struct SetPreferences {
        pub preferences: Preferences,
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            lock_on_switch: false,
            theme: Theme::default(),
            idle_minutes: 15,
            lock_with_screen: true,
            language: None,
            zoom: 100,
            presenting: false,
            scan_language: None,
            last_workspace: None,
        }
    }
}
