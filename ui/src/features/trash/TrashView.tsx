// What is on its way out of the workspace, and the record of what has gone.

import { ReceiptText, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Leaving, Receipt } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { formatDate, formatList, formatMinute } from "../../kit/format";
import { Page, Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { Badge, Empty, Loaded } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { DateNotice } from "../retention/DateNotice";
import { Expiring, Unaware } from "../retention/Expiring";
import { HoldNotice, useHeld } from "../retention/hold";
import { ErasedDocuments } from "./ErasedDocuments";
import { EraseDialog } from "./EraseDialog";
import { ItemRow, itemName } from "./ItemRow";
import { useShowReceipt } from "./Receipt";

export function TrashView() {
  const client = useClient();
  const toasts = useToasts();
  const held = useHeld();
  const read = useRead("list_trash", {});
  const [erasing, setErasing] = useState<{ title: string; doomed: Leaving[] } | null>(null);
  const trashed = read.data ?? [];
  const { is_admin } = useSessionInfo();
  const erasable = trashed.filter(({ item }) => is_admin || item.kind === "conversation");
  const doubtsDate = useRead("describe_attention", {}).data?.doubts_date;
  function due({ due, awaits_administrator }: Leaving) {
    if (awaits_administrator) return t("trash.awaitsAdministrator");
    return doubtsDate && new Date(due) < new Date()
      ? t("retention.date.waits")
      : t("trash.due", { date: formatDate(due) });
  }

  async function restore({ item }: Leaving) {
    await client.change("keep_items", { items: [item] });
    toasts.say(t(`trash.restored.${item.kind}`));
  }

  const row = (leaving: Leaving) => (
    <ItemRow key={leaving.item.id} {...leaving} text={held ? t("trash.waits") : due(leaving)}>
      <Button
        small
        aria-label={t("trash.restoreOne", { name: itemName(leaving) })}
        onClick={() => toasts.attempt(restore(leaving))}
      >
        {t("trash.restore")}
      </Button>
      {erasable.includes(leaving) && (
        <Button
          small
          className="wary"
          disabled={held}
          aria-label={t("trash.erase.one", { name: itemName(leaving) })}
          onClick={() => setErasing({ title: t(`trash.erase.${leaving.item.kind}`), doomed: [leaving] })}
        >
          {t("trash.erase.action")}
        </Button>
      )}
    </ItemRow>
  );

  const empty = erasable.length > 0 && (
    <Button
      className="wary"
      disabled={held}
      onClick={() => setErasing({ title: t("trash.emptyIt"), doomed: erasable })}
    >
      {t("trash.emptyIt")}
    </Button>
  );

  return (
    <Page title={t("trash.title")}>
      <HoldNotice />
      <DateNotice />
      <Expiring />
      <Unaware />
      <Loaded read={read}>
        {(items) =>
          items.length === 0 ? (
            <Empty icon={Trash2} title={t("trash.empty")} text={t("trash.emptyText")} />
          ) : (
            <Section title={t("trash.contents")} text={t("trash.text")} actions={empty}>
              <Rows label={t("trash.contents")} items={items}>
                {row}
              </Rows>
            </Section>
          )
        }
      </Loaded>
      {read.data && <ErasedDocuments trashed={trashed} />}
      <Receipts />
      {erasing && <EraseDialog {...erasing} onClose={() => setErasing(null)} />}
    </Page>
  );
}

function summary({ erased }: Receipt) {
  const counts = (["conversation", "document"] as const).flatMap((kind) => {
    const count = erased.filter(({ item }) => item?.kind === kind).length;
    return count > 0 ? [t(`trash.counts.${kind}`, { count })] : [];
  });
  return formatList(counts);
}

function Receipts() {
  const showReceipt = useShowReceipt();
  const read = useRead("list_receipts", {});
  if (!read.error && !read.data?.length) return null;
  return (
    <Section title={t("trash.receipts.title")} text={t("trash.receipts.text")}>
      <Loaded read={read}>
        {(receipts) => (
          <Rows label={t("trash.receipts.title")} items={receipts} first={5}>
            {(receipt, index) => (
              <li key={index} className="row">
                <ReceiptText />
                <div className="grow">
                  <strong>{summary(receipt)}</strong>
                  <p className="hint">{formatMinute(receipt.time)}</p>
                </div>
                {!receipt.complete && <Badge tone="warning">{t("activity.unfinished")}</Badge>}
                <Button
                  small
                  aria-label={t("trash.receipts.showOne", { time: formatMinute(receipt.time) })}
                  onClick={() => showReceipt(receipt)}
                >
                  {t("trash.receipts.show")}
                </Button>
              </li>
            )}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
