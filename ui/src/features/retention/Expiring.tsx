// What retention is about to put into the Trash, and the way to keep it.

import { useState } from "react";
import type { Leaving, UnawareMember } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Button } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { formatDate } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { ItemRow, itemName } from "../trash/ItemRow";
import { useHeld } from "./hold";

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

/** The members whose conversations wait until they see the warning, or until an administrator lets them go. */
export function Unaware() {
  const client = useClient();
  const held = useHeld();
  const unaware = useRead("describe_retention", {}).data?.unaware ?? [];
  const [asked, ask] = useState<UnawareMember | null>(null);
  if (unaware.length === 0 || held) return null;
  return (
    <Section title={t("retention.unaware.title")} text={t("retention.unaware.text")}>
      <Rows label={t("retention.unaware.title")} items={unaware}>
        {(one) => (
          <li key={one.member} className="row">
            <div className="grow">
              <strong>{one.name}</strong>
              <p className="hint">{t("trash.counts.conversation", { count: one.conversations })}</p>
            </div>
            <Button small className="wary" onClick={() => ask(one)}>
              {t("retention.unaware.action")}
            </Button>
          </li>
        )}
      </Rows>
      {asked && (
        <FormDialog
          danger
          title={t("retention.unaware.title")}
          submit={t("retention.unaware.action")}
          onSubmit={() => client.change("waive_warnings", { member: asked.member })}
          onClose={() => ask(null)}
        >
          <p>{t("retention.unaware.confirm", { name: asked.name })}</p>
        </FormDialog>
      )}
    </Section>
  );
}
