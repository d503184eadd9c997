// What a person does with a cell, from the keyboard or the panel.

import { useState } from "react";
import type { Cell, ColumnId, DeskId, DocumentId, Ruling } from "../../api/generated";
import { useClient } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { Badge } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { PinDialog } from "../notes/PinDialog";

export interface CellName {
  review: DeskId;
  document: DocumentId;
  column: ColumnId;
}

const TONES = {
  found: "accent",
  unsure: "warning",
  not_found: "neutral",
  changed: "danger",
  pending: "neutral",
} as const;

export function CellMarks({ cell: { state, decision } }: { cell: Cell }) {
  return (
    <>
      <Badge tone={TONES[state]}>{t(`desk.review.states.${state}`)}</Badge>
      {decision && <Badge>✓ {t(`desk.review.decisions.${decision}`)}</Badge>}
    </>
  );
}

export function useDeciding() {
  const client = useClient();
  const toasts = useToasts();
  const [task, setTask] = useState<{ kind: "correct" | "pin"; name: CellName; value: string } | null>(null);
  const close = () => setTask(null);

  async function send(name: CellName, ruling: Ruling) {
    await client.call("decide_cell", { ...name, ruling });
    if (ruling.kind === "reset") await client.call("control_review", { review: name.review, running: true });
    await client.refresh("show_review", "list_review_rows");
  }

  const dialog =
    task &&
    (task.kind === "pin" ? (
      <PinDialog what={{ kind: "cell", ...task.name }} onClose={close} />
    ) : (
      <FormDialog
        title={t("desk.review.correct")}
        submit={t("desk.save")}
        onSubmit={(values) => send(task.name, { kind: "correct", value: values("value") })}
        onClose={close}
      >
        <Field
          name="value"
          label={t("desk.review.value")}
          defaultValue={task.value}
          autoFocus
          onFocus={({ target }) => target.select()}
        />
      </FormDialog>
    ));
  return {
    dialog,
    rule: (name: CellName, ruling: Ruling) => toasts.attempt(send(name, ruling)),
    begin: (kind: "correct" | "pin", name: CellName, value = "") => setTask({ kind, name, value }),
  };
}
