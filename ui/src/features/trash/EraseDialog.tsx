// The last question before something is erased for good.

import type { Leaving } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import { Choice } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { t } from "../../locales";
import { itemName } from "./ItemRow";
import { useShowReceipt } from "./Receipt";

/** Its value is called `derived`. */
export function DerivedChoice({ count = 1 }) {
  const { shared } = useSessionInfo().workspace;
  return (
    <Choice
      name="derived"
      label={t("trash.derived.label", { count })}
      hint={t(shared ? "trash.derived.sharedHint" : "trash.derived.hint")}
    />
  );
}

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
  const documents = items.filter(({ kind }) => kind === "document").length;
  const erase = (values: Values) =>
    client.change("erase_items", { items, erase_derived: values("derived") !== "" }).then(showReceipt);
  return (
    <FormDialog danger title={title} submit={t("trash.erase.submit")} onSubmit={erase} onClose={onClose}>
      <p>
        {doomed[0] && doomed.length === 1
          ? t("trash.erase.named", { name: itemName(doomed[0]) })
          : t("trash.erase.text", { count: doomed.length })}
      </p>
      {documents > 0 && <DerivedChoice count={documents} />}
    </FormDialog>
  );
}
