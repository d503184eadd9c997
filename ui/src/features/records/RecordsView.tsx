// A table of records: the rows that the member may read, and for an administrator its columns and owners.

import "./records.css";

import { ArrowLeft, Columns3, EyeOff, FileText } from "lucide-react";
import { useState } from "react";
import type { Document, DocumentId, RecordTable } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { ActionMenu, Item } from "../../kit/Menu";
import { Badge, Empty, Loaded, Notice } from "../../kit/states";
import { t } from "../../locales";
import { ColumnsDialog } from "./ColumnsDialog";
import { EVERY_ROW, QueryForm, queryOf } from "./QueryForm";
import { RecordRows } from "./RecordRows";
import { Unmatched } from "./Unmatched";

interface Props {
  document: DocumentId;
  onBack: () => void;
}

export function RecordsView({ document: id, onBack }: Props) {
  const { is_admin } = useSessionInfo();
  const document = useRead("list_documents", { deleted: false }).data?.find((each) => each.id === id);
  const read = useRead("describe_records", { document: id });
  const [query, setQuery] = useState(EVERY_ROW);
  const [draft, setDraft] = useState(EVERY_ROW);
  const asked = JSON.stringify(query);
  const gone = read.error?.code === "not_found" || read.error?.code === "forbidden" || read.data?.key_column === null;

  return (
    <>
      <header className="page-header records-header">
        <IconButton icon={ArrowLeft} label={t("records.back")} onClick={onBack} />
        <h1 className="clip" dir="auto">
          {document?.name ?? t("records.badge")}
        </h1>
        {read.data?.own_rows_only && <Badge tone="accent">{t("records.ownOnly")}</Badge>}
        <span className="grow" />
        {is_admin && document && read.data && !gone && <Manage document={document} table={read.data} onBack={onBack} />}
      </header>
      {gone ? (
        <Empty icon={EyeOff} title={t("records.gone")} text={t("records.goneText")}>
          <Button onClick={onBack}>{t("records.back")}</Button>
        </Empty>
      ) : (
        <Loaded read={read}>
          {(table) => (
            <div className="records">
              {is_admin && <Unmatched document={id} table={table} />}
              <QueryForm table={table} draft={draft} onDraft={setDraft} onQuery={setQuery} />
              <RecordRows
                key={asked}
                document={id}
                table={table}
                query={query}
                stale={asked !== JSON.stringify(queryOf(draft))}
              />
            </div>
          )}
        </Loaded>
      )}
    </>
  );
}

function Manage({ document, table, onBack }: { document: Document; table: RecordTable; onBack: () => void }) {
  const client = useClient();
  const [dialog, setDialog] = useState<"columns" | "stop" | null>(null);
  const close = () => setDialog(null);
  return (
    <>
      <ActionMenu label={t("common.actionsFor", { name: document.name })}>
        <Item icon={Columns3} label={t("records.columns.change")} onAction={() => setDialog("columns")} />
        <Item icon={FileText} label={t("records.stop.action")} onAction={() => setDialog("stop")} />
      </ActionMenu>
      {dialog === "columns" && <ColumnsDialog document={document} onClose={close} />}
      {dialog === "stop" && (
        <FormDialog
          title={t("records.stop.title")}
          submit={t("records.stop.submit")}
          onSubmit={() => client.change("set_record_columns", { document: document.id }).then(onBack)}
          onClose={close}
        >
          <p>{t("records.stop.text", { name: document.name })}</p>
          {table.owner_column && <Notice tone="warning">{t("records.columns.opened")}</Notice>}
        </FormDialog>
      )}
    </>
  );
}
