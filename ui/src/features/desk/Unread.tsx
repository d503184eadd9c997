// Says which pages could not be read, and so were not searched or compared.

import type { Described } from "../../api/generated";
import { formatRanges } from "../../kit/format";
import { Notice } from "../../kit/states";
import { t } from "../../locales";

export const unreadText = ({ name, unread_pages }: Described) =>
  unread_pages.length > 0
    ? t("desk.unreadPages", { name, pages: formatRanges(unread_pages) })
    : t("desk.unreadPart", { name });

export function Unread({ documents }: { documents: Described[] }) {
  const unread = documents.filter(({ incomplete }) => incomplete);
  if (unread.length === 0) return null;
  return (
    <Notice tone="warning">
      <ul className="desk-unread" tabIndex={unread.length > 3 ? 0 : undefined}>
        {unread.map((document, index) => (
          <li key={index}>{unreadText(document)}</li>
        ))}
      </ul>
    </Notice>
  );
}
