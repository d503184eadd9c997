//! Bringing files in: imports, and watched folders.

use carrel_access::data;
use carrel_words::Words;

use super::{DocumentId, FolderId, ImportId, Secret, Ticket, Time, WatchId};

data! {
    /// Starts a job that adds files, and directories with all below them. A file that has changed gives a new
    /// revision, unless it is another paper. A window's session runs it in the background, and after the next unlock if it is interrupted.
    pub struct StartImport {
        pub ticket: Ticket,
        /// By default, the top folder.
        pub folder: Option<FolderId>,
        /// A path below `folder`, whose folders are made as needed.
        pub subfolder: Option<String>,
        pub password: Option<Secret>,
        /// The encoding of text files that are not Unicode, such as `windows-1252`.
        pub encoding: Option<String>,
        /// Either makes each file a table of records, as `set_record_columns` does. For administrators.
        pub owner_column: Option<String>,
        pub key_column: Option<String>,
    }

    /// Looks among picked files for those that may be another client's: ones that are in another workspace which this
    /// app has unlocked, or that hold its name. It finds none in a workspace with other members, who could learn of
    /// the other from it. The ticket stays good.
    pub struct CheckFiles {
        pub ticket: Ticket,
    }

    /// Files that may belong elsewhere. It does not say where.
    #[derive(Default)]
    pub struct Doubts {
        /// Of the first 20.
        pub names: Vec<String>,
        pub count: u32,
    }

    /// Adds a few documents about a made-up lease to the folder `Samples`, unless they are there.
    pub struct AddSamples {}

    /// Starts a job that makes the picked file, whatever its name, the next revision of a document.
    pub struct StartRevision {
        pub document: DocumentId,
        pub ticket: Ticket,
        pub password: Option<Secret>,
        pub encoding: Option<String>,
    }

    /// Reads an import's files now, with `import` progress, and returns when none is waiting or it is paused.
    pub struct FinishImport {
        pub import: ImportId,
    }

    /// Lists the member's own imports that have not been dismissed, newest first. A window may ask every second:
    /// it leaves no audit entry.
    pub struct ListImports {}

    /// Where an import stands.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum ImportState {
        Reading,
        /// Its documents are found by keyword, and are getting their vectors.
        Indexing,
        Paused,
        Done,
    }

    /// An import's progress.
    #[derive(sqlx::FromRow)]
    pub struct Import {
        pub id: ImportId,
        pub state: ImportState,
        /// The name of the first file or directory that was picked.
        pub name: String,
        /// A watched folder started it. If it goes well, it dismisses itself.
        pub watched: bool,
        pub created_at: Time,
        pub files: u32,
        pub waiting: u32,
        pub failed: u32,
        pub cancelled: u32,
        /// Files that were added, but with pages or attachments left out.
        pub incomplete: u32,
        /// Files that were left out on purpose, each with its `message`.
        pub left_out: u32,
        /// Passages that are still without a vector.
        pub passages_left: u32,
        /// An estimate of the work that is done, from 0 to 1.
        #[sqlx(skip)]
        pub fraction: f64,
        /// `null` until there is enough to go by, and when it is not running.
        #[sqlx(skip)]
        pub seconds_left: Option<u32>,
    }

    /// Lists an import's files, in the order in which they are read.
    pub struct ListImportFiles {
        pub import: ImportId,
        /// Only those that failed or have warnings.
        pub problems_only: bool,
    }

    /// What became of a file.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum FileStatus {
        Waiting,
        Added,
        Updated,
        Unchanged,
        Failed,
        Cancelled,
    }

    /// Why a file was not read.
    #[derive(Copy, PartialEq, Eq, sqlx::Type)]
    #[sqlx(rename_all = "snake_case")]
    pub enum FileFault {
        NeedsPassword,
        NoText,
        Unsupported,
        Encoding,
        TooLarge,
        Unreadable,
        /// Its contents are in a cloud, and not on this computer.
        NotDownloaded,
        /// The member may not change the document or folder that it would go to.
        Forbidden,
        /// The workspace's disk is too full for it.
        NoRoom,
    }

    /// What became of one file, and why.
    pub struct FileOutcome {
        /// Names it within its import.
        pub number: u32,
        pub path: String,
        pub status: FileStatus,
        pub id: Option<DocumentId>,
        pub code: Option<FileFault>,
        /// Why it failed or, with `unchanged`, why it was left out.
        pub message: Option<String>,
        /// The key and parameters of `message`, which is English.
        pub message_words: Option<Words>,
        pub unread_pages: Vec<u32>,
        /// What was left out of a file that was added, and why.
        pub warnings: Vec<String>,
        /// The key and parameters of each of `warnings`, which are English.
        pub warning_words: Vec<Words>,
        /// Other members do not get it until an administrator approves it.
        pub awaits_review: bool,
    }

    /// Has an import read one of its files again, perhaps with a password or in an encoding.
    pub struct RetryFile {
        pub import: ImportId,
        pub number: u32,
        pub password: Option<Secret>,
        pub encoding: Option<String>,
    }

    /// What to do with an import.
    #[derive(Copy, PartialEq, Eq)]
    pub enum ImportCommand {
        /// Stops both reading and indexing.
        Pause,
        Resume,
        /// Skips the files that are waiting. Those that were added stay.
        Cancel,
        /// Cancels it, and forgets its report.
        Dismiss,
    }

    /// Pauses, resumes, cancels or dismisses an import.
    pub struct ControlImport {
        pub import: ImportId,
        pub command: ImportCommand,
    }

    /// Has a folder of the picked directory's name follow that directory: its additions, edits, renames and
    /// removals, whenever an administrator has the workspace unlocked. For administrators.
    pub struct WatchFolder {
        pub ticket: Ticket,
        /// Where that folder is made; by default, the top.
        pub folder: Option<FolderId>,
    }

    /// Lists the watched folders. For administrators.
    pub struct ListWatches {}

    /// A directory that a folder follows.
    pub struct Watch {
        pub id: WatchId,
        pub path: String,
        pub folder: FolderId,
        /// False while the directory cannot be read, as when its drive is unplugged. Nothing is deleted then.
        pub available: bool,
        pub files: u32,
        /// Documents whose files were not there after a restore. They stay until `settle_watch`.
        pub missing: u32,
    }

    /// Puts the documents whose files are missing since a restore into the Trash, or keeps them. For administrators.
    pub struct SettleWatch {
        pub watch: WatchId,
        pub delete: bool,
    }

    /// Stops following a directory. Its documents stay. For administrators.
    pub struct UnwatchFolder {
        pub watch: WatchId,
    }

    /// Looks at the watched directories now, and gives the imports that this starts. For administrators.
    pub struct ScanWatches {}
}
