// The words for the operations in the audit log.

import type { SessionOperation } from "../../api/client";
import type { AuditEntry } from "../../api/generated";
import { nameOrder } from "../../kit/format";
import { t } from "../../locales";
import words from "../../locales/en/activity.json";

type Known = keyof typeof words.operations;

/** An operation that a newer Carrel logged is shown by its name. */
export const operationLabel = (name: string) =>
  name in words.operations ? t(`activity.operations.${name as Known}`) : name;

export function operationsByLabel() {
  const order = nameOrder();
  return Object.keys(words.operations).sort((a, b) => order(operationLabel(a), operationLabel(b)));
}

const ROUTINE = new Set<string>([
  "describe_session",
  "describe_model",
  "describe_audit",
  "list_linked",
  "list_documents",
  "list_folders",
  "list_revisions",
  "read_outline",
  "draw_page",
  "place_words",
  "list_desk",
  "list_review_rows",
  "show_review",
  "show_note",
  "list_column_sets",
  "list_import_files",
  "list_watches",
  "list_conversations",
  "show_conversation",
  "follow_answer",
  "understand_question",
  "read_draft",
  "save_draft",
  "list_memories",
  "get_chat_settings",
  "describe_device",
  "list_people",
  "list_rules",
  "explain_access",
  "list_audit",
  "list_pseudonyms",
  "describe_records",
  "list_trash",
  "list_receipts",
  "describe_retention",
  "note_warnings_seen",
  "describe_backups",
  "describe_damage",
] satisfies SessionOperation[]);

/** The window repeats these after every change, so they far outnumber what people do. A refusal is never routine. */
export const isRoutine = ({ operation, decision, outcome }: AuditEntry) =>
  ROUTINE.has(operation) && decision === "allowed" && outcome === "ok";
