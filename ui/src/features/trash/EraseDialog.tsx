// The last question before something is erased for good.

import type { Leaving } from "../../api/generated";
import { useClient } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import type { Values } from "../../kit/Form";
import { t } from "../../locales";
import { DerivedChoice } from "./Derived";
import { itemName } from "./ItemRow";
import { useShowReceipt } from "./Receipt";

interface Props {
  title: string;
  /** What was in sight when the user asked. Whatever reaches the Trash later is spared. */
  doomed: Leaving[];
  onClose: () => void;
}

export function EraseDialog({ title, doomed, onClose }: Props) {
  const client = useClient();
  const showReceipt = useShowReceipt();
  const items = doomed.map(({ item }) => item);
  const documents = items.filter(({ kind }) => kind === "document");
  const erase = (values: Values) =>
    client
      .change("erase_items", {
        items,
        erase_derived: values("derived") !== "",
        erase_descendants: values("descendants") !== "",
      })
      .then(showReceipt);
  return (
    <FormDialog danger title={title} submit={t("trash.erase.submit")} onSubmit={erase} onClose={onClose}>
      <p>
        {doomed[0] && doomed.length === 1
          ? t("trash.erase.named", { name: itemName(doomed[0]) })
          : t("trash.erase.text", { count: doomed.length })}
      </p>
      {documents.length > 0 && <DerivedChoice further items={documents} />}
    </FormDialog>
  );
}
