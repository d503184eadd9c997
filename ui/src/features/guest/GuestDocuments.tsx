// The documents of a guest's pass, and the way to read each.

import { Files, FileText, Table2 } from "lucide-react";
import { useState } from "react";
import type { Document, DocumentId } from "../../api/generated";
import { useRead } from "../../api/session";
import { Button } from "../../kit/Button";
import { SearchField } from "../../kit/fields";
import { formatFacts, matches } from "../../kit/format";
import { Page } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { RecordsView } from "../records/RecordsView";
import { useSource } from "../source/source";

/** With more documents than this, there is a field to filter them. */
const FEW = 8;

export function GuestDocuments() {
  const { show } = useSource();
  const read = useRead("list_documents", { deleted: false });
  const [filter, setFilter] = useState("");
  const [table, setTable] = useState<DocumentId | null>(null);
  if (table) return <RecordsView document={table} onBack={() => setTable(null)} />;

  function open({ id, records }: Document) {
    show(records ? null : { kind: "document", document: id });
    if (records) setTable(id);
  }

  const readable = read.data?.filter(({ right }) => right !== "discover") ?? [];
  const found = readable.filter(({ name }) => matches(name, filter));
  const search = (readable.length > FEW || filter !== "") && (
    <SearchField label={t("documents.filter")} value={filter} onChange={(event) => setFilter(event.target.value)} />
  );
  const row = (document: Document) => (
    <li key={document.id} className="row">
      {document.records ? <Table2 /> : <FileText />}
      <div className="grow">
        <strong dir="auto">{document.name}</strong>
        <p className="hint">
          {formatFacts([document.folder, document.pages && t("documents.pages", { count: document.pages })])}
        </p>
      </div>
      <Button small aria-label={t("guest.documents.readOne", { name: document.name })} onClick={() => open(document)}>
        {t("guest.documents.read")}
      </Button>
    </li>
  );

  return (
    <Page title={t("guest.views.documents")} actions={search}>
      <Loaded read={read}>
        {() =>
          found.length > 0 ? (
            <Rows label={t("guest.views.documents")} items={found}>
              {row}
            </Rows>
          ) : (
            <Empty icon={Files} title={t(readable.length > 0 ? "documents.empty.noMatch" : "guest.documents.none")} />
          )
        }
      </Loaded>
    </Page>
  );
}
