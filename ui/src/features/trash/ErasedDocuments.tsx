// Erased documents. Their text is gone, but the answers made from them can still be denied or erased.

import { useState } from "react";
import type { Document, Leaving } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import type { Values } from "../../kit/Form";
import { formatDate, formatFacts } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { Loaded } from "../../kit/states";
import { t } from "../../locales";
import { useHeld } from "../retention/hold";
import { ShareDialog } from "../sharing/ShareDialog";
import { DerivedPreview } from "./Derived";
import { ItemRow, itemName } from "./ItemRow";
import { useShowReceipt } from "./Receipt";

export function ErasedDocuments({ trashed }: { trashed: Leaving[] }) {
  const read = useRead("list_documents", { deleted: true });
  const inTrash = new Set(trashed.map(({ item }) => item.id));
  const erased = read.data?.filter(({ id }) => !inTrash.has(id)) ?? [];
  if (!read.error && erased.length === 0) return null;
  return (
    <Section title={t("trash.erased.title")} text={t("trash.erased.text")}>
      <Loaded read={read}>
        {() => (
          <Rows label={t("trash.erased.title")} items={erased} first={5}>
            {(document) => <Row key={document.id} document={document} />}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

function Row({ document }: { document: Document }) {
  const client = useClient();
  const showReceipt = useShowReceipt();
  const held = useHeld();
  const { is_admin, workspace } = useSessionInfo();
  const [dialog, setDialog] = useState<"share" | "erase" | null>(null);
  const close = () => setDialog(null);
  const item = { kind: "document", id: document.id } as const;
  const name = itemName({ item, name: document.name });
  const erase = (values: Values) =>
    client
      .change("erase_items", { items: [item], erase_derived: true, erase_descendants: values("descendants") !== "" })
      .then(showReceipt);

  return (
    <ItemRow item={item} name={name} text={formatFacts([document.folder, formatDate(document.updated_at)])}>
      {is_admin && workspace.shared && (
        <Button small aria-label={t("sharing.title", { name })} onClick={() => setDialog("share")}>
          {t("sharing.share")}
        </Button>
      )}
      <Button
        small
        className="wary"
        disabled={held || !is_admin}
        aria-label={t("trash.erased.eraseOne", { name })}
        onClick={() => setDialog("erase")}
      >
        {t("trash.erased.erase")}
      </Button>
      {dialog === "share" && <ShareDialog target={item} name={name} onClose={close} />}
      {dialog === "erase" && (
        <FormDialog
          danger
          title={t("trash.erased.erase")}
          submit={t("trash.erase.submit")}
          onSubmit={erase}
          onClose={close}
        >
          <p>{t("trash.erased.eraseText", { name })}</p>
          <DerivedPreview further items={[item]} />
        </FormDialog>
      )}
    </ItemRow>
  );
}
