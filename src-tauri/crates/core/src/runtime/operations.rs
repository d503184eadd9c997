//! The list of operations. Each one's traits, name, request, response and handler stand here once; typed calls, calls
//! by name and the window's TypeScript all follow from it. `traits.rs` says what the words in brackets mean.

use super::app::App;
use super::dispatch::{ByName, Operation};
use super::jobs;
use super::traits::{Gives, Suits, Traits, Travels};
use crate::admin::{
    audit, backups, damage, doubts, erasure, exchange, keychain, linking, locking, own_keys, passes, passphrases,
    people,
};
use crate::admin::{guest, places, preferences, workspaces};
use crate::base::Sink;
use crate::base::api::*;
use crate::base::error::{Error, Fault};
use crate::chat::{context, conversations, derive, memory, writing};
use crate::desk::{chronology, items, notes, reviews};
use crate::library::{documents, imports, records, search};
use crate::{answer, model};

operations! {
    without_session {
        [Data, Plain, Guests]   list_workspaces: ListWorkspaces => Vec<Workspace> = workspaces::list,
        [Data, Sealed, Members] create_workspace: CreateWorkspace => Created = workspaces::create,
        [Data, Sealed, Members] unlock: Unlock => Handle = workspaces::unlock,
        [Data, Plain, Members]  unlock_remembered: UnlockRemembered => Handle = keychain::unlock,
        [Data, Sealed, Members] recover: Recover => Handle = workspaces::recover,
        [Data, Sealed, Members] restore_workspace: RestoreWorkspace => Workspace = backups::restore,
        [Data, Sealed, Members] discard_workspace: DiscardWorkspace => () = erasure::workspace::discard,
        [Data, Plain, Guests]   lock_all: LockAll => () = locking::lock_all,
        [Data, Plain, Guests]   note_activity: NoteActivity => () = locking::note_activity,
        [Data, Sealed, Members] rate_passphrase: RatePassphrase => u8 = passphrases::rate,
        [Data, Sealed, Members] suggest_passphrase: SuggestPassphrase => Secret = passphrases::suggest,
        [Data, Plain, Guests]   describe_guest_mode: DescribeGuestMode => Option<GuestMode> = guest::describe,
        [Data, Sealed, Guests]  leave_guest_mode: LeaveGuestMode => Handle = guest::leave,
        [Data, Plain, Guests]   get_preferences: GetPreferences => Preferences = preferences::get,
        [Data, Plain, Members]  set_preferences: SetPreferences => () = preferences::set,
        [Data, Plain, Members]  list_scan_languages: ListScanLanguages => Vec<String> = preferences::scan_languages,
        [Data, Plain, Members]  list_models: ListModels => Catalogue = model::files::list,
        [Data, Plain, Members]  pull_model: PullModel => ModelName = model::files::pull,
        [Data, Plain, Members]  install_model_files: InstallModelFiles => Catalogue = model::files::install,
        [Data, Plain, Members]  cancel_pull: CancelPull => () = model::files::cancel_pull,
        [Data, Plain, Members]  measure_model: MeasureModel => ModelSpeed = model::speed::measure,
        [Data, Plain, Members]  remove_model: RemoveModel => () = model::files::remove,
    }
    in_session {
        [Data, Plain, Guests]   lock: Lock => () = locking::lock,
        [Data, Sealed, Members] remember_key: RememberKey => () = keychain::remember,
        [Data, Plain, Members]  forget_key: ForgetKey => () = keychain::forget,
        [Data, Plain, Guests]   describe_session: DescribeSession => SessionInfo = workspaces::describe,
        [Data, Plain, Members]  update_workspace: UpdateWorkspace => () = workspaces::update,
        [Data, Plain, Members]  describe_attention: DescribeAttention => Attention = workspaces::attention,
        [Data, Plain, Members]  check_workspace: CheckWorkspace => Checked = damage::check,
        [Data, Sealed, Members] repair_workspace: RepairWorkspace => Damage = damage::repair,
        [List, Plain, Members]  describe_damage: DescribeDamage => Damage = damage::describe,
        [Data, Plain, Members]  discard_damaged_files: DiscardDamagedFiles => () = damage::discard,
        [Data, Plain, Members]  save_place: SavePlace => () = places::save,
        [Data, Plain, Members]  read_place: ReadPlace => String = places::read,
        [Data, Plain, Members]  finish_jobs: FinishJobs => () = jobs::finish,
        [Data, Sealed, Members] change_passphrase: ChangePassphrase => NewRecoveryKey = own_keys::change_passphrase,
        [Data, Sealed, Members] replace_recovery_key: ReplaceRecoveryKey => NewRecoveryKey = own_keys::replace_recovery_key,
        [Data, Plain, Members]  confirm_recovery_key: ConfirmRecoveryKey => () = own_keys::confirm_recovery_key,
        [Data, Plain, Members]  list_linked: ListLinked => Vec<Workspace> = linking::list,
        [Data, Sealed, Members] link_workspaces: LinkWorkspaces => () = linking::link,
        [Data, Plain, Members]  unlink_workspace: UnlinkWorkspace => () = linking::unlink,
        [Data, Plain, Members]  apply_to_linked: ApplyToLinked => Vec<Applied> = linking::apply,

        [Data, Sealed, Members] use_model: UseModel => () = model::choice::choose,
        [Data, Plain, Guests]   describe_model: DescribeModel => ModelInUse = model::choice::describe,
        [Data, Plain, Members]  consent_to_server: ConsentToServer => () = model::choice::consent,
        [Data, Plain, Members]  find_servers: FindServers => Vec<FoundServer> = model::choice::find_servers,
        [Data, Plain, Members]  describe_device: DescribeDevice => Option<Device> = model::choice::describe_device,
        [Data, Plain, Members]  get_chat_settings: GetChatSettings => ChatSettings = model::settings::get,
        [Data, Plain, Members]  set_chat_settings: SetChatSettings => () = model::settings::set,

        [Data, Sealed, Members] start_import: StartImport => ImportId = imports::start,
        [Data, Plain, Members]  check_files: CheckFiles => Doubts = doubts::check,
        [Data, Plain, Members]  add_samples: AddSamples => () = imports::samples::add,
        [Data, Sealed, Members] start_revision: StartRevision => ImportId = imports::start_revision,
        [Data, Plain, Members]  finish_import: FinishImport => () = imports::finish,
        [Data, Plain, Members]  list_imports: ListImports => Vec<Import> = imports::list,
        [Data, Plain, Members]  list_import_files: ListImportFiles => Vec<FileOutcome> = imports::list_files,
        [Data, Sealed, Members] retry_file: RetryFile => () = imports::retry,
        [Data, Plain, Members]  control_import: ControlImport => () = imports::control,
        [Data, Plain, Members]  watch_folder: WatchFolder => WatchId = imports::watches::watch,
        [Data, Plain, Members]  list_watches: ListWatches => Vec<Watch> = imports::watches::list,
        [Data, Plain, Members]  scan_watches: ScanWatches => Vec<ImportId> = imports::watches::scan_now,
        [Data, Plain, Members]  settle_watch: SettleWatch => () = imports::watches::settle,
        [Data, Plain, Members]  unwatch_folder: UnwatchFolder => () = imports::watches::unwatch,

        [Data, Plain, Members]  list_revisions: ListRevisions => Vec<Revision> = documents::list_revisions,
        [List, Plain, Guests]   list_documents: ListDocuments => Vec<Document> = documents::list,
        [Text, Plain, Guests]   read_document: ReadDocument => DocumentText = documents::read,
        [Text, Plain, Guests]   read_outline: ReadOutline => Vec<OutlineEntry> = documents::outline,
        [Text, Plain, Guests]   open_document: OpenDocument => OpenedDocument = documents::reader::open,
        [Page, Plain, Guests]   draw_page: DrawPage => Drawing = documents::reader::draw,
        [Page, Plain, Guests]   place_words: PlaceWords => Vec<PlacedWord> = documents::reader::place_words,
        [Text, Plain, Guests]   list_matches: ListMatches => Vec<Match> = search::occurrences::list,
        [Text, Plain, Guests]   count_occurrences: CountOccurrences => Occurrences = search::occurrences::count,
        [Text, Plain, Members]  compare_documents: CompareDocuments => Compared = answer::changes::compare,
        [Data, Plain, Members]  export_comparison: ExportComparison => () = exchange::desk::comparison,
        [Data, Plain, Members]  save_original: SaveOriginal => () = exchange::export::original,
        [Data, Plain, Members]  update_document: UpdateDocument => () = documents::update,
        [Data, Plain, Members]  delete_document: DeleteDocument => Receipt = erasure::delete_document,
        [Data, Plain, Guests]   list_folders: ListFolders => Vec<Folder> = documents::folders::list,
        [Data, Plain, Members]  create_folder: CreateFolder => FolderId = documents::folders::create,
        [Data, Plain, Members]  update_folder: UpdateFolder => () = documents::folders::update,
        [Data, Plain, Members]  delete_folder: DeleteFolder => () = documents::folders::delete,
        [Text, Plain, Guests]   search: Search => SearchResults = search::search,
        [Data, Plain, Members]  set_record_columns: SetRecordColumns => RecordTable = records::set_columns,
        [Text, Plain, Guests]   describe_records: DescribeRecords => RecordTable = records::describe,
        [Text, Plain, Guests]   query_records: QueryRecords => Records = records::query::query,

        [Data, Sealed, Members] issue_pass: IssuePass => IssuedPass = passes::issue,
        [Data, Plain, Members]  list_passes: ListPasses => Vec<Pass> = passes::list,
        [Data, Plain, Members]  revoke_pass: RevokePass => () = passes::revoke,
        [Data, Plain, Members]  await_pass: AwaitPass => () = passes::await_end,
        [Data, Plain, Members]  enter_guest_mode: EnterGuestMode => () = guest::enter,

        [Text, Plain, Guests]   ask: Ask => Answer = answer::ask,
        [Text, Plain, Guests]   understand_question: UnderstandQuestion => Vec<NamedDocument> = answer::understand::preview,
        [Text, Plain, Guests]   retry_answer: RetryAnswer => Answer = answer::retry,
        [Data, Plain, Members]  finish_turn: FinishTurn => () = derive::finish,
        [Data, Plain, Guests]   follow_answer: FollowAnswer => () = writing::follow,
        [Data, Plain, Guests]   stop_answer: StopAnswer => () = writing::stop,
        [Data, Plain, Members]  list_conversations: ListConversations => Vec<ConversationEntry> = conversations::list,
        [Data, Plain, Guests]   create_conversation: CreateConversation => ConversationId = conversations::create,
        [Text, Plain, Guests]   show_conversation: ShowConversation => Conversation = conversations::show,
        [Data, Plain, Guests]   switch_branch: SwitchBranch => () = conversations::switch_branch,
        [Text, Plain, Members]  search_history: SearchHistory => HistoryResults = conversations::history::search,
        [Data, Plain, Guests]   save_draft: SaveDraft => () = conversations::drafts::save,
        [Data, Plain, Guests]   read_draft: ReadDraft => String = conversations::drafts::read,
        [Data, Sealed, Members] attach_files: AttachFiles => Vec<Attached> = imports::attachments::attach,
        [Data, Plain, Members]  remove_attachment: RemoveAttachment => () = imports::attachments::remove,
        [Text, Plain, Guests]   read_summary: ReadSummary => Option<Summary> = context::summary::read,
        [Text, Plain, Guests]   explain_answer: ExplainAnswer => Explanation = context::manifest::explain,
        [Text, Plain, Guests]   open_citation: OpenCitation => CitedPage = conversations::open_citation,
        [Page, Plain, Guests]   draw_citation: DrawCitation => Drawing = conversations::draw_citation,
        [Data, Plain, Members]  update_conversation: UpdateConversation => () = conversations::update,
        [Data, Plain, Guests]   delete_conversation: DeleteConversation => Receipt = erasure::delete_conversation,
        [Data, Plain, Members]  export_conversation: ExportConversation => () = exchange::export::conversation,
        [Data, Plain, Members]  export_archive: ExportArchive => Exported = exchange::archive::write,
        [Data, Plain, Members]  preview_conversations: PreviewConversations => ConversationPreview = exchange::import::preview,
        [Data, Plain, Members]  import_conversations: ImportConversations => Imported = exchange::import::import,
        [Data, Plain, Members]  preview_move: PreviewMove => Crossing = exchange::moving::preview,
        [Data, Plain, Members]  move_item: MoveItem => Moved = exchange::moving::move_item,

        [Data, Plain, Members]  list_desk: ListDesk => Vec<DeskItem> = items::list,
        [Data, Plain, Members]  update_desk_item: UpdateDeskItem => () = items::update,
        [Data, Plain, Members]  export_desk_item: ExportDeskItem => () = exchange::desk::item,
        [Data, Plain, Members]  create_review: CreateReview => DeskId = reviews::create,
        [Text, Plain, Members]  show_review: ShowReview => Review = reviews::show,
        [List, Plain, Members]  list_review_rows: ListReviewRows => ReviewRows = reviews::rows::list,
        [Data, Plain, Members]  add_columns: AddColumns => () = reviews::columns::add,
        [Data, Plain, Members]  update_column: UpdateColumn => () = reviews::columns::update,
        [Data, Plain, Members]  remove_column: RemoveColumn => () = reviews::columns::remove,
        [Data, Plain, Members]  control_review: ControlReview => () = reviews::run::control,
        [Data, Plain, Members]  run_review: RunReview => () = reviews::run::to_the_end,
        [Data, Plain, Members]  decide_cell: DecideCell => () = reviews::deciding::decide,
        [Data, Plain, Members]  list_column_sets: ListColumnSets => Vec<ColumnSet> = reviews::sets::list,
        [Data, Plain, Members]  save_column_set: SaveColumnSet => ColumnSetId = reviews::sets::save,
        [Data, Plain, Members]  delete_column_set: DeleteColumnSet => () = reviews::sets::delete,
        [Data, Plain, Members]  create_note: CreateNote => DeskId = notes::create,
        [Text, Plain, Members]  show_note: ShowNote => Note = notes::show,
        [Data, Plain, Members]  add_block: AddBlock => MessageId = notes::add,
        [Data, Plain, Members]  update_block: UpdateBlock => () = notes::update,
        [Data, Plain, Members]  remove_block: RemoveBlock => () = notes::remove,
        [Data, Plain, Members]  pin_to_note: PinToNote => MessageId = notes::pinning::pin,
        [Data, Plain, Members]  create_chronology: CreateChronology => DeskId = chronology::create,
        [Text, Plain, Members]  show_chronology: ShowChronology => Chronology = chronology::show,
        [Data, Plain, Members]  strike_entry: StrikeEntry => () = chronology::strike,

        [Data, Plain, Members]  trash_items: TrashItems => () = erasure::trash::trash,
        [Data, Plain, Members]  keep_items: KeepItems => () = erasure::trash::keep,
        [Data, Plain, Members]  list_trash: ListTrash => Vec<Leaving> = erasure::trash::list,
        [Text, Plain, Members]  preview_erasure: PreviewErasure => ErasurePreview = erasure::preview::preview,
        [Data, Plain, Members]  erase_items: EraseItems => Receipt = erasure::erase_items,
        [Data, Sealed, Members] delete_workspace: DeleteWorkspace => Receipt = erasure::workspace::delete,
        [Data, Plain, Members]  list_receipts: ListReceipts => Vec<Receipt> = erasure::receipts::list,
        [Data, Plain, Members]  save_receipt: SaveReceipt => () = erasure::receipts::save,
        [Data, Plain, Members]  describe_retention: DescribeRetention => Retention = erasure::retention::describe,
        [Data, Plain, Members]  set_retention: SetRetention => () = erasure::retention::set,
        [Data, Plain, Members]  note_warnings_seen: NoteWarningsSeen => () = erasure::retention::note_seen,
        [Data, Plain, Members]  confirm_date: ConfirmDate => () = erasure::retention::confirm_date,
        [Data, Plain, Members]  waive_warnings: WaiveWarnings => () = erasure::retention::waive,
        [Data, Plain, Members]  set_hold: SetHold => () = erasure::retention::set_hold,

        [Data, Plain, Members]  back_up: BackUp => Backup = backups::back_up,
        [Data, Plain, Members]  describe_backups: DescribeBackups => Backups = backups::describe,
        [Data, Plain, Members]  schedule_backups: ScheduleBackups => () = backups::schedule::set,
        [Data, Plain, Members]  read_again: ReadAgain => () = imports::reread::run,
        [Data, Plain, Members]  run_upkeep: RunUpkeep => () = jobs::run_upkeep,
        [Data, Plain, Members]  run_upkeep_if_free: RunUpkeepIfFree => () = jobs::run_upkeep_if_free,

        [Text, Plain, Members]  list_memories: ListMemories => Vec<Memory> = memory::list,
        [Text, Plain, Members]  add_memory: AddMemory => SavedMemory = memory::add,
        [Data, Plain, Members]  update_memory: UpdateMemory => () = memory::update,
        [Data, Plain, Members]  delete_memory: DeleteMemory => () = memory::delete,

        [Data, Plain, Members]  list_people: ListPeople => People = people::list,
        [Data, Sealed, Members] add_member: AddMember => MemberId = people::add,
        [Data, Sealed, Members] update_member: UpdateMember => NewRecoveryKey = people::update,
        [Data, Sealed, Members] reset_member: ResetMember => NewRecoveryKey = people::reset,
        [Data, Sealed, Members] remove_member: RemoveMember => NewRecoveryKey = people::remove,
        [Data, Plain, Members]  create_group: CreateGroup => GroupId = people::groups::create,
        [Data, Plain, Members]  set_group_member: SetGroupMember => () = people::groups::set_member,
        [Data, Plain, Members]  delete_group: DeleteGroup => () = people::groups::delete,
        [Data, Plain, Members]  list_rules: ListRules => Vec<Rule> = people::rules::list,
        [Data, Plain, Members]  set_rule: SetRule => RuleId = people::rules::set,
        [Data, Plain, Members]  clear_rule: ClearRule => () = people::rules::clear,
        [Data, Plain, Members]  explain_access: ExplainAccess => Sharing = people::rules::explain,

        [Data, Plain, Members]  list_audit: ListAudit => Vec<AuditEntry> = audit::list,
        [Data, Plain, Members]  list_pseudonyms: ListPseudonyms => Vec<Pseudonym> = audit::pseudonyms,
        [Data, Plain, Members]  describe_audit: DescribeAudit => AuditStatus = audit::describe,
        [Data, Plain, Members]  configure_audit: ConfigureAudit => () = audit::configure,
    }
}

#[test]
fn generated_bindings_match_the_operations() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/api/generated.ts");
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        std::fs::write(path, typescript()).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == typescript(), "run: UPDATE_BINDINGS=1 cargo test --workspace bindings");
}
