// What retention is about to put into the Trash, and the way to keep it.

import type { Leaving } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Button } from "../../kit/Button";
import { formatDate } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { ItemRow, itemName } from "../trash/ItemRow";

export function Expiring() {
  const client = useClient();
  const toasts = useToasts();
  const { expiring = [], held_since } = useRead("describe_retention", {}).data ?? {};
  if (expiring.length === 0) return null;

  async function keep(kept: Leaving[]) {
    await client.change("keep_items", { items: kept.map(({ item }) => item) });
    toasts.say(t("retention.expiring.kept"));
  }

  const all = <Button onClick={() => toasts.attempt(keep(expiring))}>{t("retention.expiring.keepAll")}</Button>;
  return (
    <Section title={t("retention.expiring.title")} text={t("retention.expiring.text")} actions={all}>
      <Rows label={t("retention.expiring.title")} items={expiring} first={8}>
        {(leaving) => (
          <ItemRow
            key={leaving.item.id}
            {...leaving}
            text={held_since ? t("trash.waits") : t("retention.expiring.due", { date: formatDate(leaving.due) })}
          >
            <Button
              small
              aria-label={t("retention.expiring.keepOne", { name: itemName(leaving) })}
              onClick={() => toasts.attempt(keep([leaving]))}
            >
              {t("retention.expiring.keep")}
            </Button>
          </ItemRow>
        )}
      </Rows>
    </Section>
  );
}
