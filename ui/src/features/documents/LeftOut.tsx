// Says which pages and attachments of a file were not read, and why.

import { inWords } from "../../api/failure";
import type { Revision } from "../../api/generated";
import { formatRanges } from "../../kit/format";
import { t } from "../../locales";

export function LeftOut({ unread_pages: pages, warnings }: Pick<Revision, "unread_pages" | "warnings">) {
  const unread = pages.length > 0 ? [t("documents.unread", { count: pages.length, pages: formatRanges(pages) })] : [];
  return [...unread, ...warnings.map((warning) => inWords(warning))].map((line, index) => (
    <p key={index} className="hint">
      {line}
    </p>
  ));
}
