//! The Trash, erasure and its receipts, retention, and moving something to another workspace.

use carrel_access::data;

use super::{DeskKind, FolderId, Handle, Item, MemberId, Receipt, Secret, Ticket, Time, WorkspaceId};

data! {
    /// Puts conversations, and documents that the member manages, into the Trash. There they reach no search or
    /// prompt, and are erased after 30 days.
    pub struct TrashItems {
        pub items: Vec<Item>,
    }

    /// Takes items out of the Trash. For these, and for any that are not in it, retention starts to count anew.
    pub struct KeepItems {
        pub items: Vec<Item>,
    }

    /// Lists the member's own conversations in the Trash, and the documents there that they manage, newest first.
    pub struct ListTrash {}

    /// An item that is on its way out.
    pub struct Leaving {
        pub item: Item,
        /// A title, or a file's name.
        pub name: String,
        /// What it is, if it is no conversation.
        pub desk: Option<DeskKind>,
        /// When it is erased, or for `Retention`, when it goes to the Trash. A hold puts off both.
        pub due: Time,
        /// It is not erased by itself, as a member who is no administrator has put it into the Trash.
        pub awaits_administrator: bool,
    }

    /// Erases items for good, in the Trash or not. A document takes an administrator. Under a hold, this and every other erasure fails with `held`.
    pub struct EraseItems {
        pub items: Vec<Item>,
        /// Also erases every member's answers, summaries and memories that had a passage of the documents in their prompt,
        /// or descend from those and repeat something of them. This works on a document that is erased already too.
        pub erase_derived: bool,
        /// With that, also erases the descendants that repeat nothing.
        #[serde(default)]
        pub erase_descendants: bool,
    }

    /// Says what would go with the documents among these items. For administrators.
    pub struct PreviewErasure {
        pub items: Vec<Item>,
    }

    /// What `erase_derived` would take, and what `erase_descendants` would take besides.
    pub struct ErasurePreview {
        pub derived: Doomed,
        pub descendants: Doomed,
    }

    /// Derived text that would be erased.
    pub struct Doomed {
        /// The member's own.
        pub conversations: Vec<DoomedAnswers>,
        /// The member's own. One that they may not read is empty.
        pub memories: Vec<String>,
        /// How many answers, summaries and memories of other members.
        pub others: u32,
    }

    /// The answers and summaries that one conversation would lose.
    #[derive(sqlx::FromRow)]
    pub struct DoomedAnswers {
        pub title: String,
        pub count: u32,
    }

    /// Destroys the workspace's keys, its files and its keychain entry, and ends its sessions. For administrators.
    /// The workspace cannot keep this receipt, so it is also written to the picked file, if there is one.
    pub struct DeleteWorkspace {
        pub passphrase: Secret,
        pub receipt: Option<Ticket>,
    }

    /// Removes a workspace that is too damaged to unlock. It needs the passphrase, unless the key file is damaged.
    pub struct DiscardWorkspace {
        pub workspace: WorkspaceId,
        pub member: Option<String>,
        pub passphrase: Option<Secret>,
    }

    /// Lists the receipts of the member's erasures, those by the Trash too, newest first.
    pub struct ListReceipts {}

    /// Writes a receipt to the picked file, as a web page to print.
    pub struct SaveReceipt {
        pub receipt: Receipt,
        pub ticket: Ticket,
    }

    /// For how many days, from 1 to 36,500, things are kept after their last change. `null` is for ever.
    #[derive(Copy, Default, PartialEq, Eq, sqlx::FromRow)]
    pub struct RetentionPolicy {
        pub conversation_days: Option<u32>,
        pub document_days: Option<u32>,
        pub audit_days: Option<u32>,
    }

    /// Asks for the policy, the hold and the warnings.
    pub struct DescribeRetention {}

    /// What retention is doing.
    pub struct Retention {
        pub policy: RetentionPolicy,
        /// `null` without a hold.
        pub held_since: Option<Time>,
        /// The member's conversations, and the documents that they manage, which are about to go to the Trash. Each is
        /// here for at least 7 days first. See `keep_items`.
        pub expiring: Vec<Leaving>,
        /// For administrators: those whose conversations are past their limit, and stay because they have not seen that.
        pub unaware: Vec<UnawareMember>,
        /// When a new limit on the audit log takes effect, if that is still to come.
        pub audit_limit_from: Option<Time>,
    }

    /// A member who has not seen retention's warning.
    pub struct UnawareMember {
        pub member: MemberId,
        pub name: String,
        pub conversations: u32,
    }

    /// Says that the member has been shown `expiring`. The 7 days of each warning count from the first time.
    pub struct NoteWarningsSeen {}

    /// Says that the clock is right. What waited for that in the Trash, and in the audit log, is erased a week later.
    pub struct ConfirmDate {}

    /// Lets retention take the conversations of a member who has not seen its warning. For administrators.
    pub struct WaiveWarnings {
        pub member: MemberId,
    }

    /// Replaces the policy. For administrators.
    pub struct SetRetention {
        pub policy: RetentionPolicy,
    }

    /// Places or lifts the hold, which blocks all erasure. For administrators.
    pub struct SetHold {
        pub held: bool,
    }

    /// Says what `move_item` would take across, after the same checks.
    pub struct PreviewMove {
        pub item: Item,
        /// The session in the workspace that it goes to.
        pub to: Handle,
        /// For a document; by default, the top folder there.
        pub folder: Option<FolderId>,
    }

    /// What a move takes to the other workspace.
    #[derive(Default)]
    pub struct Crossing {
        pub name: String,
        /// Of all branches.
        pub messages: u32,
        /// Answers that the member may not read now. They do not cross, and are erased with the rest.
        pub withheld: u32,
        /// The documents that its answers cite. They stay, but their names and the quotes cross.
        pub quoted: Vec<String>,
        pub attachments: Vec<String>,
        /// Of a document. Its rules stay behind.
        pub revisions: u32,
    }

    /// Copies an item to another unlocked workspace, and then erases it here. A document takes an administrator here.
    pub struct MoveItem {
        pub item: Item,
        pub to: Handle,
        pub folder: Option<FolderId>,
        /// Also erases what came from a document here.
        pub erase_derived: bool,
    }

    /// The outcome of a move.
    pub struct Moved {
        /// What it is called in the other workspace.
        pub item: Item,
        pub receipt: Receipt,
    }
}
