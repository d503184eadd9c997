// What the right-hand panel shows. A source only says where to look: its text is read, and checked, each time.

import type { ConversationId, DocumentId, MessageId } from "../../api/generated";
import { requiredContext } from "../../kit/context";
import { t } from "../../locales";

export type Source =
  | { kind: "citation"; conversation: ConversationId; message: MessageId; number: number }
  /** A citation whose document is not in this workspace. */
  | { kind: "quote"; conversation: ConversationId; message: MessageId; number: number }
  | {
      kind: "document";
      document: DocumentId;
      revision?: number;
      page?: number | null;
      passage?: string; /** For an attachment, which no list of documents holds. */
      name?: string;
    };

export const [SourceContext, useSource] = requiredContext<{
  source: Source | null;
  show: (source: Source | null) => void;
}>();

export function sourceName({ name, page }: { name: string; page: number | null }): string {
  return page === null ? name : t("documents.source.withPage", { name, page });
}
