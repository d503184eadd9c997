// Makes a CSV file or sheet a table of records, or changes which columns hold its keys and owners.

import { useState } from "react";
import type { Document, RecordTable } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { go } from "../../app/place";
import { Dialog, FormDialog } from "../../kit/Dialog";
import { Select } from "../../kit/fields";
import { Loaded, Notice } from "../../kit/states";
import { t } from "../../locales";

export const couldBeRecords = ({ name, records }: Document) => records || /\.(csv|tsv|tab|ods|xls[xmb]?)$/i.test(name);

interface Props {
  document: Document;
  onClose: () => void;
}

export function ColumnsDialog({ document, onClose }: Props) {
  const read = useRead("describe_records", { document: document.id });
  // Saving fetches the table again, which must not replace the form that waits for the outcome.
  const [table, setTable] = useState(read.data);
  if (read.data && !table) setTable(read.data);
  const title = t("records.columns.title", { name: document.name });
  if (table) return <ColumnsForm {...{ title, document, table, onClose }} />;
  return (
    <Dialog title={title} onClose={onClose}>
      <Loaded read={read}>{() => null}</Loaded>
    </Dialog>
  );
}

function ColumnsForm({ title, document, table, onClose }: Props & { title: string; table: RecordTable }) {
  const client = useClient();
  const { shared } = useSessionInfo().workspace;
  const [key, setKey] = useState(table.key_column ?? table.columns[0] ?? "");
  const [owner, setOwner] = useState(table.owner_column ?? "");
  const options = table.columns.map((column) => (
    <option key={column} value={column}>
      {column}
    </option>
  ));

  async function save() {
    await client.change("set_record_columns", { document: document.id, key_column: key, owner_column: owner || null });
    go("records", document.id);
  }

  return (
    <FormDialog
      title={title}
      submit={t(table.key_column ? "common.save" : "records.columns.submit")}
      onSubmit={save}
      onClose={onClose}
    >
      <p>{t("records.columns.text")}</p>
      <Select
        autoFocus
        label={t("records.columns.key")}
        hint={t("records.columns.keyHint")}
        value={key}
        onChange={(event) => setKey(event.target.value)}
      >
        {options}
      </Select>
      {(shared || table.owner_column) && (
        <Select
          label={t("records.columns.owner")}
          hint={t("records.columns.ownerHint")}
          value={owner}
          onChange={(event) => setOwner(event.target.value)}
        >
          <option value="">{t("records.columns.noOwner")}</option>
          {options}
        </Select>
      )}
      {owner && <Notice>{t("records.columns.owned")}</Notice>}
      {!owner && table.owner_column && <Notice tone="warning">{t("records.columns.opened")}</Notice>}
    </FormDialog>
  );
}
