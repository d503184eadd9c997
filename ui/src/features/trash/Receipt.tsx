// The receipt of an erasure: what went, when, by whom, and which known files still hold it.

import { FileDown, FileLock2, FileOutput, FileText, FileWarning, Printer } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Receipt } from "../../api/generated";
import { useClient } from "../../api/session";
import type { Pickable } from "../../api/shell";
import { ActionButton, Button } from "../../kit/Button";
import { requiredContext } from "../../kit/context";
import { Dialog } from "../../kit/Dialog";
import { dateStamp } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { Notice } from "../../kit/states";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";
import { ItemRow } from "./ItemRow";
import { ReceiptFacts, ReceiptSheet } from "./ReceiptSheet";
import { copyKind, copyPlace, derivedRemark } from "./receiptWords";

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
  const { erased, copies, twins, complete } = receipt;
  const save = useAction(async () => {
    const ticket = await client.pick(receiptFile());
    if (ticket) await client.call("save_receipt", { receipt, ticket });
    return ticket !== null;
  });
  const derived = derivedRemark(receipt);
  const named = erased.some(({ name }) => name);

  return (
    <Dialog wide title={t("trash.receipt.title")} onClose={onClose}>
      {news && <p>{news}</p>}
      {!complete && (
        <Notice tone="warning">
          {t(copies.some(({ kind }) => kind === "stray") ? "trash.receipt.hasStrays" : "trash.receipt.incomplete")}
        </Notice>
      )}
      <ReceiptFacts receipt={receipt} />
      <Section title={t("trash.receipt.items")}>
        <Rows label={t("trash.receipt.items")} items={erased} first={5}>
          {(line, index) => <ItemRow key={index} {...line} text={line.name ? undefined : line.item?.id} />}
        </Rows>
        {derived && <p className="hint">{derived}</p>}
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
            {(copy, index) => {
              const Icon = COPY_ICONS[copy.kind];
              return (
                <li key={index} className="row">
                  <Icon />
                  <div className="grow">
                    <strong>{copyPlace(copy, receipt)}</strong>
                    <p className="hint">{copyKind(copy)}</p>
                  </div>
                </li>
              );
            }}
          </Rows>
        )}
      </Section>
      {save.failure && <Notice tone="danger">{save.failure.message}</Notice>}
      <p className="hint" role="status">
        {t(save.result ? "trash.receipt.saved" : named ? "trash.receipt.namesGo" : "trash.receipt.namesGone")}
      </p>
      <div className="form-actions">
        <Button icon={Printer} onClick={() => window.print()}>
          {t("trash.receipt.print")}
        </Button>
        <ActionButton icon={save.pending ? undefined : FileDown} action={save}>
          {t("trash.receipt.save")}
        </ActionButton>
        <Button look="primary" onClick={onClose}>
          {t("common.done")}
        </Button>
      </div>
      <ReceiptSheet receipt={receipt} />
    </Dialog>
  );
}
