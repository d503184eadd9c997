// Chooses the note to which something is pinned.

import { useState } from "react";
import type { Pinnable } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import { Field, Select } from "../../kit/fields";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";

export function PinDialog({ what, onClose }: { what: Pinnable; onClose: () => void }) {
  const client = useClient();
  const toasts = useToasts();
  const notes = useRead("list_desk", {}).data?.filter(({ kind }) => kind === "note");
  const [chosen, choose] = useState<string | null>(null);
  if (!notes) return null;
  const known = chosen ?? notes[0]?.id ?? "";

  async function pin(name: string) {
    const note = known || (await client.call("create_note", { title: name.trim() || t("desk.kinds.note") }));
    choose(note);
    await client.change("pin_to_note", { note, what });
    toasts.say(t("desk.note.pinned"));
  }

  return (
    <FormDialog
      title={t("desk.note.pin")}
      submit={t("desk.note.pinSubmit")}
      onSubmit={(values) => pin(values("name"))}
      onClose={onClose}
    >
      {notes.length > 0 && (
        <Select label={t("desk.kinds.note")} value={known} onChange={({ target }) => choose(target.value)} autoFocus>
          {notes.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
          <option value="">{t("desk.new.note")}</option>
        </Select>
      )}
      {!known && <Field name="name" label={t("desk.note.name")} placeholder={t("desk.kinds.note")} autoFocus />}
    </FormDialog>
  );
}
