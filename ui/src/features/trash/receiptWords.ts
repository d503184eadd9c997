// What a receipt says, on the screen and on paper alike.

import type { KnownCopy, Receipt } from "../../api/generated";
import { formatMinute, formatMoment } from "../../kit/format";
import { t } from "../../locales";

export const receiptFacts = ({ workspace, member, is_automatic, time }: Receipt): [label: string, value: string][] => [
  [t("common.workspace"), workspace],
  [t("trash.receipt.by"), is_automatic ? t("trash.receipt.byCarrel") : member],
  [t("trash.receipt.on"), formatMoment(time)],
];

/** What became of the answers, if a document was erased. */
export function derivedRemark({ erased, derived }: Receipt): string | null {
  if (!erased.some(({ item }) => item?.kind === "document")) return null;
  return derived === null ? t("trash.receipt.derivedLeft") : t("trash.receipt.derived", { count: derived });
}

export const copyKind = ({ kind, time }: KnownCopy) => t(`trash.receipt.kinds.${kind}`, { time: formatMinute(time) });

export function copyPlace({ kind, path }: KnownCopy, { is_kept }: Receipt): string {
  if (path !== null) return path;
  if (kind === "moved") return t("trash.receipt.otherWorkspace");
  return t(is_kept ? "trash.receipt.noPlace" : "trash.receipt.othersFile");
}
