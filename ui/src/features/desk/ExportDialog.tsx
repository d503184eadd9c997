// Exporting an item of the desk, or a comparison. No export is encrypted.

import type { TableFormat, Ticket } from "../../api/generated";
import { useClient } from "../../api/session";
import { FormDialog, STAY } from "../../kit/Dialog";
import { Choice } from "../../kit/fields";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { Unencrypted } from "../exchange/ExportDialogs";

interface Props {
  name: string;
  /** What a Word document holds, if that is its only format. */
  word?: string;
  write: (ticket: Ticket, format: TableFormat) => Promise<unknown>;
  onClose: () => void;
}

export function ExportDialog({ name, word, write, onClose }: Props) {
  const client = useClient();
  const toasts = useToasts();
  async function save(format: TableFormat) {
    const ticket = await client.pick({ kind: "save", name: `${name}.${format}` });
    if (!ticket) return STAY;
    await write(ticket, format);
    toasts.say(t("desk.exported"));
  }
  return (
    <FormDialog
      title={t("desk.exportTitle", { name })}
      submit={t("desk.export")}
      onSubmit={(values) => save(word ? "docx" : (values("format") as TableFormat))}
      onClose={onClose}
    >
      {word ? (
        <p>{word}</p>
      ) : (
        <div className="card" role="radiogroup" aria-label={t("exchange.export.format")}>
          {(["xlsx", "docx", "csv"] as const).map((format, index) => (
            <Choice
              key={format}
              type="radio"
              name="format"
              value={format}
              label={t(`desk.formats.${format}`)}
              defaultChecked={index === 0}
            />
          ))}
        </div>
      )}
      <Unencrypted />
    </FormDialog>
  );
}
