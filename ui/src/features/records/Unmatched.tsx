// Tells an administrator of the owners in a table that match no member.

import type { DocumentId, RecordTable } from "../../api/generated";
import { useClient } from "../../api/session";
import { ActionButton } from "../../kit/Button";
import { Notice } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";

export function Unmatched({ document, table }: { document: DocumentId; table: RecordTable }) {
  const client = useClient();
  const toasts = useToasts();
  const { key_column, owner_column, unmatched } = table;
  const match = useAction(async () => {
    const left = (await client.change("set_record_columns", { document, key_column, owner_column })).unmatched;
    toasts.say(t(left.length > 0 ? "records.unmatched.some" : "records.unmatched.none"));
  });
  if (unmatched.length === 0) return null;
  const again = (
    <ActionButton small action={match}>
      {t("records.unmatched.again")}
    </ActionButton>
  );
  return (
    <>
      <Notice tone="warning" action={again}>
        {t("records.unmatched.text")}
        <ul className="unmatched" tabIndex={0} aria-label={t("records.unmatched.list")}>
          {unmatched.map(({ name, rows }) => (
            <li key={name}>
              <strong dir="auto">{name || t("records.unmatched.blank")}</strong> {t("records.count", { count: rows })}
            </li>
          ))}
        </ul>
      </Notice>
      {match.failure && <Notice tone="danger">{match.failure.message}</Notice>}
    </>
  );
}
