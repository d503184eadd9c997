// The receipt of an erasure: what went, when, and which known files still hold it.

import { FileDown, FileLock2, FileOutput, FileText, FileWarning } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Receipt } from "../../api/generated";
import { useClient } from "../../api/session";
import type { Pickable } from "../../api/shell";
import { ActionButton, Button } from "../../kit/Button";
import { requiredContext } from "../../kit/context";
import { Dialog } from "../../kit/Dialog";
import { dateStamp, formatMinute, formatSecond } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { Notice } from "../../kit/states";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";
import { ItemRow } from "./ItemRow";

const COPY_ICONS = {
  backup: FileLock2,
  export: FileOutput,
  moved: FileOutput,
  original: FileText,
  stray: FileWarning,
  damaged: FileWarning,
};

export const receiptFile = (): Pickable => ({
  kind: "save_receipt",
  name: `${t("trash.receipt.file")} ${dateStamp()}.html`,
});

interface Shown {
  receipt: Receipt;
  /** What happened besides the erasure. */
  news?: string;
}

const [ReceiptContext, useShowReceipt] = requiredContext<(receipt: Receipt, news?: string) => void>();
export { useShowReceipt };

/** Stands above the views, as an erasure takes away the row or view that asked for it. */
export function ReceiptArea({ children }: { children: ReactNode }) {
  const [shown, setShown] = useState<Shown | null>(null);
  const [show] = useState(() => (receipt: Receipt, news?: string) => setShown({ receipt, news }));
  return (
    <ReceiptContext value={show}>
      {children}
      {shown && <ReceiptDialog {...shown} onClose={() => setShown(null)} />}
    </ReceiptContext>
  );
}

function ReceiptDialog({ receipt, news, onClose }: Shown & { onClose: () => void }) {
  const client = useClient();
  const { time, erased, derived, copies, twins, complete, is_kept } = receipt;
  const save = useAction(async () => {
    const ticket = await client.pick(receiptFile());
    if (ticket) await client.call("save_receipt", { receipt, ticket });
    return ticket !== null;
  });
  const hasDocument = erased.some(({ item }) => item?.kind === "document");
  const named = erased.some(({ name }) => name);

  return (
    <Dialog wide title={t("trash.receipt.title")} onClose={onClose}>
      {news && <p>{news}</p>}
      {!complete && (
        <Notice tone="warning">
          {t(copies.some(({ kind }) => kind === "stray") ? "trash.receipt.hasStrays" : "trash.receipt.incomplete")}
        </Notice>
      )}
      <Section title={t("trash.receipt.erased", { time: formatSecond(time) })}>
        <Rows label={t("trash.receipt.items")} items={erased} first={5}>
          {(line, index) => <ItemRow key={index} {...line} text={line.name ? undefined : line.item?.id} />}
        </Rows>
        {hasDocument && (
          <p className="hint">
            {derived === null ? t("trash.receipt.derivedLeft") : t("trash.receipt.derived", { count: derived })}
          </p>
        )}
      </Section>
      {twins.length > 0 && (
        <Section title={t("trash.receipt.twins")} text={t("trash.receipt.twinsText")}>
          <Rows label={t("trash.receipt.twins")} items={twins} first={5}>
            {({ document: id, name }) => (
              <ItemRow key={id} item={{ kind: "document", id }} name={name} text={name ? undefined : id} />
            )}
          </Rows>
        </Section>
      )}
      <Section
        title={t("trash.receipt.copies")}
        text={t(copies.length > 0 ? "trash.receipt.copiesText" : "trash.receipt.noCopies")}
      >
        {copies.length > 0 && (
          <Rows label={t("trash.receipt.copies")} items={copies} first={5}>
            {({ kind, path, time }, index) => {
              const Icon = COPY_ICONS[kind];
              return (
                <li key={index} className="row">
                  <Icon />
                  <div className="grow">
                    <strong>
                      {path ??
                        t(
                          kind === "moved"
                            ? "trash.receipt.otherWorkspace"
                            : is_kept
                              ? "trash.receipt.noPlace"
                              : "trash.receipt.othersFile",
                        )}
                    </strong>
                    <p className="hint">{t(`trash.receipt.kinds.${kind}`, { time: formatMinute(time) })}</p>
                  </div>
                </li>
              );
            }}
          </Rows>
        )}
      </Section>
      {save.failure && <Notice tone="danger">{save.failure.message}</Notice>}
      <div className="row">
        <p className="hint grow" role="status">
          {t(save.result ? "trash.receipt.saved" : named ? "trash.receipt.namesGo" : "trash.receipt.namesGone")}
        </p>
        <ActionButton icon={save.pending ? undefined : FileDown} action={save}>
          {t("trash.receipt.save")}
        </ActionButton>
        <Button look="primary" onClick={onClose}>
          {t("common.done")}
        </Button>
      </div>
    </Dialog>
  );
}
