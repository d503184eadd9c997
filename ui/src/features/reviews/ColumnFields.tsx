// The labels and questions of new columns, typed or taken from a set.

import { Plus, Trash2, X } from "lucide-react";
import { useState } from "react";
import type { Heading } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { PRIVATE_INPUT, Select } from "../../kit/fields";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { locale } from "../../locales/language";

/** Without the empty ones. Where only a label or a question was typed, it serves as both. */
export const filled = (columns: Heading[]) =>
  columns
    .map(({ label, question }) => ({
      label: label.trim() || question.trim().slice(0, 60),
      question: question.trim() || label.trim(),
    }))
    .filter(({ label }) => label !== "");

interface Props {
  columns: Heading[];
  onChange: (columns: Heading[]) => void;
  /** The first label takes the keyboard, as that of a further row always does. */
  autoFocus?: boolean;
}

export function ColumnFields({ columns, onChange, autoFocus }: Props) {
  const client = useClient();
  const toasts = useToasts();
  const sets = useRead("list_column_sets", { language: locale() }).data ?? [];
  const [chosen, choose] = useState("");
  const own = chosen === "" ? null : sets[Number(chosen)]?.id;

  function take(index: string) {
    choose(index);
    if (index !== "") onChange(sets[Number(index)]?.columns ?? []);
  }

  return (
    <>
      <Select label={t("desk.review.set")} value={chosen} onChange={({ target }) => take(target.value)}>
        <option value="">{t("desk.review.ownQuestions")}</option>
        {sets.map(({ name }, index) => (
          <option key={index} value={index}>
            {name}
          </option>
        ))}
      </Select>
      <div className="column-fields">
        {columns.map((column, at) => (
          <div key={at} className="row">
            {(["label", "question"] as const).map((part) => (
              <input
                key={part}
                className="input"
                dir="auto"
                aria-label={`${t(`desk.review.${part}`)} ${at + 1}`}
                placeholder={t(`desk.review.${part}`)}
                value={column[part]}
                autoFocus={(autoFocus || at > 0) && part === "label" && column.label === ""}
                onChange={({ target }) =>
                  onChange(columns.map((other) => (other === column ? { ...other, [part]: target.value } : other)))
                }
                {...PRIVATE_INPUT}
              />
            ))}
            <IconButton
              small
              icon={X}
              label={t("desk.review.removeColumn")}
              onClick={() => onChange(columns.filter((other) => other !== column))}
            />
          </div>
        ))}
        <div className="row">
          <Button small icon={Plus} onClick={() => onChange([...columns, { label: "", question: "" }])}>
            {t("desk.review.another")}
          </Button>
          {own && (
            <Button
              small
              look="quiet"
              icon={Trash2}
              onClick={() => toasts.attempt(client.change("delete_column_set", { set: own }).then(() => choose("")))}
            >
              {t("desk.review.deleteSet")}
            </Button>
          )}
        </div>
      </div>
    </>
  );
}
