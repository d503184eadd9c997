//! Tools, and the passes under which programs and guests use a workspace.

use carrel_access::data;

use super::{Action, PassId, Secret, Target, Time, Workspace};

data! {
    /// What a model, or a program under a pass, can ask Carrel to do.
    #[derive(Copy, PartialEq, Eq)]
    pub enum Tool {
        ListDocuments,
        SearchDocuments,
        ReadPassage,
        QueryRecords,
        /// For a member's model alone.
        SearchHistory,
        /// For a program alone.
        GetOriginal,
    }

    /// A call that the model made on the way to an answer.
    pub struct ToolUse {
        /// `null` if it named no tool that there is.
        pub tool: Option<Tool>,
        /// As the model wrote them, in JSON.
        pub arguments: String,
        /// How many passages, rows, documents or messages it found.
        pub found: u32,
    }

    /// Lets a program use folders or documents through `carrel mcp`, until a time, whenever the member has unlocked. A pass
    /// never reaches more than the member may at that moment, nor their conversations or memories.
    pub struct IssuePass {
        /// What it is for, such as the program's name.
        pub name: String,
        /// A folder takes in what inherits its grants: no confidential document, and no table with owners.
        pub targets: Vec<Target>,
        /// `discover`, `read` or `download`.
        pub action: Action,
        /// At most 30 days away.
        pub until: Time,
    }

    /// A new pass.
    pub struct IssuedPass {
        pub id: PassId,
        /// Only its hash is kept, so this is the one time that it is shown.
        pub token: Secret,
        /// JSON for an MCP client's settings. It holds the token.
        pub configuration: Secret,
    }

    /// Lists the passes in force, newest first: everyone's for an administrator, else the member's own.
    pub struct ListPasses {}

    /// A pass in force.
    pub struct Pass {
        pub id: PassId,
        pub name: String,
        pub issuer: String,
        /// The paths of its folders and the names of its documents, as far as the member may discover them.
        pub targets: Vec<String>,
        pub action: Action,
        pub until: Time,
        pub uses: u32,
        pub used_at: Option<Time>,
        /// It works again when its issuer unlocks the workspace.
        pub paused: bool,
    }

    /// Ends a pass at once.
    pub struct RevokePass {
        pub pass: PassId,
    }

    /// Returns when a pass of this member's has ended.
    pub struct AwaitPass {
        pub pass: PassId,
    }

    /// Hands the window to a guest, who can read and ask within `targets`, in temporary chats. Every other session
    /// ends as with `lock_all`, this one's handle is void, and the guest's takes its place among the app's sessions.
    /// Until `leave_guest_mode`, no other workspace is listed, and none can be made or unlocked.
    pub struct EnterGuestMode {
        pub targets: Vec<Target>,
        pub until: Time,
    }

    /// Asks whether the window is a guest's.
    pub struct DescribeGuestMode {}

    /// A guest's visit.
    pub struct GuestMode {
        pub workspace: Workspace,
        pub until: Time,
        /// The time is up, or the workspace has locked. There is no session then.
        pub ended: bool,
    }

    /// Ends guest mode with the passphrase of the member who began it, and starts a session of theirs.
    pub struct LeaveGuestMode {
        pub passphrase: Secret,
    }
}
