// The menu at the head of a column.

import { ArrowDownAZ, ArrowLeft, ArrowRight, ArrowUpAZ, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { DeskId, ReviewColumn, RowOrder } from "../../api/generated";
import { useClient } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { ActionMenu, Item } from "../../kit/Menu";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";

interface Props {
  review: DeskId;
  /** Missing for the documents' names. */
  column?: ReviewColumn;
  at: number;
  onOrder: (order: RowOrder) => void;
}

export function ColumnMenu({ review, column, at, onOrder }: Props) {
  const client = useClient();
  const toasts = useToasts();
  const [dialog, setDialog] = useState<"edit" | "remove" | null>(null);
  const close = () => setDialog(null);
  const order = (descending: boolean) => () => onOrder({ column: column?.id ?? null, descending });
  const move = (position: number) => () =>
    column && toasts.attempt(client.change("update_column", { review, column: column.id, position }));
  return (
    <>
      <ActionMenu label={t("common.actionsFor", { name: column?.label ?? t("desk.review.document") })}>
        <Item icon={ArrowDownAZ} label={t("desk.review.ascending")} onAction={order(false)} />
        <Item icon={ArrowUpAZ} label={t("desk.review.descending")} onAction={order(true)} />
        {column && (
          <>
            <Item icon={Pencil} label={t("desk.review.editColumn")} onAction={() => setDialog("edit")} />
            {at > 0 && <Item icon={ArrowLeft} label={t("desk.review.left")} onAction={move(at - 1)} />}
            <Item icon={ArrowRight} label={t("desk.review.right")} onAction={move(at + 1)} />
            <Item danger icon={Trash2} label={t("desk.review.removeColumn")} onAction={() => setDialog("remove")} />
          </>
        )}
      </ActionMenu>
      {column && dialog === "edit" && (
        <FormDialog
          title={t("desk.review.editColumn")}
          submit={t("desk.save")}
          onClose={close}
          onSubmit={(values) =>
            client.change("update_column", {
              review,
              column: column.id,
              heading: { label: values("label"), question: values("question") },
            })
          }
        >
          <Field name="label" label={t("desk.review.label")} defaultValue={column.label} autoFocus />
          <Field name="question" label={t("desk.review.question")} defaultValue={column.question} />
        </FormDialog>
      )}
      {column && dialog === "remove" && (
        <FormDialog
          danger
          title={t("desk.review.removeColumn")}
          submit={t("desk.erase")}
          onClose={close}
          onSubmit={() => client.change("remove_column", { review, column: column.id })}
        >
          <p>{t("desk.forGood")}</p>
        </FormDialog>
      )}
    </>
  );
}
