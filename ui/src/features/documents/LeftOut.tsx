// Says which pages and attachments of a file were not read, and why.

import type { Revision } from "../../api/generated";
import { formatRanges } from "../../kit/format";
import { t } from "../../locales";
import { inWords } from "../../locales/words";

export function LeftOut({ unread_pages: pages, warning_words }: Pick<Revision, "unread_pages" | "warning_words">) {
  const unread = pages.length > 0 ? [t("documents.unread", { count: pages.length, pages: formatRanges(pages) })] : [];
  return [...unread, ...warning_words.map(inWords)].map((line, index) => (
    <p key={index} className="hint">
      {line}
    </p>
  ));
}
