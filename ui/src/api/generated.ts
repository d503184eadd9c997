// Generated from carrel-core. To write it again: UPDATE_BINDINGS=1 cargo test --workspace bindings

export type OpenOperations = {
  list_workspaces: { request: ListWorkspaces; response: Array<Workspace> };
  create_workspace: { request: CreateWorkspace; response: Created };
  unlock: { request: Unlock; response: Handle };
  unlock_remembered: { request: UnlockRemembered; response: Handle };
  recover: { request: Recover; response: Handle };
  restore_workspace: { request: RestoreWorkspace; response: Workspace };
  discard_workspace: { request: DiscardWorkspace; response: null };
  lock_all: { request: LockAll; response: null };
  note_activity: { request: NoteActivity; response: null };
  rate_passphrase: { request: RatePassphrase; response: number };
  suggest_passphrase: { request: SuggestPassphrase; response: Secret };
  describe_guest_mode: { request: DescribeGuestMode; response: GuestMode | null };
  leave_guest_mode: { request: LeaveGuestMode; response: Handle };
  get_preferences: { request: GetPreferences; response: Preferences };
  set_preferences: { request: SetPreferences; response: null };
  list_scan_languages: { request: ListScanLanguages; response: Array<string> };
  list_models: { request: ListModels; response: Catalogue };
  pull_model: { request: PullModel; response: ModelName };
  install_model_files: { request: InstallModelFiles; response: Catalogue };
  cancel_pull: { request: CancelPull; response: null };
  measure_model: { request: MeasureModel; response: ModelSpeed };
  remove_model: { request: RemoveModel; response: null };
};

export type SessionOperations = {
  lock: { request: Lock; response: null };
  remember_key: { request: RememberKey; response: null };
  forget_key: { request: ForgetKey; response: null };
  describe_session: { request: DescribeSession; response: SessionInfo };
  update_workspace: { request: UpdateWorkspace; response: null };
  describe_attention: { request: DescribeAttention; response: Attention };
  check_workspace: { request: CheckWorkspace; response: Checked };
  repair_workspace: { request: RepairWorkspace; response: Damage };
  describe_damage: { request: DescribeDamage; response: Damage };
  discard_damaged_files: { request: DiscardDamagedFiles; response: null };
  save_place: { request: SavePlace; response: null };
  read_place: { request: ReadPlace; response: string };
  finish_jobs: { request: FinishJobs; response: null };
  change_passphrase: { request: ChangePassphrase; response: NewRecoveryKey };
  replace_recovery_key: { request: ReplaceRecoveryKey; response: NewRecoveryKey };
  confirm_recovery_key: { request: ConfirmRecoveryKey; response: null };
  list_linked: { request: ListLinked; response: Array<Workspace> };
  link_workspaces: { request: LinkWorkspaces; response: null };
  unlink_workspace: { request: UnlinkWorkspace; response: null };
  apply_to_linked: { request: ApplyToLinked; response: Array<Applied> };
  use_model: { request: UseModel; response: null };
  describe_model: { request: DescribeModel; response: ModelInUse };
  consent_to_server: { request: ConsentToServer; response: null };
  find_servers: { request: FindServers; response: Array<FoundServer> };
  describe_device: { request: DescribeDevice; response: Device | null };
  get_chat_settings: { request: GetChatSettings; response: ChatSettings };
  set_chat_settings: { request: SetChatSettings; response: null };
  start_import: { request: StartImport; response: ImportId };
  check_files: { request: CheckFiles; response: Doubts };
  add_samples: { request: AddSamples; response: null };
  start_revision: { request: StartRevision; response: ImportId };
  finish_import: { request: FinishImport; response: null };
  list_imports: { request: ListImports; response: Array<Import> };
  list_import_files: { request: ListImportFiles; response: Array<FileOutcome> };
  retry_file: { request: RetryFile; response: null };
  control_import: { request: ControlImport; response: null };
  watch_folder: { request: WatchFolder; response: WatchId };
  list_watches: { request: ListWatches; response: Array<Watch> };
  scan_watches: { request: ScanWatches; response: Array<ImportId> };
  settle_watch: { request: SettleWatch; response: null };
  unwatch_folder: { request: UnwatchFolder; response: null };
  list_revisions: { request: ListRevisions; response: Array<Revision> };
  list_documents: { request: ListDocuments; response: Array<Document> };
  read_document: { request: ReadDocument; response: DocumentText };
  read_outline: { request: ReadOutline; response: Array<OutlineEntry> };
  open_document: { request: OpenDocument; response: OpenedDocument };
  draw_page: { request: DrawPage; response: Drawing };
  place_words: { request: PlaceWords; response: Array<PlacedWord> };
  list_matches: { request: ListMatches; response: Array<Match> };
  count_occurrences: { request: CountOccurrences; response: Occurrences };
  compare_documents: { request: CompareDocuments; response: Compared };
  export_comparison: { request: ExportComparison; response: null };
  save_original: { request: SaveOriginal; response: null };
  update_document: { request: UpdateDocument; response: null };
  delete_document: { request: DeleteDocument; response: Receipt };
  list_folders: { request: ListFolders; response: Array<Folder> };
  create_folder: { request: CreateFolder; response: FolderId };
  update_folder: { request: UpdateFolder; response: null };
  delete_folder: { request: DeleteFolder; response: null };
  search: { request: Search; response: SearchResults };
  set_record_columns: { request: SetRecordColumns; response: RecordTable };
  describe_records: { request: DescribeRecords; response: RecordTable };
  query_records: { request: QueryRecords; response: Records };
  issue_pass: { request: IssuePass; response: IssuedPass };
  list_passes: { request: ListPasses; response: Array<Pass> };
  revoke_pass: { request: RevokePass; response: null };
  await_pass: { request: AwaitPass; response: null };
  enter_guest_mode: { request: EnterGuestMode; response: null };
  ask: { request: Ask; response: Answer };
  understand_question: { request: UnderstandQuestion; response: Array<NamedDocument> };
  retry_answer: { request: RetryAnswer; response: Answer };
  finish_turn: { request: FinishTurn; response: null };
  follow_answer: { request: FollowAnswer; response: null };
  stop_answer: { request: StopAnswer; response: null };
  list_conversations: { request: ListConversations; response: Array<ConversationEntry> };
  create_conversation: { request: CreateConversation; response: ConversationId };
  show_conversation: { request: ShowConversation; response: Conversation };
  switch_branch: { request: SwitchBranch; response: null };
  search_history: { request: SearchHistory; response: HistoryResults };
  save_draft: { request: SaveDraft; response: null };
  read_draft: { request: ReadDraft; response: string };
  attach_files: { request: AttachFiles; response: Array<Attached> };
  remove_attachment: { request: RemoveAttachment; response: null };
  read_summary: { request: ReadSummary; response: Summary | null };
  explain_answer: { request: ExplainAnswer; response: Explanation };
  open_citation: { request: OpenCitation; response: CitedPage };
  draw_citation: { request: DrawCitation; response: Drawing };
  update_conversation: { request: UpdateConversation; response: null };
  delete_conversation: { request: DeleteConversation; response: Receipt };
  export_conversation: { request: ExportConversation; response: null };
  export_archive: { request: ExportArchive; response: Exported };
  preview_conversations: { request: PreviewConversations; response: ConversationPreview };
  import_conversations: { request: ImportConversations; response: Imported };
  preview_move: { request: PreviewMove; response: Crossing };
  move_item: { request: MoveItem; response: Moved };
  list_desk: { request: ListDesk; response: Array<DeskItem> };
  update_desk_item: { request: UpdateDeskItem; response: null };
  export_desk_item: { request: ExportDeskItem; response: null };
  create_review: { request: CreateReview; response: DeskId };
  show_review: { request: ShowReview; response: Review };
  list_review_rows: { request: ListReviewRows; response: ReviewRows };
  add_columns: { request: AddColumns; response: null };
  update_column: { request: UpdateColumn; response: null };
  remove_column: { request: RemoveColumn; response: null };
  control_review: { request: ControlReview; response: null };
  run_review: { request: RunReview; response: null };
  decide_cell: { request: DecideCell; response: null };
  list_column_sets: { request: ListColumnSets; response: Array<ColumnSet> };
  save_column_set: { request: SaveColumnSet; response: ColumnSetId };
  delete_column_set: { request: DeleteColumnSet; response: null };
  create_note: { request: CreateNote; response: DeskId };
  show_note: { request: ShowNote; response: Note };
  add_block: { request: AddBlock; response: MessageId };
  update_block: { request: UpdateBlock; response: null };
  remove_block: { request: RemoveBlock; response: null };
  pin_to_note: { request: PinToNote; response: MessageId };
  create_chronology: { request: CreateChronology; response: DeskId };
  show_chronology: { request: ShowChronology; response: Chronology };
  strike_entry: { request: StrikeEntry; response: null };
  trash_items: { request: TrashItems; response: null };
  keep_items: { request: KeepItems; response: null };
  list_trash: { request: ListTrash; response: Array<Leaving> };
  preview_erasure: { request: PreviewErasure; response: ErasurePreview };
  erase_items: { request: EraseItems; response: Receipt };
  delete_workspace: { request: DeleteWorkspace; response: Receipt };
  list_receipts: { request: ListReceipts; response: Array<Receipt> };
  save_receipt: { request: SaveReceipt; response: null };
  describe_retention: { request: DescribeRetention; response: Retention };
  set_retention: { request: SetRetention; response: null };
  note_warnings_seen: { request: NoteWarningsSeen; response: null };
  confirm_date: { request: ConfirmDate; response: null };
  waive_warnings: { request: WaiveWarnings; response: null };
  set_hold: { request: SetHold; response: null };
  back_up: { request: BackUp; response: Backup };
  describe_backups: { request: DescribeBackups; response: Backups };
  schedule_backups: { request: ScheduleBackups; response: null };
  read_again: { request: ReadAgain; response: null };
  run_upkeep: { request: RunUpkeep; response: null };
  run_upkeep_if_free: { request: RunUpkeepIfFree; response: null };
  list_memories: { request: ListMemories; response: Array<Memory> };
  add_memory: { request: AddMemory; response: SavedMemory };
  update_memory: { request: UpdateMemory; response: null };
  delete_memory: { request: DeleteMemory; response: null };
  list_people: { request: ListPeople; response: People };
  add_member: { request: AddMember; response: MemberId };
  update_member: { request: UpdateMember; response: NewRecoveryKey };
  reset_member: { request: ResetMember; response: NewRecoveryKey };
  remove_member: { request: RemoveMember; response: NewRecoveryKey };
  create_group: { request: CreateGroup; response: GroupId };
  set_group_member: { request: SetGroupMember; response: null };
  delete_group: { request: DeleteGroup; response: null };
  list_rules: { request: ListRules; response: Array<Rule> };
  set_rule: { request: SetRule; response: RuleId };
  clear_rule: { request: ClearRule; response: null };
  explain_access: { request: ExplainAccess; response: Sharing };
  list_audit: { request: ListAudit; response: Array<AuditEntry> };
  list_pseudonyms: { request: ListPseudonyms; response: Array<Pseudonym> };
  describe_audit: { request: DescribeAudit; response: AuditStatus };
  configure_audit: { request: ConfigureAudit; response: null };
};

/** Core's `runtime/traits.rs` says what these mean. */
export const TRAITS = {
  list_workspaces: {"gives":"data","travels":"plain","suits":"guests"},
  create_workspace: {"gives":"data","travels":"sealed","suits":"members"},
  unlock: {"gives":"data","travels":"sealed","suits":"members"},
  unlock_remembered: {"gives":"data","travels":"plain","suits":"members"},
  recover: {"gives":"data","travels":"sealed","suits":"members"},
  restore_workspace: {"gives":"data","travels":"sealed","suits":"members"},
  discard_workspace: {"gives":"data","travels":"sealed","suits":"members"},
  lock_all: {"gives":"data","travels":"plain","suits":"guests"},
  note_activity: {"gives":"data","travels":"plain","suits":"guests"},
  rate_passphrase: {"gives":"data","travels":"sealed","suits":"members"},
  suggest_passphrase: {"gives":"data","travels":"sealed","suits":"members"},
  describe_guest_mode: {"gives":"data","travels":"plain","suits":"guests"},
  leave_guest_mode: {"gives":"data","travels":"sealed","suits":"guests"},
  get_preferences: {"gives":"data","travels":"plain","suits":"guests"},
  set_preferences: {"gives":"data","travels":"plain","suits":"members"},
  list_scan_languages: {"gives":"data","travels":"plain","suits":"members"},
  list_models: {"gives":"data","travels":"plain","suits":"members"},
  pull_model: {"gives":"data","travels":"plain","suits":"members"},
  install_model_files: {"gives":"data","travels":"plain","suits":"members"},
  cancel_pull: {"gives":"data","travels":"plain","suits":"members"},
  measure_model: {"gives":"data","travels":"plain","suits":"members"},
  remove_model: {"gives":"data","travels":"plain","suits":"members"},
  lock: {"gives":"data","travels":"plain","suits":"guests"},
  remember_key: {"gives":"data","travels":"sealed","suits":"members"},
  forget_key: {"gives":"data","travels":"plain","suits":"members"},
  describe_session: {"gives":"data","travels":"plain","suits":"guests"},
  update_workspace: {"gives":"data","travels":"plain","suits":"members"},
  describe_attention: {"gives":"data","travels":"plain","suits":"members"},
  check_workspace: {"gives":"data","travels":"plain","suits":"members"},
  repair_workspace: {"gives":"data","travels":"sealed","suits":"members"},
  describe_damage: {"gives":"list","travels":"plain","suits":"members"},
  discard_damaged_files: {"gives":"data","travels":"plain","suits":"members"},
  save_place: {"gives":"data","travels":"plain","suits":"members"},
  read_place: {"gives":"data","travels":"plain","suits":"members"},
  finish_jobs: {"gives":"data","travels":"plain","suits":"members"},
  change_passphrase: {"gives":"data","travels":"sealed","suits":"members"},
  replace_recovery_key: {"gives":"data","travels":"sealed","suits":"members"},
  confirm_recovery_key: {"gives":"data","travels":"plain","suits":"members"},
  list_linked: {"gives":"data","travels":"plain","suits":"members"},
  link_workspaces: {"gives":"data","travels":"sealed","suits":"members"},
  unlink_workspace: {"gives":"data","travels":"plain","suits":"members"},
  apply_to_linked: {"gives":"data","travels":"plain","suits":"members"},
  use_model: {"gives":"data","travels":"sealed","suits":"members"},
  describe_model: {"gives":"data","travels":"plain","suits":"guests"},
  consent_to_server: {"gives":"data","travels":"plain","suits":"members"},
  find_servers: {"gives":"data","travels":"plain","suits":"members"},
  describe_device: {"gives":"data","travels":"plain","suits":"members"},
  get_chat_settings: {"gives":"data","travels":"plain","suits":"members"},
  set_chat_settings: {"gives":"data","travels":"plain","suits":"members"},
  start_import: {"gives":"data","travels":"sealed","suits":"members"},
  check_files: {"gives":"data","travels":"plain","suits":"members"},
  add_samples: {"gives":"data","travels":"plain","suits":"members"},
  start_revision: {"gives":"data","travels":"sealed","suits":"members"},
  finish_import: {"gives":"data","travels":"plain","suits":"members"},
  list_imports: {"gives":"data","travels":"plain","suits":"members"},
  list_import_files: {"gives":"data","travels":"plain","suits":"members"},
  retry_file: {"gives":"data","travels":"sealed","suits":"members"},
  control_import: {"gives":"data","travels":"plain","suits":"members"},
  watch_folder: {"gives":"data","travels":"plain","suits":"members"},
  list_watches: {"gives":"data","travels":"plain","suits":"members"},
  scan_watches: {"gives":"data","travels":"plain","suits":"members"},
  settle_watch: {"gives":"data","travels":"plain","suits":"members"},
  unwatch_folder: {"gives":"data","travels":"plain","suits":"members"},
  list_revisions: {"gives":"data","travels":"plain","suits":"members"},
  list_documents: {"gives":"list","travels":"plain","suits":"guests"},
  read_document: {"gives":"text","travels":"plain","suits":"guests"},
  read_outline: {"gives":"text","travels":"plain","suits":"guests"},
  open_document: {"gives":"text","travels":"plain","suits":"guests"},
  draw_page: {"gives":"page","travels":"plain","suits":"guests"},
  place_words: {"gives":"page","travels":"plain","suits":"guests"},
  list_matches: {"gives":"text","travels":"plain","suits":"guests"},
  count_occurrences: {"gives":"text","travels":"plain","suits":"guests"},
  compare_documents: {"gives":"text","travels":"plain","suits":"members"},
  export_comparison: {"gives":"data","travels":"plain","suits":"members"},
  save_original: {"gives":"data","travels":"plain","suits":"members"},
  update_document: {"gives":"data","travels":"plain","suits":"members"},
  delete_document: {"gives":"data","travels":"plain","suits":"members"},
  list_folders: {"gives":"data","travels":"plain","suits":"guests"},
  create_folder: {"gives":"data","travels":"plain","suits":"members"},
  update_folder: {"gives":"data","travels":"plain","suits":"members"},
  delete_folder: {"gives":"data","travels":"plain","suits":"members"},
  search: {"gives":"text","travels":"plain","suits":"guests"},
  set_record_columns: {"gives":"data","travels":"plain","suits":"members"},
  describe_records: {"gives":"text","travels":"plain","suits":"guests"},
  query_records: {"gives":"text","travels":"plain","suits":"guests"},
  issue_pass: {"gives":"data","travels":"sealed","suits":"members"},
  list_passes: {"gives":"data","travels":"plain","suits":"members"},
  revoke_pass: {"gives":"data","travels":"plain","suits":"members"},
  await_pass: {"gives":"data","travels":"plain","suits":"members"},
  enter_guest_mode: {"gives":"data","travels":"plain","suits":"members"},
  ask: {"gives":"text","travels":"plain","suits":"guests"},
  understand_question: {"gives":"text","travels":"plain","suits":"guests"},
  retry_answer: {"gives":"text","travels":"plain","suits":"guests"},
  finish_turn: {"gives":"data","travels":"plain","suits":"members"},
  follow_answer: {"gives":"data","travels":"plain","suits":"guests"},
  stop_answer: {"gives":"data","travels":"plain","suits":"guests"},
  list_conversations: {"gives":"data","travels":"plain","suits":"members"},
  create_conversation: {"gives":"data","travels":"plain","suits":"guests"},
  show_conversation: {"gives":"text","travels":"plain","suits":"guests"},
  switch_branch: {"gives":"data","travels":"plain","suits":"guests"},
  search_history: {"gives":"text","travels":"plain","suits":"members"},
  save_draft: {"gives":"data","travels":"plain","suits":"guests"},
  read_draft: {"gives":"data","travels":"plain","suits":"guests"},
  attach_files: {"gives":"data","travels":"sealed","suits":"members"},
  remove_attachment: {"gives":"data","travels":"plain","suits":"members"},
  read_summary: {"gives":"text","travels":"plain","suits":"guests"},
  explain_answer: {"gives":"text","travels":"plain","suits":"guests"},
  open_citation: {"gives":"text","travels":"plain","suits":"guests"},
  draw_citation: {"gives":"page","travels":"plain","suits":"guests"},
  update_conversation: {"gives":"data","travels":"plain","suits":"members"},
  delete_conversation: {"gives":"data","travels":"plain","suits":"guests"},
  export_conversation: {"gives":"data","travels":"plain","suits":"members"},
  export_archive: {"gives":"data","travels":"plain","suits":"members"},
  preview_conversations: {"gives":"data","travels":"plain","suits":"members"},
  import_conversations: {"gives":"data","travels":"plain","suits":"members"},
  preview_move: {"gives":"data","travels":"plain","suits":"members"},
  move_item: {"gives":"data","travels":"plain","suits":"members"},
  list_desk: {"gives":"data","travels":"plain","suits":"members"},
  update_desk_item: {"gives":"data","travels":"plain","suits":"members"},
  export_desk_item: {"gives":"data","travels":"plain","suits":"members"},
  create_review: {"gives":"data","travels":"plain","suits":"members"},
  show_review: {"gives":"text","travels":"plain","suits":"members"},
  list_review_rows: {"gives":"list","travels":"plain","suits":"members"},
  add_columns: {"gives":"data","travels":"plain","suits":"members"},
  update_column: {"gives":"data","travels":"plain","suits":"members"},
  remove_column: {"gives":"data","travels":"plain","suits":"members"},
  control_review: {"gives":"data","travels":"plain","suits":"members"},
  run_review: {"gives":"data","travels":"plain","suits":"members"},
  decide_cell: {"gives":"data","travels":"plain","suits":"members"},
  list_column_sets: {"gives":"data","travels":"plain","suits":"members"},
  save_column_set: {"gives":"data","travels":"plain","suits":"members"},
  delete_column_set: {"gives":"data","travels":"plain","suits":"members"},
  create_note: {"gives":"data","travels":"plain","suits":"members"},
  show_note: {"gives":"text","travels":"plain","suits":"members"},
  add_block: {"gives":"data","travels":"plain","suits":"members"},
  update_block: {"gives":"data","travels":"plain","suits":"members"},
  remove_block: {"gives":"data","travels":"plain","suits":"members"},
  pin_to_note: {"gives":"data","travels":"plain","suits":"members"},
  create_chronology: {"gives":"data","travels":"plain","suits":"members"},
  show_chronology: {"gives":"text","travels":"plain","suits":"members"},
  strike_entry: {"gives":"data","travels":"plain","suits":"members"},
  trash_items: {"gives":"data","travels":"plain","suits":"members"},
  keep_items: {"gives":"data","travels":"plain","suits":"members"},
  list_trash: {"gives":"data","travels":"plain","suits":"members"},
  preview_erasure: {"gives":"text","travels":"plain","suits":"members"},
  erase_items: {"gives":"data","travels":"plain","suits":"members"},
  delete_workspace: {"gives":"data","travels":"sealed","suits":"members"},
  list_receipts: {"gives":"data","travels":"plain","suits":"members"},
  save_receipt: {"gives":"data","travels":"plain","suits":"members"},
  describe_retention: {"gives":"data","travels":"plain","suits":"members"},
  set_retention: {"gives":"data","travels":"plain","suits":"members"},
  note_warnings_seen: {"gives":"data","travels":"plain","suits":"members"},
  confirm_date: {"gives":"data","travels":"plain","suits":"members"},
  waive_warnings: {"gives":"data","travels":"plain","suits":"members"},
  set_hold: {"gives":"data","travels":"plain","suits":"members"},
  back_up: {"gives":"data","travels":"plain","suits":"members"},
  describe_backups: {"gives":"data","travels":"plain","suits":"members"},
  schedule_backups: {"gives":"data","travels":"plain","suits":"members"},
  read_again: {"gives":"data","travels":"plain","suits":"members"},
  run_upkeep: {"gives":"data","travels":"plain","suits":"members"},
  run_upkeep_if_free: {"gives":"data","travels":"plain","suits":"members"},
  list_memories: {"gives":"text","travels":"plain","suits":"members"},
  add_memory: {"gives":"text","travels":"plain","suits":"members"},
  update_memory: {"gives":"data","travels":"plain","suits":"members"},
  delete_memory: {"gives":"data","travels":"plain","suits":"members"},
  list_people: {"gives":"data","travels":"plain","suits":"members"},
  add_member: {"gives":"data","travels":"sealed","suits":"members"},
  update_member: {"gives":"data","travels":"sealed","suits":"members"},
  reset_member: {"gives":"data","travels":"sealed","suits":"members"},
  remove_member: {"gives":"data","travels":"sealed","suits":"members"},
  create_group: {"gives":"data","travels":"plain","suits":"members"},
  set_group_member: {"gives":"data","travels":"plain","suits":"members"},
  delete_group: {"gives":"data","travels":"plain","suits":"members"},
  list_rules: {"gives":"data","travels":"plain","suits":"members"},
  set_rule: {"gives":"data","travels":"plain","suits":"members"},
  clear_rule: {"gives":"data","travels":"plain","suits":"members"},
  explain_access: {"gives":"data","travels":"plain","suits":"members"},
  list_audit: {"gives":"data","travels":"plain","suits":"members"},
  list_pseudonyms: {"gives":"data","travels":"plain","suits":"members"},
  describe_audit: {"gives":"data","travels":"plain","suits":"members"},
  configure_audit: {"gives":"data","travels":"plain","suits":"members"},
} as const;

/**
 * Allowing an action allows those before it. Denying one denies those after it.
 */
export type Action = "discover" | "read" | "download" | "manage";

/**
 * Adds the member's own text.
 */
export type AddBlock = { note: DeskId, text: string, is_heading: boolean, 
/**
 * Counts from 0. By default, the end.
 */
position: number | null, };

/**
 * Adds columns at the end.
 */
export type AddColumns = { review: DeskId, columns: Array<Heading>, };

/**
 * Adds a member, who can see nothing until allowed.
 */
export type AddMember = { name: string, 
/**
 * The window has them replace it at their first unlock.
 */
passphrase: Secret, };

/**
 * Saves a new memory, of at most 1,000 characters.
 */
export type AddMemory = { text: string, 
/**
 * Given together, these name the message that it came from. It keeps that message's sources.
 */
conversation: ConversationId | null, message: MessageId | null, };

/**
 * Adds a few documents about a made-up lease to the folder `Samples`, unless they are there.
 */
export type AddSamples = Record<symbol, never>;

/**
 * An answer, as it was stored.
 */
export type Answer = { conversation_id: ConversationId, 
/**
 * The same as a `grounding` of `grounded`.
 */
grounded: boolean, id: MessageId, role: Role, 
/**
 * Plain text from the user, Markdown from the model.
 */
text: string, created_at: Time, 
/**
 * The same as a `standing` of `withheld`.
 */
withheld: boolean, standing: Standing, 
/**
 * Like `ending`, this is `null` for a question, and for an answer that is withheld or erased.
 */
grounding: Grounding | null, ending: Ending | null, citations: Array<Citation>, 
/**
 * Where the text holds a marker, `[1]`, of one of its citations.
 */
markers: Array<Span>, 
/**
 * The sentences that no passage backs, in an answer that draws on passages.
 */
unverified: Array<Span>, 
/**
 * Those of them that a passage contradicts.
 */
corrections: Array<Correction>, 
/**
 * The documents to which its question was confined, less those that the member may no longer read.
 */
searched: Array<Searched>, 
/**
 * It says what has changed from the first of `searched` to the second; see `compare_documents`.
 */
is_comparison: boolean, 
/**
 * What the model thought before it answered, as Markdown. It reaches no prompt, title or search.
 */
reasoning: string, 
/**
 * The tools that the model called, in order.
 */
tools: Array<ToolUse>, 
/**
 * Passages, memories or turns did not fit the model's context; `explain_answer` says which.
 */
left_out: boolean, 
/**
 * This question asked to read all of this document.
 */
read_all: DocumentId | null, 
/**
 * This message and its edits or regenerations, oldest first; empty if there are none. See `switch_branch`.
 */
alternatives: Array<MessageId>, };

/**
 * What became of that in one of them.
 */
export type Applied = { workspace: Workspace, problem: Code | null, };

/**
 * Copies a setting of this workspace to the linked ones. For an administrator of each.
 */
export type ApplyToLinked = { setting: LinkedSetting, };

/**
 * A rectangle on a drawing, in fractions of its width and height, from its top left corner.
 */
export type Area = { x: number, y: number, width: number, height: number, };

/**
 * Stores a question and answers it, with `asked`, `summarising`, `reading`, `evidence` and `answer` progress.
 */
export type Ask = { question: string, 
/**
 * By default, a new conversation.
 */
conversation: ConversationId | null, 
/**
 * An earlier question, of which this is an edit. It starts a branch beside that one.
 */
replaces: MessageId | null, 
/**
 * Has the model read the whole of this document or attachment, piece by piece, instead of a few passages.
 */
read_all: DocumentId | null, 
/**
 * Its scope, in place of the one that `understand_question` gives. An empty list is all documents.
 */
documents: Array<DocumentId> | null, 
/**
 * The words that it is about. Their document is its scope.
 */
selection: Excerpt | null, };

/**
 * Reads up to 20 picked files into a conversation. It needs no right, and nobody else ever sees them.
 */
export type AttachFiles = { conversation: ConversationId, ticket: Ticket, password: Secret | null, encoding: string | null, };

/**
 * What became of a file that was to be attached.
 */
export type Attached = { name: string, 
/**
 * `null` if it failed, and then `code` and `message` say why.
 */
id: DocumentId | null, code: FileFault | null, message: string | null, 
/**
 * The key and parameters of `message`, which is English.
 */
message_words: Words | null, 
/**
 * Stands for this file, if a password or an encoding would let it be attached.
 */
retry: Ticket | null, };

/**
 * A file that belongs to one conversation. `read_document`, `save_original` and `read_all` take its id.
 */
export type Attachment = { id: DocumentId, name: string, pages: number | null, bytes: number, 
/**
 * Pages or attachments were left out of it; `list_revisions` says which.
 */
incomplete: boolean, };

/**
 * What waits for the member.
 */
export type Attention = { 
/**
 * Damage has cost something, and no repair has named it yet.
 */
has_losses: boolean, 
/**
 * The clock has moved on by more than a week since upkeep last ran, and what came due waits for `confirm_date`.
 */
doubts_date: boolean, 
/**
 * Those between the last unlock, by any member, and this session's.
 */
failed_unlocks: FailedUnlocks | null, 
/**
 * What an earlier Carrel stored for the member could not all be sealed, which the next unlock tries again.
 */
has_open_text: boolean, 
/**
 * As in `SessionInfo`.
 */
must_change_passphrase: boolean, holds_recovery_key: boolean, };

/**
 * How an operation went, in ids and numbers.
 */
export type AuditDetails = { 
/**
 * The pass under which a program or a guest acted for the member.
 */
pass: PassId | null, 
/**
 * What narrowed a search, such as `rights` and `mode:keyword`.
 */
filters: Array<string>, 
/**
 * The documents that were read or changed.
 */
sources: Array<DocumentId>, 
/**
 * The ids of the members, groups, folders and rules that were changed.
 */
subjects: Array<string>, 
/**
 * How many hits the index gave, and how many the second check kept.
 */
hits: number | null, kept: number | null, index_revision: number | null, 
/**
 * How many readable passages had no vector yet.
 */
index_lag: number | null, 
/**
 * An id or a cache entry that belongs to another scope was used, and refused.
 */
out_of_scope: boolean, 
/**
 * How many unlocks had failed before this one.
 */
failed_unlocks: number | null, stages: Array<Stage>, 
/**
 * Sizes and scores, recorded only while diagnostics are on.
 */
diagnostics: { [key in string]: number }, };

/**
 * One operation in the audit log.
 */
export type AuditEntry = { number: number, time: Time, 
/**
 * The id that the process log also gives this request.
 */
request: string, member_id: MemberId, 
/**
 * The member's name; `null` once they are removed.
 */
member: string | null, 
/**
 * A pseudonym, which is the same for one conversation and opens nothing.
 */
conversation: string | null, 
/**
 * The name of an operation, or `unlock_linked`, `report_failed_unlocks`, `import_job`, `watch_job`,
 * `embed_job`, `purge_job`, `title_job`, `summary_job`, `proposal_job`, `reread_job`, `rebuild_index`,
 * `backup_job`, `retention_job`, `move_in`, `lift_denial`, `read_diagnostics`,
 * or `tool_` and the name of a tool.
 */
operation: string, decision: Decision, 
/**
 * `ok`, the code of the error, or `unfinished` for a change that is under way or was killed.
 */
outcome: string, duration_ms: number, 
/**
 * For administrators alone.
 */
details: AuditDetails | null, };

/**
 * The state of the audit log.
 */
export type AuditStatus = { warnings: Array<Warning>, 
/**
 * `null` while diagnostics are off.
 */
diagnostics_until: Time | null, };

/**
 * Returns when a pass of this member's has ended.
 */
export type AwaitPass = { pass: PassId, };

/**
 * Writes the whole workspace to the picked file, encrypted, and verifies it. For administrators.
 */
export type BackUp = { ticket: Ticket, };

/**
 * A backup that was written and verified.
 */
export type Backup = { path: string, time: Time, 
/**
 * False if its file is gone or out of reach, or another has taken its name.
 */
is_there: boolean, };

/**
 * What opens a backup: a secret of the time at which it was made.
 */
export type BackupKey = { "kind": "passphrase", member: string | null, passphrase: Secret, } | { "kind": "recovery_key", recovery_key: Secret, };

/**
 * Backups that are made while an administrator has the workspace unlocked. One that was missed runs at unlock.
 */
export type BackupSchedule = { directory: string, every_days: number, 
/**
 * Older scheduled backups than the newest this many are removed, unless there is a hold.
 */
keep: number, next: Time, };

/**
 * The state of a workspace's backups.
 */
export type Backups = { schedule: BackupSchedule | null, 
/**
 * Why the last scheduled backup failed, until one works.
 */
failure: string | null, 
/**
 * The key and parameters of `failure`, which is English.
 */
failure_words: Words | null, 
/**
 * Newest first.
 */
known: Array<Backup>, };

/**
 * What a block of a note is.
 */
export type BlockKind = "heading" | "text" | "answer" | "quote" | "cell";

/**
 * Stops the downloads that are running; they fail with `cancelled`.
 */
export type CancelPull = Record<symbol, never>;

/**
 * The models that Carrel can download.
 */
export type Catalogue = { 
/**
 * Without the embedder, search goes by keyword alone.
 */
embedder_installed: boolean, 
/**
 * What is still to be downloaded of the embedder, the reranker and the entailment model.
 */
embedder_bytes: number, 
/**
 * What this computer has.
 */
memory_bytes: number, 
/**
 * Physical ones.
 */
cores: number, 
/**
 * That of its best GPU, or 0.
 */
gpu_memory_bytes: number, 
/**
 * In rising order of preference.
 */
models: Array<CatalogueModel>, };

/**
 * One model of the catalogue.
 */
export type CatalogueModel = { name: ModelName, download_bytes: number, installed_bytes: number, 
/**
 * The memory from which it is recommended.
 */
memory_bytes: number, installed: boolean, 
/**
 * This computer has the GPU, or the memory and cores, for it.
 */
fits: boolean, recommended: boolean, 
/**
 * Else it writes English alone.
 */
multilingual: boolean, 
/**
 * A newer model does its job better.
 */
superseded: boolean, 
/**
 * What to offer if its download is refused.
 */
smaller: ModelName | null, 
/**
 * As it was last measured on this computer.
 */
speed: ModelSpeed | null, };

/**
 * One document's answer to one question.
 */
export type Cell = { state: CellState, decision: CellDecision | null, 
/**
 * A few words that a model has taken from the first quote and Carrel has checked, or that the member has written.
 */
value: string, 
/**
 * Best first.
 */
citations: Array<Citation>, 
/**
 * The closest other passages. Their numbers go on from those of the citations.
 */
others: Array<Citation>, };

/**
 * What a person has done with a cell. No run overwrites it.
 */
export type CellDecision = "confirmed" | "corrected";

/**
 * How a cell stands.
 */
export type CellState = "found" | "unsure" | "not_found" | "changed" | "pending";

/**
 * Words that were removed, added or both, or a stretch that has moved.
 */
export type Change = { 
/**
 * Both texts are then the stretch as it is now. What changed inside it follows as changes of its own.
 */
moved: boolean, removed: string, added: string, old_page: number | null, old_place: string | null, page: number | null, place: string | null, };

/**
 * Changes the member's own passphrase and rotates the database key. This session stays open. Whoever had no
 * recovery key, or a passphrase that someone else chose, gets a new one.
 */
export type ChangePassphrase = { passphrase: Secret, new_passphrase: Secret, };

/**
 * How the workspace's chat model is asked.
 */
export type ChatSettings = { 
/**
 * Goes into every member's prompts. At most 4,000 characters.
 */
instructions: string, 
/**
 * Room for prompt and answer together, from 1,024 to 1,048,576 and never more than the model takes. `null`
 * leaves it to Carrel.
 */
context_tokens: number | null, 
/**
 * From 0 to 2. At 0 a built-in model is sampled as its publisher advises.
 */
temperature: number, };

/**
 * Looks among picked files for those that may be another client's: ones that are in another workspace which this
 * app has unlocked, or that hold its name. It finds none in a workspace with other members, who could learn of
 * the other from it. The ticket stays good.
 */
export type CheckFiles = { ticket: Ticket, };

/**
 * Reads the whole database and the index, and rebuilds what can be derived. If anything else is damaged, or is
 * lost and no repair has named it, it fails with `damaged`, and says what and where the last backup is.
 */
export type CheckWorkspace = Record<symbol, never>;

/**
 * The outcome of a check after which all is sound.
 */
export type Checked = { 
/**
 * Something was damaged, and has been rebuilt.
 */
rebuilt: boolean, };

/**
 * Mails and dated sentences, in order.
 */
export type Chronology = { title: string, sources: Sources, entries: Array<DatedEntry>, 
/**
 * The documents that could not be read in full.
 */
unread: Array<Described>, };

/**
 * The span of a passage that backs a sentence. Carrel computes it; the model does not.
 */
export type Citation = { number: number, document_id: DocumentId, name: string, page: number | null, 
/**
 * Such as `cl. 11.3 Assignment`.
 */
place: string | null, quote: string, standing: Standing, 
/**
 * It came with an imported or moved conversation. Its document is not here, so only the quote can be shown.
 */
imported: boolean, };

/**
 * The page around a citation.
 */
export type CitedPage = { document_id: DocumentId, name: string, page: number | null, 
/**
 * The clause, the heading, or the sheet and row, where the passage stands.
 */
place: string | null, 
/**
 * Plain text of the revision that was quoted. Of a removed source, or a revision that the member may not read, the
 * quote alone.
 */
text: string, 
/**
 * The passage that the model saw.
 */
passage: Span, 
/**
 * The part of it that backs the claim.
 */
quote: Span, 
/**
 * Such as `pdf`, whose page `draw_citation` gives, or `xlsx`; `null` for a removed source.
 */
format: string | null, };

/**
 * Removes a grant or lifts a denial, even on what this administrator may not discover.
 */
export type ClearRule = { rule: RuleId, };

/**
 * The stable part of an error.
 */
export type Code = "wrong_passphrase" | "locked" | "not_found" | "forbidden" | "held" | "invalid_input" | "damaged" | "newer_format" | "model_failed" | "download_refused" | "download_failed" | "consent_needed" | "withdrawn" | "cancelled" | "storage";

/**
 * The colour that frames a workspace's window.
 */
export type Colour = "teal" | "blue" | "violet" | "pink" | "red" | "amber" | "green" | "slate";

/**
 * Names a column of a review.
 */
export type ColumnId = string;

/**
 * Columns that go together.
 */
export type ColumnSet = { 
/**
 * `null` for one that comes with Carrel.
 */
id: ColumnSetId | null, name: string, columns: Array<Heading>, };

/**
 * Names a saved set of columns.
 */
export type ColumnSetId = string;

/**
 * Compares two texts, word by word.
 */
export type CompareDocuments = { old: Version, new: Version, };

/**
 * What has changed.
 */
export type Compared = { old: Described, new: Described, 
/**
 * In the order of the new text.
 */
changes: Array<Change>, 
/**
 * Both texts in one.
 */
paragraphs: Array<Array<Run>>, 
/**
 * The old and the new number of each clause that has another.
 */
renumbered: Array<[string, string]>, };

/**
 * How a cell is compared with a value: as numbers or dates if the value is one, else as text in either case.
 */
export type Comparison = "equals" | "not_equals" | "contains" | "less" | "at_most" | "greater" | "at_least";

/**
 * Changes what is given. For administrators.
 */
export type ConfigureAudit = { 
/**
 * Switches diagnostics on for up to 1,440 minutes, or off with 0.
 */
diagnostics_minutes: number | null, };

/**
 * Says that the clock is right. What waited for that in the Trash, and in the audit log, is erased a week later.
 */
export type ConfirmDate = Record<symbol, never>;

/**
 * Says that the member has saved the recovery key that the window showed them.
 */
export type ConfirmRecoveryKey = Record<symbol, never>;

/**
 * Agrees that this member's questions, history and passages go to the workspace's server at `url`.
 */
export type ConsentToServer = { url: string, };

/**
 * Pauses, resumes, cancels or dismisses an import.
 */
export type ControlImport = { import: ImportId, command: ImportCommand, };

/**
 * Starts or pauses a table's run, which a window's session does in the background.
 */
export type ControlReview = { review: DeskId, running: boolean, };

/**
 * The current branch of a conversation.
 */
export type Conversation = { id: ConversationId, title: string, messages: Array<Message>, 
/**
 * The branch has messages before these.
 */
earlier: boolean, 
/**
 * This session is writing an answer; see `follow_answer`. Otherwise a last message from the user
 * has no answer; see `retry_answer`.
 */
answering: boolean, pinned: boolean, archived: boolean, temporary: boolean, sources: Sources, attachments: Array<Attachment>, 
/**
 * Its older turns have a summary; see `read_summary`.
 */
summarised: boolean, 
/**
 * Memories that were proposed from its messages, and await the member's word.
 */
proposals: Array<Memory>, };

/**
 * A conversation in the history.
 */
export type ConversationEntry = { id: ConversationId, 
/**
 * Empty until something is asked in it.
 */
title: string, updated_at: Time, pinned: boolean, archived: boolean, };

/**
 * Names a conversation.
 */
export type ConversationId = string;

/**
 * The conversations of an export, newest first.
 */
export type ConversationPreview = { conversations: Array<OfferedConversation>, 
/**
 * How many more have no text.
 */
empty: number, };

/**
 * What kind of file a copy is.
 */
export type CopyKind = "backup" | "export" | "original" | "moved" | "stray" | "damaged";

/**
 * A sentence of an answer, and the number of the citation that says otherwise.
 */
export type Correction = { span: Span, citation: number, };

/**
 * Counts what was typed in each active document that the member may read. Words in a row are a phrase, a `*` ends a
 * prefix, and an amount or a date is found in any spelling. A document must have each of several phrases in quotation marks.
 */
export type CountOccurrences = { query: string, 
/**
 * With all below it.
 */
folder: FolderId | null, 
/**
 * Such as `pdf`. With none, all.
 */
formats: Array<string>, 
/**
 * The first and last day, as in `2027-01-31`, on which a mail was sent or another document's revision was added.
 */
from: string | null, until: string | null, };

/**
 * A document with matches.
 */
export type Counted = { document_id: DocumentId, name: string, folder: string, date: Time, count: number, };

/**
 * Makes a chronology of the active documents of `sources` that the member may read.
 */
export type CreateChronology = { title: string, sources: Sources, };

/**
 * Makes an empty conversation, so that it can get attachments or a choice of sources before its first question.
 */
export type CreateConversation = { 
/**
 * Its text stays in this session's memory and is never written. It takes no attachment, keeps no draft, and
 * goes when the session ends.
 */
temporary: boolean, };

/**
 * Makes the folders of a path such as `cases/2026`, and gives the last.
 */
export type CreateFolder = { parent: FolderId | null, path: string, };

/**
 * Makes an empty group, or gives the one that has this name.
 */
export type CreateGroup = { name: string, };

/**
 * Makes an empty note.
 */
export type CreateNote = { title: string, };

/**
 * Makes a table with a row for each active document of `sources` that the member may read. Its cells await a run.
 */
export type CreateReview = { title: string, sources: Sources, columns: Array<Heading>, };

/**
 * Makes a workspace and unlocks it. Its name and colour are not encrypted.
 */
export type CreateWorkspace = { name: string, 
/**
 * By default, the colour that is used least.
 */
colour: Colour | null, 
/**
 * The first member's name; `owner` by default.
 */
member: string | null, 
/**
 * At least 8 characters and not easily guessed, as is every new passphrase.
 */
passphrase: Secret, };

/**
 * A new workspace.
 */
export type Created = { id: WorkspaceId, handle: Handle, 
/**
 * Carrel keeps no copy, so this is the one time that it is shown.
 */
recovery_key: Secret, };

/**
 * What a move takes to the other workspace.
 */
export type Crossing = { name: string, 
/**
 * Of all branches.
 */
messages: number, 
/**
 * Answers that the member may not read now. They do not cross, and are erased with the rest.
 */
withheld: number, 
/**
 * The documents that its answers cite. They stay, but their names and the quotes cross.
 */
quoted: Array<string>, attachments: Array<string>, 
/**
 * Of a document. Its rules stay behind.
 */
revisions: number, };

/**
 * What damage has cost.
 */
export type Damage = { lost: Array<Lost>, 
/**
 * For administrators: the databases from before repairs. They hold what has been erased since.
 */
damaged_files: Array<string>, };

/**
 * A mail, or a sentence for one of its dates.
 */
export type DatedEntry = { 
/**
 * Names it within its document.
 */
key: string, 
/**
 * As in `2027-01-31`.
 */
date: string, 
/**
 * What a date such as 03/04/2026 may mean instead, where its document does not tell.
 */
or_date: string | null, is_mail: boolean, 
/**
 * The sentence, or the head of the mail.
 */
text: string, document_id: DocumentId, name: string, page: number | null, place: string | null, sheet: number, span: Span, 
/**
 * It is left out of exports.
 */
struck: boolean, };

/**
 * Says what a person makes of a cell.
 */
export type DecideCell = { review: DeskId, document: DocumentId, column: ColumnId, ruling: Ruling, };

/**
 * Whether an operation was let through.
 */
export type Decision = "allowed" | "denied";

/**
 * Erases a set of the member's.
 */
export type DeleteColumnSet = { set: ColumnSetId, };

/**
 * Erases a conversation for good, with its attachments.
 */
export type DeleteConversation = { conversation: ConversationId, };

/**
 * Erases a document's text and originals for good. For administrators.
 */
export type DeleteDocument = { document: DocumentId, 
/**
 * Also erases every member's answers that came from it. This works on a deleted document too.
 */
erase_derived: boolean, };

/**
 * Removes an empty folder. For administrators.
 */
export type DeleteFolder = { folder: FolderId, };

/**
 * Removes a group with its grants and denials.
 */
export type DeleteGroup = { group: GroupId, };

/**
 * Erases a memory, or dismisses a proposal. Answers that were given it reach no later prompt.
 */
export type DeleteMemory = { memory: MemoryId, };

/**
 * Destroys the workspace's keys, its files and its keychain entry, and ends its sessions. For administrators.
 * The workspace cannot keep this receipt, so it is also written to the picked file, if there is one.
 */
export type DeleteWorkspace = { passphrase: Secret, receipt: Ticket | null, };

/**
 * Asks what has happened unasked that the member must know of.
 */
export type DescribeAttention = Record<symbol, never>;

/**
 * Asks for the warnings and the audit settings. For administrators.
 */
export type DescribeAudit = Record<symbol, never>;

/**
 * Asks for the schedule and the backups. For administrators.
 */
export type DescribeBackups = Record<symbol, never>;

/**
 * Asks what damage has cost, without checking anything.
 */
export type DescribeDamage = Record<symbol, never>;

/**
 * Asks what runs the built-in model; `null` until this session has loaded one.
 */
export type DescribeDevice = Record<symbol, never>;

/**
 * Asks whether the window is a guest's.
 */
export type DescribeGuestMode = Record<symbol, never>;

/**
 * Asks which chat model the workspace uses.
 */
export type DescribeModel = Record<symbol, never>;

/**
 * Describes a table of records or, for an administrator, a document that could become one.
 */
export type DescribeRecords = { document: DocumentId, };

/**
 * Asks for the policy, the hold and the warnings.
 */
export type DescribeRetention = Record<symbol, never>;

/**
 * Asks who and where the session is.
 */
export type DescribeSession = Record<symbol, never>;

/**
 * What is known of a revision's text.
 */
export type Described = { document_id: DocumentId, name: string, revision: number, is_current: boolean, 
/**
 * Such as `pdf`, whose pages `draw_page` gives.
 */
format: string, unread_pages: Array<number>, 
/**
 * Something in it was left out when it was read.
 */
incomplete: boolean, };

/**
 * Names a review, a note or a chronology.
 */
export type DeskId = string;

/**
 * A review, a note or a chronology. It goes to the Trash, and is erased, as the `conversation` of its id.
 */
export type DeskItem = { id: DeskId, kind: DeskKind, title: string, updated_at: Time, 
/**
 * Of a review: it is being filled.
 */
running: boolean, };

/**
 * What an item of the desk is.
 */
export type DeskKind = "review" | "note" | "chronology";

/**
 * The processor or GPU that runs the built-in model.
 */
export type Device = { name: string, gpu: boolean, 
/**
 * Why no GPU is used, in a build that supports one, or why it has only a part of the model.
 */
fallback: string | null, 
/**
 * The key and parameters of `fallback`, which is English.
 */
fallback_words: Words | null, };

/**
 * Removes the `damaged_files`. For administrators.
 */
export type DiscardDamagedFiles = Record<symbol, never>;

/**
 * Removes a workspace that is too damaged to unlock. It needs the passphrase, unless the key file is damaged.
 */
export type DiscardWorkspace = { workspace: WorkspaceId, member: string | null, passphrase: Secret | null, };

/**
 * A document that the member may discover.
 */
export type Document = { id: DocumentId, 
/**
 * The file's name.
 */
name: string, 
/**
 * The folder's path, such as `cases/2026`; empty at the top.
 */
folder: string, folder_id: FolderId, 
/**
 * Counts from 1.
 */
revision: number, state: DocumentState, 
/**
 * Why it awaits review, if that is for what it holds. For administrators.
 */
doubt: Doubt | null, 
/**
 * The name of the document that it is like, with its folder, if they may know it.
 */
like: string | null, 
/**
 * It inherits no grant from its folders.
 */
confidential: boolean, 
/**
 * The most that the member may do with it.
 */
right: Action, 
/**
 * Like `bytes`, this is `null` without the right to read all of it.
 */
pages: number | null, bytes: number | null, 
/**
 * Pages or attachments were left out of it; its revision says which.
 */
incomplete: boolean, 
/**
 * It is a table of records; see `describe_records`.
 */
records: boolean, 
/**
 * It follows a file in a watched folder.
 */
watched: boolean, 
/**
 * It is found by keyword, but not yet by meaning.
 */
indexing: boolean, 
/**
 * An earlier reader has stored it, and it is to be read again.
 */
outdated: boolean, 
/**
 * Damage has cost its original or its text. A repair with a backup, or adding its file again, mends it.
 */
damaged: boolean, 
/**
 * Who sent a message, and when. Both need the right to read it.
 */
sender: string | null, sent_at: Time | null, updated_at: Time, };

/**
 * Names a document, through all its revisions.
 */
export type DocumentId = string;

/**
 * Where a document stands. Only active documents are searched.
 */
export type DocumentState = "active" | "archived" | "awaiting_review" | "deleted";

/**
 * A document's text.
 */
export type DocumentText = { pages: Array<PageText>, };

/**
 * Derived text that would be erased.
 */
export type Doomed = { 
/**
 * The member's own.
 */
conversations: Array<DoomedAnswers>, 
/**
 * The member's own. One that they may not read is empty.
 */
memories: Array<string>, 
/**
 * How many answers, summaries and memories of other members.
 */
others: number, };

/**
 * The answers and summaries that one conversation would lose.
 */
export type DoomedAnswers = { title: string, count: number, };

/**
 * Why a document awaits review.
 */
export type Doubt = "restricted" | "erased" | "export";

/**
 * Files that may belong elsewhere. It does not say where.
 */
export type Doubts = { 
/**
 * Of the first 20.
 */
names: Array<string>, count: number, };

/**
 * What a download is doing.
 */
export type DownloadStage = "replacing" | "downloading" | "verifying" | "converting";

/**
 * Draws the cited page of a PDF, in the revision that was quoted.
 */
export type DrawCitation = { conversation: ConversationId, message: MessageId, number: number, 
/**
 * In pixels, from 200 to 2,400.
 */
width: number, };

/**
 * Draws a page of a PDF.
 */
export type DrawPage = { version: Version, page: number, 
/**
 * In pixels, from 200 to 2,400.
 */
width: number, };

/**
 * A page as it is drawn.
 */
export type Drawing = { 
/**
 * A PNG image, in Base64.
 */
png: string, width: number, height: number, 
/**
 * Where the passage stands, line by line. Empty if it could not be placed.
 */
passage: Array<Area>, quote: Array<Area>, };

/**
 * Whether a rule gives or takes. A denial beats any grant.
 */
export type Effect = "allow" | "deny";

/**
 * How an answer came to its end.
 */
export type Ending = "complete" | "stopped" | "length" | "passages";

/**
 * Hands the window to a guest, who can read and ask within `targets`, in temporary chats. Every other session
 * ends as with `lock_all`, this one's handle is void, and the guest's takes its place among the app's sessions.
 * Until `leave_guest_mode`, no other workspace is listed, and none can be made or unlocked.
 */
export type EnterGuestMode = { targets: Array<Target>, until: Time, };

/**
 * Erases items for good, in the Trash or not. A document takes an administrator. Under a hold, this and every other erasure fails with `held`.
 */
export type EraseItems = { items: Array<Item>, 
/**
 * Also erases every member's answers, summaries and memories that had a passage of the documents in their prompt,
 * or descend from those and repeat something of them. This works on a document that is erased already too.
 */
erase_derived: boolean, 
/**
 * With that, also erases the descendants that repeat nothing.
 */
erase_descendants: boolean, };

/**
 * One line of a receipt.
 */
export type Erased = { 
/**
 * `null` for the workspace itself.
 */
item: Item | null, 
/**
 * Empty in a receipt that the workspace keeps, as a title would outlive its erasure there.
 */
name: string, 
/**
 * What it was, if it was no conversation.
 */
desk: DeskKind | null, };

/**
 * What `erase_derived` would take, and what `erase_descendants` would take besides.
 */
export type ErasurePreview = { derived: Doomed, descendants: Doomed, };

/**
 * Tells a window to look again. It carries no content.
 */
export type Event = { "kind": "locked", workspace: WorkspaceId, } | { "kind": "changed", workspace: WorkspaceId, } | { "kind": "answered", workspace: WorkspaceId, } | { "kind": "passes", workspace: WorkspaceId, } | { "kind": "waiting", workspace: WorkspaceId, wait: Wait, } | { "kind": "copying", workspace: WorkspaceId, percent: number, };

/**
 * Words that were selected in the current revision of a document.
 */
export type Excerpt = { document: DocumentId, 
/**
 * One for each sheet, in order.
 */
stretches: Array<Stretch>, };

/**
 * Asks who can do what with a folder or document, and why.
 */
export type ExplainAccess = { target: Target, };

/**
 * Asks what the model saw when it wrote an answer.
 */
export type ExplainAnswer = { conversation: ConversationId, message: MessageId, };

/**
 * An answer's prompt, as the member may see it today.
 */
export type Explanation = { 
/**
 * The model's name; `null` if there was none.
 */
model: string | null, 
/**
 * Prompt and answer together had this much room. Like all sizes here, it is an estimate for a server.
 */
context_tokens: number, prompt_tokens: number, 
/**
 * In the order of the prompt.
 */
items: Array<PromptItem>, };

/**
 * Writes a zip file, unencrypted, with `export` progress.
 */
export type ExportArchive = { 
/**
 * By default, the whole workspace as the member may read it: their conversations with every branch, their
 * desk and memories, and each revision that they may read, as its original if they may download it and else as its text.
 */
conversations: Array<ConversationId> | null, format: ExportFormat, ticket: Ticket, };

/**
 * Writes their comparison to the picked file, as a Word document with tracked changes.
 */
export type ExportComparison = { old: Version, new: Version, ticket: Ticket, };

/**
 * Writes what the member may now read of a conversation to the picked file, unencrypted.
 */
export type ExportConversation = { conversation: ConversationId, format: ExportFormat, ticket: Ticket, };

/**
 * Writes what the member may now read of an item to the picked file, unencrypted.
 */
export type ExportDeskItem = { item: DeskId, format: TableFormat, ticket: Ticket, };

/**
 * The form of an exported conversation. JSON holds every branch, and the others the current one.
 */
export type ExportFormat = "markdown" | "html" | "docx" | "json";

/**
 * What an archive holds.
 */
export type Exported = { conversations: number, 
/**
 * Reviews, notes and chronologies.
 */
desk: number, originals: number, texts: number, 
/**
 * What damage has kept out of it.
 */
left_out: Array<Lost>, };

/**
 * Attempts with a wrong passphrase or recovery key.
 */
export type FailedUnlocks = { count: number, last: Time, };

/**
 * Why a file was not read.
 */
export type FileFault = "needs_password" | "no_text" | "unsupported" | "encoding" | "too_large" | "unreadable" | "not_downloaded" | "forbidden" | "no_room";

/**
 * What became of one file, and why.
 */
export type FileOutcome = { 
/**
 * Names it within its import.
 */
number: number, path: string, status: FileStatus, id: DocumentId | null, code: FileFault | null, 
/**
 * Why it failed or, with `unchanged`, why it was left out.
 */
message: string | null, 
/**
 * The key and parameters of `message`, which is English.
 */
message_words: Words | null, unread_pages: Array<number>, 
/**
 * What was left out of a file that was added, and why.
 */
warnings: Array<string>, 
/**
 * The key and parameters of each of `warnings`, which are English.
 */
warning_words: Array<Words>, 
/**
 * Other members do not get it until an administrator approves it.
 */
awaits_review: boolean, };

/**
 * What became of a file.
 */
export type FileStatus = "waiting" | "added" | "updated" | "unchanged" | "failed" | "cancelled";

/**
 * Looks on this computer for Ollama, LM Studio and llama-server, at their usual ports. For administrators.
 */
export type FindServers = Record<symbol, never>;

/**
 * Reads an import's files now, with `import` progress, and returns when none is waiting or it is paused.
 */
export type FinishImport = { import: ImportId, };

/**
 * Runs the waiting jobs, imports too, to their end, with `indexing` progress. The window runs them in the background.
 */
export type FinishJobs = Record<symbol, never>;

/**
 * Runs the jobs that a conversation's questions have caused: its title, its summary and proposed memories. A
 * window's session runs them in the background.
 */
export type FinishTurn = { conversation: ConversationId, };

/**
 * A folder that the member may discover.
 */
export type Folder = { id: FolderId, parent: FolderId | null, 
/**
 * Empty for the top folder, as is its path.
 */
name: string, path: string, 
/**
 * The most that the member may do with it. Adding needs `manage`.
 */
right: Action, 
/**
 * New documents in it, or below it, await an administrator's review.
 */
holds_for_review: boolean, };

/**
 * Names a folder.
 */
export type FolderId = string;

/**
 * Gives `answer` progress for the answer that this session is writing, and returns when it has ended.
 */
export type FollowAnswer = { conversation: ConversationId, };

/**
 * Takes it out again.
 */
export type ForgetKey = Record<symbol, never>;

/**
 * A model server that is running on this computer.
 */
export type FoundServer = { 
/**
 * Such as `Ollama`.
 */
software: string, url: string, models: Array<string>, };

/**
 * Reads the workspace's chat settings.
 */
export type GetChatSettings = Record<symbol, never>;

/**
 * Reads the app's settings.
 */
export type GetPreferences = Record<symbol, never>;

/**
 * How an answer relates to the documents.
 */
export type Grounding = "grounded" | "unbacked" | "unsure" | "not_found" | "unrelated" | "general";

/**
 * Members who are given rights together.
 */
export type Group = { id: GroupId, name: string, members: Array<MemberId>, };

/**
 * Names a group of members.
 */
export type GroupId = string;

/**
 * A guest's visit.
 */
export type GuestMode = { workspace: Workspace, until: Time, 
/**
 * The time is up, or the workspace has locked. There is no session then.
 */
ended: boolean, };

/**
 * Stands for one unlock by one member. It lives only in memory, and prints as nothing.
 */
export type Handle = string;

/**
 * A question, and the few words that head its column.
 */
export type Heading = { label: string, question: string, };

/**
 * A message that a search found. To jump there, use `switch_branch` and then `through`.
 */
export type HistoryResult = { conversation_id: ConversationId, title: string, message_id: MessageId, role: Role, created_at: Time, 
/**
 * The part of the message that matches best.
 */
text: string, };

/**
 * What a search of history found, best first.
 */
export type HistoryResults = { results: Array<HistoryResult>, };

/**
 * An import's progress.
 */
export type Import = { id: ImportId, state: ImportState, 
/**
 * The name of the first file or directory that was picked.
 */
name: string, 
/**
 * A watched folder started it. If it goes well, it dismisses itself.
 */
watched: boolean, created_at: Time, files: number, waiting: number, failed: number, cancelled: number, 
/**
 * Files that were added, but with pages or attachments left out.
 */
incomplete: number, 
/**
 * Files that were left out on purpose, each with its `message`.
 */
left_out: number, 
/**
 * Passages that are still without a vector.
 */
passages_left: number, 
/**
 * An estimate of the work that is done, from 0 to 1.
 */
fraction: number, 
/**
 * `null` until there is enough to go by, and when it is not running.
 */
seconds_left: number | null, };

/**
 * What to do with an import.
 */
export type ImportCommand = "pause" | "resume" | "cancel" | "dismiss";

/**
 * Makes an export's conversations the member's, with their branches and dates, and with `conversations` progress.
 */
export type ImportConversations = { ticket: Ticket, 
/**
 * Keys from the preview; by default, all.
 */
only: Array<string> | null, };

/**
 * Names an import.
 */
export type ImportId = string;

/**
 * Where an import stands.
 */
export type ImportState = "reading" | "indexing" | "paused" | "done";

/**
 * The outcome of an import.
 */
export type Imported = { imported: number, 
/**
 * Of those, the ones that were here and have got new turns.
 */
grown: number, 
/**
 * Those that are empty, here already, or were erased or moved away.
 */
skipped: number, };

/**
 * Installs the catalogue's models that are in a picked directory, without a connection: a copy of another
 * computer's folder of models, or their publishers' files. It gives `download` progress.
 */
export type InstallModelFiles = { ticket: Ticket, };

/**
 * Lets a program use folders or documents through `carrel mcp`, until a time, whenever the member has unlocked. A pass
 * never reaches more than the member may at that moment, nor their conversations or memories.
 */
export type IssuePass = { 
/**
 * What it is for, such as the program's name.
 */
name: string, 
/**
 * A folder takes in what inherits its grants: no confidential document, and no table with owners.
 */
targets: Array<Target>, 
/**
 * `discover`, `read` or `download`.
 */
action: Action, 
/**
 * At most 30 days away.
 */
until: Time, };

/**
 * A new pass.
 */
export type IssuedPass = { id: PassId, 
/**
 * Only its hash is kept, so this is the one time that it is shown.
 */
token: Secret, 
/**
 * JSON for an MCP client's settings. It holds the token.
 */
configuration: Secret, };

/**
 * Something that can go to the Trash, be erased, or move. An item of the desk goes as a `conversation`, and does not move.
 */
export type Item = { "kind": "conversation", "id": ConversationId } | { "kind": "document", "id": DocumentId };

/**
 * Takes items out of the Trash. For these, and for any that are not in it, retention starts to count anew.
 */
export type KeepItems = { items: Array<Item>, };

/**
 * A file outside the workspace.
 */
export type KnownCopy = { kind: CopyKind, 
/**
 * `null` for another member's file, and in a receipt that the workspace keeps.
 */
path: string | null, time: Time, };

/**
 * An entry of the outline, and where it begins.
 */
export type Landmark = { kind: OutlineKind, number: string, heading: string, level: number, sheet: number, start: number, };

/**
 * A language of the window.
 */
export type Language = "en" | "pt" | "de" | "zh";

/**
 * Ends guest mode with the passphrase of the member who began it, and starts a session of theirs.
 */
export type LeaveGuestMode = { passphrase: Secret, };

/**
 * An item that is on its way out.
 */
export type Leaving = { item: Item, 
/**
 * A title, or a file's name.
 */
name: string, 
/**
 * What it is, if it is no conversation.
 */
desk: DeskKind | null, 
/**
 * When it is erased, or for `Retention`, when it goes to the Trash. A hold puts off both.
 */
due: Time, 
/**
 * It is not erased by itself, as a member who is no administrator has put it into the Trash.
 */
awaits_administrator: boolean, };

/**
 * Has each of these workspaces, and those that are linked with them, open with this one and the other way round.
 */
export type LinkWorkspaces = { 
/**
 * This workspace's.
 */
passphrase: Secret, others: Array<Unlock>, };

/**
 * A setting that linked workspaces can be given together.
 */
export type LinkedSetting = "backups" | "model";

/**
 * Lists audit entries, newest first: everyone's for an administrator, else the member's own.
 */
export type ListAudit = { member: MemberId | null, operation: string | null, decision: Decision | null, since: Time | null, 
/**
 * Only entries whose `number` is lower, for the next page.
 */
before: number | null, 
/**
 * By default, all.
 */
limit: number | null, };

/**
 * Lists the sets of columns that come with Carrel, and then the member's own.
 */
export type ListColumnSets = { 
/**
 * Such as `de`. By default, and for one that Carrel lacks, English.
 */
language: string | null, };

/**
 * Lists the member's own conversations, newest first. Temporary ones are left out, as are empty ones.
 */
export type ListConversations = { 
/**
 * Only the archived ones, or only the others. By default, both.
 */
archived: boolean | null, 
/**
 * Only this many of the newest, and the pinned ones.
 */
limit: number | null, };

/**
 * Lists the member's own reviews, notes and chronologies, newest first.
 */
export type ListDesk = Record<symbol, never>;

/**
 * Lists the documents that the member may discover, by folder and name.
 */
export type ListDocuments = { 
/**
 * Lists the deleted ones instead, which can still be denied or erased. For those who manage them.
 */
deleted: boolean, };

/**
 * Lists the folders that the member may discover, by path. The first is the top folder.
 */
export type ListFolders = Record<symbol, never>;

/**
 * Lists an import's files, in the order in which they are read.
 */
export type ListImportFiles = { import: ImportId, 
/**
 * Only those that failed or have warnings.
 */
problems_only: boolean, };

/**
 * Lists the member's own imports that have not been dismissed, newest first. A window may ask every second:
 * it leaves no audit entry.
 */
export type ListImports = Record<symbol, never>;

/**
 * Lists the other workspaces that the window opens when this member unlocks this one.
 */
export type ListLinked = Record<symbol, never>;

/**
 * Lists the matches in one document, in order. It gives the first 10,000.
 */
export type ListMatches = { query: string, version: Version, };

/**
 * Lists the member's saved memories, newest first.
 */
export type ListMemories = Record<symbol, never>;

/**
 * Lists the catalogue.
 */
export type ListModels = Record<symbol, never>;

/**
 * Lists the passes in force, newest first: everyone's for an administrator, else the member's own.
 */
export type ListPasses = Record<symbol, never>;

/**
 * Lists the members and groups.
 */
export type ListPeople = Record<symbol, never>;

/**
 * Lists what the log calls the member's own conversations and items of the desk.
 */
export type ListPseudonyms = Record<symbol, never>;

/**
 * Lists the receipts of the member's erasures, those by the Trash too, newest first.
 */
export type ListReceipts = Record<symbol, never>;

/**
 * Lists a table's rows without their cells, and says how its run is going.
 */
export type ListReviewRows = { review: DeskId, order: RowOrder | null, filter: RowFilter | null, };

/**
 * Lists a document's revisions, newest first. The earlier ones take `manage`, here and wherever one is named.
 */
export type ListRevisions = { document: DocumentId, };

/**
 * Lists the rules of the workspace.
 */
export type ListRules = { 
/**
 * Only those on the folder with this path. It works for a folder that this administrator may not
 * discover, so that they can lift that denial by name.
 */
folder: string | null, };

/**
 * Lists the languages in which scans can be read, by Tesseract's names for them.
 */
export type ListScanLanguages = Record<symbol, never>;

/**
 * Lists the member's own conversations in the Trash, and the documents there that they manage, newest first.
 */
export type ListTrash = Record<symbol, never>;

/**
 * Lists the watched folders. For administrators.
 */
export type ListWatches = Record<symbol, never>;

/**
 * Lists this OS user's workspaces, by name.
 */
export type ListWorkspaces = Record<symbol, never>;

/**
 * Ends the session: its work stops, its passes pause, and its keys, index and model worker go. In the window it
 * also ends those of linked workspaces.
 */
export type Lock = Record<symbol, never>;

/**
 * Ends every session. Each remembered workspace then needs its passphrase once, after a restart too.
 */
export type LockAll = Record<symbol, never>;

/**
 * Something that cannot be read.
 */
export type Lost = { 
/**
 * `null` for what is no document or conversation, or none that the member may know of.
 */
item: Item | null, what: string, 
/**
 * The key and parameters of `what`, which is English.
 */
what_words: Words, };

/**
 * What has become of some words.
 */
export type Mark = "same" | "removed" | "added" | "moved_away" | "moved_here" | "removed_in_move";

/**
 * One occurrence, with the words around it.
 */
export type Match = { sheet: number, span: Span, page: number | null, place: string | null, before: string, text: string, after: string, };

/**
 * Times an installed model, which takes up to a minute.
 */
export type MeasureModel = { name: ModelName, };

/**
 * Someone who can unlock the workspace.
 */
export type Member = { id: MemberId, name: string, is_admin: boolean, suspended: boolean, holds_recovery_key: boolean, };

/**
 * What one member can do.
 */
export type MemberAccess = { member: MemberId, name: string, 
/**
 * `null` for no access.
 */
right: Action | null, reasons: Array<Reason>, };

/**
 * Names a member.
 */
export type MemberId = string;

/**
 * A fact that goes into the member's prompts.
 */
export type Memory = { id: MemoryId, 
/**
 * Empty if it is withheld or erased.
 */
text: string, updated_at: Time, 
/**
 * One that was saved from an answer follows that answer's sources, and is used only while it is `current`.
 */
standing: Standing, 
/**
 * `null` if the member typed it, or its conversation is gone.
 */
origin: MemoryOrigin | null, 
/**
 * Of a proposal: the saved memory that it seems to correct.
 */
corrects: Similar | null, };

/**
 * Names a memory.
 */
export type MemoryId = string;

/**
 * The message that a memory came from.
 */
export type MemoryOrigin = { conversation: ConversationId, title: string, message: MessageId, role: Role, };

/**
 * A question or an answer.
 */
export type Message = { id: MessageId, role: Role, 
/**
 * Plain text from the user, Markdown from the model.
 */
text: string, created_at: Time, 
/**
 * The same as a `standing` of `withheld`.
 */
withheld: boolean, standing: Standing, 
/**
 * Like `ending`, this is `null` for a question, and for an answer that is withheld or erased.
 */
grounding: Grounding | null, ending: Ending | null, citations: Array<Citation>, 
/**
 * Where the text holds a marker, `[1]`, of one of its citations.
 */
markers: Array<Span>, 
/**
 * The sentences that no passage backs, in an answer that draws on passages.
 */
unverified: Array<Span>, 
/**
 * Those of them that a passage contradicts.
 */
corrections: Array<Correction>, 
/**
 * The documents to which its question was confined, less those that the member may no longer read.
 */
searched: Array<Searched>, 
/**
 * It says what has changed from the first of `searched` to the second; see `compare_documents`.
 */
is_comparison: boolean, 
/**
 * What the model thought before it answered, as Markdown. It reaches no prompt, title or search.
 */
reasoning: string, 
/**
 * The tools that the model called, in order.
 */
tools: Array<ToolUse>, 
/**
 * Passages, memories or turns did not fit the model's context; `explain_answer` says which.
 */
left_out: boolean, 
/**
 * This question asked to read all of this document.
 */
read_all: DocumentId | null, 
/**
 * This message and its edits or regenerations, oldest first; empty if there are none. See `switch_branch`.
 */
alternatives: Array<MessageId>, };

/**
 * Names a message.
 */
export type MessageId = string;

/**
 * A chat model to use.
 */
export type ModelChoice = { "kind": "automatic" } | { "kind": "none" } | { "kind": "catalogue", name: ModelName, } | { "kind": "file", ticket: Ticket, } | { "kind": "server", url: string, model: string, key: Secret | null, consent: boolean, };

/**
 * The chat model in use.
 */
export type ModelInUse = { "kind": "none", automatic: boolean, } | { "kind": "catalogue", name: ModelName, installed: boolean, automatic: boolean, } | { "kind": "file", name: string, } | { "kind": "server", url: string, model: string, local: boolean, consented: boolean, };

/**
 * A chat model of the catalogue.
 */
export type ModelName = "starter" | "small" | "qwen3.5-0.8b" | "gemma-4-e2b" | "standard" | "gemma-4-e4b" | "gemma-4-12b" | "gemma-4-26b";

/**
 * How fast a model answers.
 */
export type ModelSpeed = { 
/**
 * For a usual question, with the model loaded.
 */
first_word_seconds: number, words_per_second: number, };

/**
 * Copies an item to another unlocked workspace, and then erases it here. A document takes an administrator here.
 */
export type MoveItem = { item: Item, to: Handle, folder: FolderId | null, 
/**
 * Also erases what came from a document here.
 */
erase_derived: boolean, };

/**
 * The outcome of a move.
 */
export type Moved = { 
/**
 * What it is called in the other workspace.
 */
item: Item, receipt: Receipt, };

/**
 * A document that a question names.
 */
export type NamedDocument = { id: DocumentId, name: string, };

/**
 * The outcome of a change that may have made a recovery key.
 */
export type NewRecoveryKey = { 
/**
 * The member's new key. It is shown this once.
 */
recovery_key: Secret | null, };

/**
 * A member's own text, and what they have pinned.
 */
export type Note = { title: string, blocks: Array<NoteBlock>, };

/**
 * Says that the user is at the window, which starts the idle time anew.
 */
export type NoteActivity = Record<symbol, never>;

/**
 * A part of a note. A pinned one stands and falls with its sources, as an answer does.
 */
export type NoteBlock = { kind: BlockKind, 
/**
 * Of an answer or a cell.
 */
question: string, 
/**
 * Of a cell.
 */
decision: CellDecision | null, id: MessageId, role: Role, 
/**
 * Plain text from the user, Markdown from the model.
 */
text: string, created_at: Time, 
/**
 * The same as a `standing` of `withheld`.
 */
withheld: boolean, standing: Standing, 
/**
 * Like `ending`, this is `null` for a question, and for an answer that is withheld or erased.
 */
grounding: Grounding | null, ending: Ending | null, citations: Array<Citation>, 
/**
 * Where the text holds a marker, `[1]`, of one of its citations.
 */
markers: Array<Span>, 
/**
 * The sentences that no passage backs, in an answer that draws on passages.
 */
unverified: Array<Span>, 
/**
 * Those of them that a passage contradicts.
 */
corrections: Array<Correction>, 
/**
 * The documents to which its question was confined, less those that the member may no longer read.
 */
searched: Array<Searched>, 
/**
 * It says what has changed from the first of `searched` to the second; see `compare_documents`.
 */
is_comparison: boolean, 
/**
 * What the model thought before it answered, as Markdown. It reaches no prompt, title or search.
 */
reasoning: string, 
/**
 * The tools that the model called, in order.
 */
tools: Array<ToolUse>, 
/**
 * Passages, memories or turns did not fit the model's context; `explain_answer` says which.
 */
left_out: boolean, 
/**
 * This question asked to read all of this document.
 */
read_all: DocumentId | null, 
/**
 * This message and its edits or regenerations, oldest first; empty if there are none. See `switch_branch`.
 */
alternatives: Array<MessageId>, };

/**
 * Says that the member has been shown `expiring`. The 7 days of each warning count from the first time.
 */
export type NoteWarningsSeen = Record<symbol, never>;

/**
 * Where a query stands.
 */
export type Occurrences = { 
/**
 * By folder and name.
 */
documents: Array<Counted>, 
/**
 * How many were searched.
 */
searched: number, 
/**
 * Those among them that could not be searched in full.
 */
unread: Array<Described>, 
/**
 * Of all that the member may search.
 */
formats: Array<string>, };

/**
 * A conversation in an export.
 */
export type OfferedConversation = { key: string, 
/**
 * Such as `ChatGPT`.
 */
source: string, title: string, updated_at: Time | null, messages: number, 
/**
 * The member has all of it in this workspace already, or has it in the Trash.
 */
present: boolean, 
/**
 * They have it here, and the export has more of it.
 */
grown: boolean, 
/**
 * They have erased it here, or moved it away. It comes back only if it is chosen by its key.
 */
departed: boolean, 
/**
 * It may be another client's, as `check_files` says of a file.
 */
doubtful: boolean, };

/**
 * Why something was not in a prompt.
 */
export type Omission = "no_room" | "unusable";

/**
 * Reads the page around a citation.
 */
export type OpenCitation = { conversation: ConversationId, message: MessageId, number: number, };

/**
 * Reads all that a reader shows of a document, but for its drawn pages.
 */
export type OpenDocument = { version: Version, };

/**
 * A document's text and outline.
 */
export type OpenedDocument = { 
/**
 * Its pages, slides or worksheets, or else one with all its text. A `sheet` is a place in this list.
 */
sheets: Array<PageText>, outline: Array<Landmark>, 
/**
 * Wherever the clause or heading changes, in order.
 */
places: Array<PlaceStart>, document_id: DocumentId, name: string, revision: number, is_current: boolean, 
/**
 * Such as `pdf`, whose pages `draw_page` gives.
 */
format: string, unread_pages: Array<number>, 
/**
 * Something in it was left out when it was read.
 */
incomplete: boolean, };

/**
 * A clause, a section or a defined term.
 */
export type OutlineEntry = { kind: OutlineKind, 
/**
 * As a clause is cited, such as `11.3`, `10.2(b)` or `Article IV`. Otherwise empty.
 */
number: string, 
/**
 * The heading, or the term. A clause may have none.
 */
heading: string, 
/**
 * How many entries it stands under.
 */
level: number, page: number | null, 
/**
 * The passage in which it begins.
 */
text: string, };

/**
 * What an entry of an outline is.
 */
export type OutlineKind = "clause" | "section" | "term";

/**
 * The plain text of a page.
 */
export type PageText = { 
/**
 * Counts from 1; `null` in a format without pages.
 */
page: number | null, text: string, };

/**
 * The value of a placeholder. Text is shown as it is, and all else in the reader's language.
 */
export type Parameter = string | number | Array<Parameter> | Words;

/**
 * A pass in force.
 */
export type Pass = { id: PassId, name: string, issuer: string, 
/**
 * The paths of its folders and the names of its documents, as far as the member may discover them.
 */
targets: Array<string>, action: Action, until: Time, uses: number, used_at: Time | null, 
/**
 * It works again when its issuer unlocks the workspace.
 */
paused: boolean, };

/**
 * Names a pass. It is no secret, and opens nothing.
 */
export type PassId = string;

/**
 * The members and groups, each by name.
 */
export type People = { members: Array<Member>, groups: Array<Group>, };

/**
 * Adds a copy of something to the end of a note, with its sources and marks.
 */
export type PinToNote = { note: DeskId, what: Pinnable, };

/**
 * What can be pinned.
 */
export type Pinnable = { "kind": "answer", conversation: ConversationId, message: MessageId, } | { "kind": "citation", conversation: ConversationId, message: MessageId, number: number, } | { "kind": "quote", excerpt: Excerpt, } | { "kind": "cell", review: DeskId, document: DocumentId, column: ColumnId, };

/**
 * Where a place such as `cl. 11.3 Assignment` begins.
 */
export type PlaceStart = { sheet: number, start: number, place: string | null, };

/**
 * Finds where the words of a PDF's text stand on a page.
 */
export type PlaceWords = { version: Version, page: number, };

/**
 * A word on a drawn page. A sentence that runs over a page break is on the sheet where it begins.
 */
export type PlacedWord = { sheet: number, span: Span, area: Area, };

/**
 * Settings of the whole app. They are not encrypted.
 */
export type Preferences = { 
/**
 * Switching to another workspace locks the one that is left.
 */
lock_on_switch: boolean, theme: Theme, 
/**
 * Every workspace locks after so many minutes without use, or never with 0.
 */
idle_minutes: number, 
/**
 * Every workspace locks when the screen does, and when the computer goes to sleep.
 */
lock_with_screen: boolean, 
/**
 * `null` for the system's.
 */
language: Language | null, 
/**
 * In percent.
 */
zoom: number, 
/**
 * The window names no workspace but the one that it shows.
 */
presenting: boolean, 
/**
 * The language in which scans are read, beside English. With `null` it is detected.
 */
scan_language: string | null, 
/**
 * The workspace that the window last showed unlocked, and shows at its next start.
 */
last_workspace: WorkspaceId | null, };

/**
 * Lists the conversations in an export of ChatGPT, Claude, Open WebUI, Jan or Carrel: a zip file, a JSON file
 * or a folder. The ticket stays good for `import_conversations`.
 */
export type PreviewConversations = { ticket: Ticket, };

/**
 * Says what would go with the documents among these items. For administrators.
 */
export type PreviewErasure = { items: Array<Item>, };

/**
 * Says what `move_item` would take across, after the same checks.
 */
export type PreviewMove = { item: Item, 
/**
 * The session in the workspace that it goes to.
 */
to: Handle, 
/**
 * For a document; by default, the top folder there.
 */
folder: FolderId | null, };

/**
 * News of a running operation, for its caller alone. None follows a lock.
 */
export type Progress = { "kind": "asked", conversation: ConversationId, } | { "kind": "evidence", citations: Array<Citation>, found: boolean, } | { "kind": "answer", text: string, reasoning: string, } | { "kind": "tool", used: ToolUse, } | { "kind": "summarising", done: number, total: number, } | { "kind": "reading", done: number, total: number, } | { "kind": "import", done: number, total: number, } | { "kind": "reading_again", done: number, total: number, } | { "kind": "indexing", done: number, total: number, } | { "kind": "export", done: number, total: number, } | { "kind": "reviewing", done: number, total: number, } | { "kind": "conversations", done: number, } | { "kind": "waiting", wait: Wait, } | { "kind": "copying", done: number, total: number, } | { "kind": "download", model: ModelName | null, stage: DownloadStage, done: number, total: number, };

/**
 * One piece of a prompt, or something that was left out of it.
 */
export type PromptItem = { kind: PromptItemKind, tokens: number, 
/**
 * `null` if the model saw it.
 */
omitted: Omission | null, 
/**
 * With `withheld` or `erased` there is no text or name. A memory or instruction that was edited is `changed`,
 * and one that was deleted `removed`; neither has its old text.
 */
standing: Standing, text: string, 
/**
 * The document's name and the page, for a passage.
 */
name: string | null, page: number | null, };

/**
 * What a piece of a prompt is.
 */
export type PromptItemKind = "instructions" | "memory" | "summary" | "earlier_question" | "earlier_answer" | "passage" | "whole_document" | "question" | "tools";

/**
 * A conversation, as the log has it.
 */
export type Pseudonym = { conversation: ConversationId, pseudonym: string, };

/**
 * Downloads the encoders and a chat model, with `download` progress. It resumes where it stopped.
 */
export type PullModel = { 
/**
 * By default, the best that fits this computer.
 */
name: ModelName | null, };

/**
 * Finds, counts and sums the rows of the current revision that the member may read.
 */
export type QueryRecords = { document: DocumentId, 
/**
 * Only rows with exactly this key, in either case.
 */
key: string | null, 
/**
 * At most 16, which must all hold.
 */
filters: Array<RecordFilter>, 
/**
 * The column to add up.
 */
sum: string | null, 
/**
 * How many rows to give: 100 by default, and at most 1,000.
 */
limit: number | null, offset: number | null, };

/**
 * Estimates how hard a passphrase is to guess, from 0 (at once) to 4 (very hard). Below 2 it would be refused.
 */
export type RatePassphrase = { passphrase: Secret, 
/**
 * Of the workspace or member that it is for, if that is new.
 */
name: string | null, };

/**
 * Reads again, from their originals, the member's attachments and the documents that they manage, where an earlier
 * reader has stored them. A window's session does it unasked.
 */
export type ReadAgain = Record<symbol, never>;

/**
 * Reads a document's text, as it is indexed and quoted.
 */
export type ReadDocument = { document: DocumentId, 
/**
 * By default, the current one.
 */
revision: number | null, };

/**
 * Gives what `save_draft` kept, or an empty text.
 */
export type ReadDraft = { conversation: ConversationId | null, };

/**
 * Reads the clauses, sections and defined terms of a document's current revision, in order.
 */
export type ReadOutline = { document: DocumentId, };

/**
 * Gives what `save_place` kept, or an empty text.
 */
export type ReadPlace = Record<symbol, never>;

/**
 * Reads the newest summary on the current branch; `null` if there is none.
 */
export type ReadSummary = { conversation: ConversationId, };

/**
 * Something that decides a member's right.
 */
export type Reason = { "kind": "administrator" } | { "kind": "suspended" } | { "kind": "rule", rule: RuleId, } | { "kind": "not_inherited", rule: RuleId, } | { "kind": "awaiting_review" };

/**
 * What was erased, when, by whom, and where Carrel knows of copies that it cannot reach.
 */
export type Receipt = { time: Time, 
/**
 * The workspace's name, as it is when the receipt is given.
 */
workspace: string, 
/**
 * The name of the member who gets the receipt, as it is then. Unless `is_automatic`, they erased. Empty for a guest.
 */
member: string, 
/**
 * Carrel erased it, as its time in the Trash had run out.
 */
is_automatic: boolean, erased: Array<Erased>, 
/**
 * How many of the member's own answers, summaries and memories went with the documents; `null` if what came
 * from them was left.
 */
derived: number | null, copies: Array<KnownCopy>, 
/**
 * The documents that stay, and have the same file or text as one that was erased.
 */
twins: Array<Twin>, 
/**
 * It is the receipt that the workspace keeps, which has no path, and no name of what was erased.
 */
is_kept: boolean, 
/**
 * False while another program's reading holds up the last step, or a stray copy stays. Carrel finishes at the next chance.
 */
complete: boolean, };

/**
 * A condition on a row.
 */
export type RecordFilter = { column: string, comparison: Comparison, value: string, };

/**
 * A table, as the member may see it.
 */
export type RecordTable = { columns: Array<string>, owner_column: string | null, 
/**
 * `null` while it is a plain document.
 */
key_column: string | null, 
/**
 * The member reaches only their own rows.
 */
own_rows_only: boolean, 
/**
 * Owners that match no member, with the most rows first, and at most 100. For administrators.
 */
unmatched: Array<UnmatchedOwner>, };

/**
 * What a query of records found.
 */
export type Records = { columns: Array<string>, 
/**
 * In the file's order.
 */
rows: Array<Array<string>>, 
/**
 * Of all rows that match, like `sum`.
 */
count: number, 
/**
 * `null` where the amounts are in several currencies, or no cell of the column is one.
 */
sum: number | null, 
/**
 * The sum in each currency, by its ISO code or by a sign such as `$`. Beside several, amounts without one are
 * under the empty name.
 */
sums: { [key in string]: number }, 
/**
 * How many of them have something other than a number in that column, and are left out of the sum.
 */
not_summed: number, 
/**
 * Rows that are left out because a cell is not of the kind of the value that it should be less or greater than.
 */
not_compared: number, };

/**
 * Gives the member whose recovery key this is a new passphrase, and starts a session.
 */
export type Recover = { workspace: WorkspaceId, 
/**
 * If it is given, the key must be this member's.
 */
member: string | null, recovery_key: Secret, new_passphrase: Secret, };

/**
 * Puts the member's key into the keychain. Only a workspace with one member can be remembered.
 */
export type RememberKey = { passphrase: Secret, };

/**
 * Whether a workspace's key is in this computer's keychain.
 */
export type Remembered = "no" | "yes" | "paused";

/**
 * Erases an attachment. Answers that came from it are marked "source removed".
 */
export type RemoveAttachment = { conversation: ConversationId, document: DocumentId, };

/**
 * Erases a block.
 */
export type RemoveBlock = { note: DeskId, block: MessageId, };

/**
 * Erases a column with its cells.
 */
export type RemoveColumn = { review: DeskId, column: ColumnId, };

/**
 * Removes another member with their conversations and rights; documents that they added stay. A recovery
 * key that they hold is replaced.
 */
export type RemoveMember = { member: MemberId, };

/**
 * Deletes a chat model's files, for every workspace.
 */
export type RemoveModel = { name: ModelName, };

/**
 * Copies all that can be read into a sound database, and reads lost text again from its original. For
 * administrators. After a failure the ticket stays good.
 */
export type RepairWorkspace = { 
/**
 * A backup, from which only what is lost is taken.
 */
backup: Ticket | null, 
/**
 * Needed if the member's passphrase has changed since that was made.
 */
key: BackupKey | null, };

/**
 * Retires the member's recovery key, if they have one, and gives them a new one.
 */
export type ReplaceRecoveryKey = { passphrase: Secret, };

/**
 * Gives another member a new passphrase, and erases their conversations and memories. A recovery key that they
 * hold is replaced.
 */
export type ResetMember = { member: MemberId, passphrase: Secret, };

/**
 * Makes a new, locked workspace from a backup, with its schedule off. It never overwrites one. After a failure
 * the ticket stays good.
 */
export type RestoreWorkspace = { ticket: Ticket, 
/**
 * By default, the name that it had. One that is in use is refused.
 */
name: string | null, key: BackupKey, };

/**
 * What retention is doing.
 */
export type Retention = { policy: RetentionPolicy, 
/**
 * `null` without a hold.
 */
held_since: Time | null, 
/**
 * The member's conversations, and the documents that they manage, which are about to go to the Trash. Each is
 * here for at least 7 days first. See `keep_items`.
 */
expiring: Array<Leaving>, 
/**
 * For administrators: those whose conversations are past their limit, and stay because they have not seen that.
 */
unaware: Array<UnawareMember>, 
/**
 * When a new limit on the audit log takes effect, if that is still to come.
 */
audit_limit_from: Time | null, };

/**
 * For how many days, from 1 to 36,500, things are kept after their last change. `null` is for ever.
 */
export type RetentionPolicy = { conversation_days: number | null, document_days: number | null, audit_days: number | null, };

/**
 * Answers a question again, on a branch beside its other answers, with the progress of `ask`.
 */
export type RetryAnswer = { conversation: ConversationId, 
/**
 * The question, or one of its answers. By default, the last question.
 */
message: MessageId | null, };

/**
 * Has an import read one of its files again, perhaps with a password or in an encoding.
 */
export type RetryFile = { import: ImportId, number: number, password: Secret | null, encoding: string | null, };

/**
 * A table with its cells.
 */
export type Review = { title: string, columns: Array<ReviewColumn>, 
/**
 * By folder and name.
 */
rows: Array<ReviewRow>, };

/**
 * A column of a review.
 */
export type ReviewColumn = { id: ColumnId, label: string, question: string, };

/**
 * What one document says.
 */
export type ReviewRow = { folder: string, 
/**
 * One for each column.
 */
cells: Array<Cell>, document_id: DocumentId, name: string, revision: number, is_current: boolean, 
/**
 * Such as `pdf`, whose pages `draw_page` gives.
 */
format: string, unread_pages: Array<number>, 
/**
 * Something in it was left out when it was read.
 */
incomplete: boolean, };

/**
 * A table without its cells.
 */
export type ReviewRows = { title: string, sources: Sources, columns: Array<ReviewColumn>, rows: Array<RowEntry>, 
/**
 * Before the filter.
 */
row_count: number, 
/**
 * The cells that a run would fill: those that are pending, or changed and not decided.
 */
open: number, decided: number, running: boolean, seconds_left: number | null, 
/**
 * Why this session's last run has stopped early.
 */
failure: Words | null, };

/**
 * One version of a document.
 */
export type Revision = { number: number, created_at: Time, format: string, bytes: number, pages: number | null, unread_pages: Array<number>, 
/**
 * What was left out of it, and why.
 */
warnings: Array<string>, 
/**
 * The key and parameters of each of `warnings`, which are English.
 */
warning_words: Array<Words>, };

/**
 * Ends a pass at once.
 */
export type RevokePass = { pass: PassId, };

/**
 * Who wrote a message.
 */
export type Role = "user" | "assistant";

/**
 * A row of a table.
 */
export type RowEntry = { document_id: DocumentId, name: string, 
/**
 * As for the table.
 */
open: number, };

/**
 * Keeps the rows with a cell that meets all of this.
 */
export type RowFilter = { column: ColumnId | null, state: CellState | null, 
/**
 * Nobody has decided it.
 */
undecided: boolean, 
/**
 * It stands in the cell, or in the document's name.
 */
text: string, };

/**
 * An order of rows: by their values, and then by their states. Those without a value come last.
 */
export type RowOrder = { 
/**
 * By default, the document's name.
 */
column: ColumnId | null, descending: boolean, };

/**
 * A grant or a denial that has not expired.
 */
export type Rule = { id: RuleId, subject: Subject, subject_name: string, target: Target, 
/**
 * A folder's path or a document's name; `null` if this administrator may not discover it.
 */
target_name: string | null, effect: Effect, action: Action, until: Time | null, };

/**
 * Names a grant or a denial.
 */
export type RuleId = string;

/**
 * What a person makes of a cell.
 */
export type Ruling = { "kind": "confirm" } | { "kind": "correct", value: string, } | { "kind": "absent" } | { "kind": "choose", number: number, } | { "kind": "quote", excerpt: Excerpt, } | { "kind": "reset" };

/**
 * A stretch of a paragraph.
 */
export type Run = { mark: Mark, text: string, 
/**
 * Its place among the changes.
 */
change: number | null, };

/**
 * Starts it, and returns when it has ended, with `indexing` and `reviewing` progress.
 */
export type RunReview = { review: DeskId, };

/**
 * Does what is due: retention, emptying the Trash, and a scheduled backup. A window's session does it unasked.
 */
export type RunUpkeep = Record<symbol, never>;

/**
 * The same, unless that would mean waiting for another writer.
 */
export type RunUpkeepIfFree = Record<symbol, never>;

/**
 * Saves a table's columns as a set, in place of any of the member's own that has this name.
 */
export type SaveColumnSet = { review: DeskId, name: string, };

/**
 * Keeps what the member has typed and not sent. An empty text removes it, as does asking. It leaves no
 * audit entry.
 */
export type SaveDraft = { 
/**
 * `null` for the conversation that is not started yet.
 */
conversation: ConversationId | null, text: string, };

/**
 * Writes a document's original to the picked file. It needs `download`.
 */
export type SaveOriginal = { document: DocumentId, 
/**
 * By default, the current one.
 */
revision: number | null, ticket: Ticket, };

/**
 * Keeps where the member is in the window: up to 1,000 characters, which should hold only ids. It leaves no
 * audit entry.
 */
export type SavePlace = { place: string, };

/**
 * Writes a receipt to the picked file, as a web page to print.
 */
export type SaveReceipt = { receipt: Receipt, ticket: Ticket, };

/**
 * A memory that was saved.
 */
export type SavedMemory = { id: MemoryId, 
/**
 * The member may want the new one to replace this; see `update_memory`.
 */
similar: Similar | null, };

/**
 * Looks at the watched directories now, and gives the imports that this starts. For administrators.
 */
export type ScanWatches = Record<symbol, never>;

/**
 * Sets the schedule. For administrators.
 */
export type ScheduleBackups = { 
/**
 * A picked directory; by default, the one so far.
 */
directory: Ticket | null, 
/**
 * From 1 to 365, or 0 to end the schedule.
 */
every_days: number, 
/**
 * From 1 to 1,000.
 */
keep: number, };

/**
 * Finds passages in the active documents that the member may read.
 */
export type Search = { 
/**
 * A phrase in quotation marks, and a prefix that ends in `*`, must be in each result.
 */
query: string, 
/**
 * 10 by default, and at most 1,000.
 */
limit: number | null, mode: SearchMode | null, };

/**
 * Finds messages by their words, in every branch of the member's own conversations.
 */
export type SearchHistory = { query: string, 
/**
 * 20 by default, and at most 1,000.
 */
limit: number | null, };

/**
 * What a search goes by.
 */
export type SearchMode = "hybrid" | "keyword" | "semantic";

/**
 * A passage that a search found.
 */
export type SearchResult = { document_id: DocumentId, name: string, page: number | null, 
/**
 * The clause, the heading, or the sheet and row, where it stands.
 */
place: string | null, text: string, score: number, };

/**
 * What a search found, best first.
 */
export type SearchResults = { results: Array<SearchResult>, elapsed_ms: number, };

/**
 * A document of a question's scope.
 */
export type Searched = { document_id: DocumentId, name: string, 
/**
 * Whether it answers. `null` if it was not judged by itself.
 */
found: boolean | null, unread_pages: Array<number>, 
/**
 * Something in it was left out when it was read.
 */
incomplete: boolean, };

/**
 * A passphrase, password or key. It is wiped when dropped, and prints as nothing.
 */
export type Secret = string;

/**
 * Who and where a session is.
 */
export type SessionInfo = { workspace: Workspace, member: MemberId, name: string, is_admin: boolean, holds_recovery_key: boolean, 
/**
 * The window showed that key, and they never said that they had saved it.
 */
recovery_key_unsaved: boolean, 
/**
 * Someone else chose the passphrase, so the window has the member replace it first.
 */
must_change_passphrase: boolean, };

/**
 * Replaces the workspace's chat settings. For administrators.
 */
export type SetChatSettings = { settings: ChatSettings, };

/**
 * Puts a member into a group, or takes them out.
 */
export type SetGroupMember = { group: GroupId, member: MemberId, belongs: boolean, };

/**
 * Places or lifts the hold, which blocks all erasure. For administrators.
 */
export type SetHold = { held: boolean, };

/**
 * Replaces the app's settings. In the window, those for locking take an administrator, if any workspace is shared.
 */
export type SetPreferences = { preferences: Preferences, };

/**
 * Makes a CSV file or sheet a table of records, as a new revision read from its original. Doing so again matches
 * the owners to today's members. With neither column it is a plain document again. For administrators.
 */
export type SetRecordColumns = { document: DocumentId, 
/**
 * Its cells hold members' names. Each member then reaches their own rows. Only a rule on the document
 * itself, not on its folder, gives a right to all of it.
 */
owner_column: string | null, 
/**
 * By default, the first column that is not the owners'.
 */
key_column: string | null, };

/**
 * Replaces the policy. For administrators.
 */
export type SetRetention = { policy: RetentionPolicy, };

/**
 * Sets a rule. A grant replaces the subject's others on the target, except that a lesser one outlasts a greater
 * one that has an end. A denial never weakens another: clear that one.
 */
export type SetRule = { subject: Subject, target: Target, effect: Effect, action: Action, until: Time | null, };

/**
 * Puts the documents whose files are missing since a restore into the Trash, or keeps them. For administrators.
 */
export type SettleWatch = { watch: WatchId, delete: boolean, };

/**
 * Who can do what with a folder or document.
 */
export type Sharing = { 
/**
 * The rules on the target, and those on the folders above it.
 */
rules: Array<Rule>, members: Array<MemberAccess>, };

/**
 * Reads a chronology from its documents as they are now.
 */
export type ShowChronology = { chronology: DeskId, };

/**
 * Reads a conversation as the member may see it now.
 */
export type ShowConversation = { conversation: ConversationId, 
/**
 * Only this many of the newest messages. By default, all.
 */
limit: number | null, 
/**
 * Goes past `limit` if that is needed to reach this message.
 */
through: MessageId | null, };

/**
 * Reads a note as the member may see it now.
 */
export type ShowNote = { note: DeskId, };

/**
 * Reads a table as the member may see it now.
 */
export type ShowReview = { review: DeskId, 
/**
 * Only the rows of these. By default, all.
 */
documents: Array<DocumentId> | null, };

/**
 * A saved memory that seems to be about the same thing as another.
 */
export type Similar = { id: MemoryId, text: string, };

/**
 * The documents that a conversation draws on, besides its attachments. A choice only narrows the member's rights.
 */
export type Sources = { "kind": "all" } | { "kind": "chosen", folders: Array<FolderId>, documents: Array<DocumentId>, };

/**
 * A stretch of a text, counted in UTF-16 code units as JavaScript counts.
 */
export type Span = { 
/**
 * Where it begins.
 */
start: number, 
/**
 * Where the text after it begins.
 */
end: number, };

/**
 * One stage of an operation.
 */
export type Stage = { name: string, 
/**
 * `ok`, or the code of the error.
 */
outcome: string, duration_ms: number, };

/**
 * What has become of the sources of derived text. Where they differ, the last of these counts.
 */
export type Standing = "current" | "changed" | "removed" | "withheld" | "erased";

/**
 * Starts a job that adds files, and directories with all below them. A file that has changed gives a new
 * revision, unless it is another paper. A window's session runs it in the background, and after the next unlock if it is interrupted.
 */
export type StartImport = { ticket: Ticket, 
/**
 * By default, the top folder.
 */
folder: FolderId | null, 
/**
 * A path below `folder`, whose folders are made as needed.
 */
subfolder: string | null, password: Secret | null, 
/**
 * The encoding of text files that are not Unicode, such as `windows-1252`.
 */
encoding: string | null, 
/**
 * Either makes each file a table of records, as `set_record_columns` does. For administrators.
 */
owner_column: string | null, key_column: string | null, };

/**
 * Starts a job that makes the picked file, whatever its name, the next revision of a document.
 */
export type StartRevision = { document: DocumentId, ticket: Ticket, password: Secret | null, encoding: string | null, };

/**
 * Stops the answer that this session is writing. What it has so far is kept; with nothing, `ask` fails
 * with `cancelled`.
 */
export type StopAnswer = { conversation: ConversationId, };

/**
 * Words of one sheet. They must stand there.
 */
export type Stretch = { sheet: number, start: number, text: string, };

/**
 * Strikes an entry out, or brings it back.
 */
export type StrikeEntry = { chronology: DeskId, document: DocumentId, key: string, struck: boolean, };

/**
 * Whom a rule is about.
 */
export type Subject = { "kind": "member", "id": MemberId } | { "kind": "group", "id": GroupId };

/**
 * Gives six random words.
 */
export type SuggestPassphrase = Record<symbol, never>;

/**
 * What the model is told of a conversation's older turns.
 */
export type Summary = { 
/**
 * Empty if it is withheld or erased.
 */
text: string, 
/**
 * It covers the branch from its start to this message, which makes so many questions.
 */
through: MessageId, turns: number, created_at: Time, standing: Standing, 
/**
 * Something in it may no longer be used, so it is rebuilt before the next question.
 */
outdated: boolean, 
/**
 * The names of the documents behind it that the member may still read.
 */
documents: Array<string>, };

/**
 * Makes the current branch one that holds this message: the newest, unless the current one does.
 */
export type SwitchBranch = { conversation: ConversationId, message: MessageId, };

/**
 * The form of an exported table. A note is always `docx`.
 */
export type TableFormat = "xlsx" | "csv" | "docx";

/**
 * What a rule is about. A rule on a folder holds for all below it.
 */
export type Target = { "kind": "folder", "id": FolderId } | { "kind": "document", "id": DocumentId };

/**
 * Light or dark.
 */
export type Theme = "system" | "light" | "dark";

/**
 * Stands, for one use, for files that the user picked or dropped. The page never names a path.
 */
export type Ticket = string;

/**
 * A moment, written as RFC 3339.
 */
export type Time = string;

/**
 * What a model, or a program under a pass, can ask Carrel to do.
 */
export type Tool = "list_documents" | "search_documents" | "read_passage" | "query_records" | "search_history" | "get_original";

/**
 * A call that the model made on the way to an answer.
 */
export type ToolUse = { 
/**
 * `null` if it named no tool that there is.
 */
tool: Tool | null, 
/**
 * As the model wrote them, in JSON.
 */
arguments: string, 
/**
 * How many passages, rows, documents or messages it found.
 */
found: number, };

/**
 * Puts conversations, and documents that the member manages, into the Trash. There they reach no search or
 * prompt, and are erased after 30 days.
 */
export type TrashItems = { items: Array<Item>, };

/**
 * An identical copy inside the workspace.
 */
export type Twin = { document: DocumentId, 
/**
 * With its folder. Empty in a receipt that the workspace keeps.
 */
name: string, };

/**
 * A member who has not seen retention's warning.
 */
export type UnawareMember = { member: MemberId, name: string, conversations: number, };

/**
 * Gives the documents to which a question would be confined: those that it names, or those of the turn before.
 */
export type UnderstandQuestion = { question: string, conversation: ConversationId | null, };

/**
 * Has one of the linked workspaces, or this one, open by itself again.
 */
export type UnlinkWorkspace = { workspace: WorkspaceId, };

/**
 * Starts a session.
 */
export type Unlock = { workspace: WorkspaceId, 
/**
 * By default, the member who has been there longest.
 */
member: string | null, passphrase: Secret, };

/**
 * Starts a session with the key from the keychain. If that is missing or will not do, it fails with
 * `wrong_passphrase`, and the passphrase still works.
 */
export type UnlockRemembered = { workspace: WorkspaceId, };

/**
 * A name in the owner column that no member has.
 */
export type UnmatchedOwner = { 
/**
 * Empty for rows without an owner.
 */
name: string, rows: number, };

/**
 * Stops following a directory. Its documents stay. For administrators.
 */
export type UnwatchFolder = { watch: WatchId, };

/**
 * Changes what is given. Pinned text can only be moved.
 */
export type UpdateBlock = { note: DeskId, block: MessageId, text: string | null, position: number | null, };

/**
 * Changes what is given. Another question empties the cells that nobody has decided, and marks the others as changed.
 */
export type UpdateColumn = { review: DeskId, column: ColumnId, heading: Heading | null, 
/**
 * Counts from 0.
 */
position: number | null, };

/**
 * Changes what is given.
 */
export type UpdateConversation = { conversation: ConversationId, 
/**
 * No automatic title replaces it.
 */
title: string | null, pinned: boolean | null, 
/**
 * Asking in it takes it out of the archive again.
 */
archived: boolean | null, 
/**
 * A document that is not among them reaches no later prompt, through earlier answers either.
 */
sources: Sources | null, };

/**
 * Changes what is given.
 */
export type UpdateDeskItem = { item: DeskId, title: string | null, 
/**
 * Of a review or a chronology.
 */
sources: Sources | null, };

/**
 * Changes what is given. Renaming and archiving need `manage`; moving, `confidential` and ending a
 * review are for administrators. One that ends a doubt with `confidential` also takes the document's grants away.
 */
export type UpdateDocument = { document: DocumentId, name: string | null, folder: FolderId | null, 
/**
 * `active` or `archived`.
 */
state: DocumentState | null, confidential: boolean | null, };

/**
 * Changes what is given. Renaming needs `manage`; the rest is for administrators.
 */
export type UpdateFolder = { folder: FolderId, name: string | null, parent: FolderId | null, holds_for_review: boolean | null, };

/**
 * Changes what is given. Suspension ends the member's sessions. If the holder of the recovery key is
 * suspended or stops being an administrator, the key is replaced.
 */
export type UpdateMember = { member: MemberId, 
/**
 * The name that they unlock with.
 */
name: string | null, is_admin: boolean | null, suspended: boolean | null, };

/**
 * Saves a proposal, or corrects a memory. Answers that were given the old text reach no later prompt.
 */
export type UpdateMemory = { memory: MemoryId, text: string | null, 
/**
 * Another memory, which is deleted in its favour.
 */
replaces: MemoryId | null, };

/**
 * Renames or recolours the workspace. For administrators.
 */
export type UpdateWorkspace = { name: string | null, colour: Colour | null, };

/**
 * Sets the workspace's chat model. For administrators.
 */
export type UseModel = { choice: ModelChoice, };

/**
 * A revision of a document.
 */
export type Version = { document: DocumentId, 
/**
 * By default, the current one.
 */
revision: number | null, };

/**
 * What a change waits for.
 */
export type Wait = "import" | "erasure" | "copy" | "change";

/**
 * Lets retention take the conversations of a member who has not seen its warning. For administrators.
 */
export type WaiveWarnings = { member: MemberId, };

/**
 * Something that an administrator should look into.
 */
export type Warning = { kind: WarningKind, 
/**
 * How many entries or jobs it is about.
 */
count: number, since: Time, member: string | null, };

/**
 * What a warning is about. Each looks at the last 7 days.
 */
export type WarningKind = "failed_unlocks" | "denials" | "dropped_hits" | "empty_searches" | "out_of_scope" | "index_lag" | "purge_lag";

/**
 * A directory that a folder follows.
 */
export type Watch = { id: WatchId, path: string, folder: FolderId, 
/**
 * False while the directory cannot be read, as when its drive is unplugged. Nothing is deleted then.
 */
available: boolean, files: number, 
/**
 * Documents whose files were not there after a restore. They stay until `settle_watch`.
 */
missing: number, };

/**
 * Has a folder of the picked directory's name follow that directory: its additions, edits, renames and
 * removals, whenever an administrator has the workspace unlocked. For administrators.
 */
export type WatchFolder = { ticket: Ticket, 
/**
 * Where that folder is made; by default, the top.
 */
folder: FolderId | null, };

/**
 * Names a watched folder.
 */
export type WatchId = string;

/**
 * An error, a warning or a part of one, as a key of the catalogue `errors.json` and the parameters of its text.
 */
export type Words = { key: string, parameters: { [key in string]: Parameter }, };

/**
 * What anyone at this computer can see of a workspace.
 */
export type Workspace = { id: WorkspaceId, name: string, colour: Colour, 
/**
 * It has several members, so unlocking needs a member's name.
 */
shared: boolean, remembered: Remembered, 
/**
 * Why it cannot be opened: `damaged` or `newer_format`. Its name may then be empty.
 */
problem: Code | null, };

/**
 * Names a workspace.
 */
export type WorkspaceId = string;
