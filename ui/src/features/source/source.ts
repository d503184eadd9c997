// What the right-hand panel shows. A source only says where to look: its text is read, and checked, each time.

import type { ColumnId, ConversationId, DeskId, DocumentId, MessageId, Span } from "../../api/generated";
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
      passage?: string;
      place?: string | null;
      /** The very place, in place of the three above. */
      spot?: Span & { sheet: number };
      /** What is highlighted all through it. */
      find?: string;
      /** The keyboard stays where it is, to step on from there. */
      aside?: boolean;
    }
  | { kind: "cell"; review: DeskId; document: DocumentId; column: ColumnId };

/** A panel stays as long as this does, so that it need not read its document again for each place in it. */
export const sourceKey = (source: Source) =>
  JSON.stringify(
    source.kind === "document"
      ? [source.document, source.revision, source.find]
      : source.kind === "cell"
        ? source.document
        : source,
  );

export const [SourceContext, useSource] = requiredContext<{
  source: Source | null;
  show: (source: Source | null) => void;
}>();

export function sourceName({ name, page }: { name: string; page: number | null }): string {
  return page === null ? name : t("documents.source.withPage", { name, page });
}
