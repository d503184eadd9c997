// A folder's documents, with those of the folders below it. Only the rows in sight are laid out.

import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { FileLock2, FileText, Table2 } from "lucide-react";
import { Fragment, memo, useLayoutEffect, useRef, useState } from "react";
import { useAppRead } from "../../api/client";
import type { Document, DocumentId, Folder } from "../../api/generated";
import { go } from "../../app/place";
import { formatBytes, formatDate, formatFacts, formatMinute } from "../../kit/format";
import { Badge } from "../../kit/states";
import { t } from "../../locales";
import { useSource } from "../source/source";
import { DocumentMenu } from "./DocumentMenu";
import { RevisionsDialog } from "./RevisionsDialog";

const ROW_HEIGHT = 56;

interface TableProps {
  documents: Document[];
  /** What they were chosen by. Under another, the table is read from its top. */
  filter: string;
  below: Folder;
  folders: Folder[];
}

export function DocumentTable({ documents, filter, below, folders }: TableProps) {
  const embeds = useAppRead("list_models").data?.embedder_installed ?? false;
  const scroller = useRef<HTMLDivElement>(null);
  // The row that has the keyboard, or a dialog open, stays when an import pushes it out of sight.
  const [focused, setFocused] = useState<DocumentId | null>(null);
  const kept = documents.findIndex(({ id }) => id === focused);
  // eslint-disable-next-line react-hooks/incompatible-library -- The page is built without React's compiler.
  const virtualizer = useVirtualizer({
    count: documents.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), kept])].filter((index) => index >= 0).sort((a, b) => a - b),
  });
  const rows = virtualizer.getVirtualItems();
  useLayoutEffect(() => {
    if (scroller.current) scroller.current.scrollTop = 0;
  }, [filter]);

  return (
    <div ref={scroller} className="document-scroll">
      {/* The height is held while rows are swapped, or the view would jump to the top. The header counts as a row. */}
      <div style={{ height: virtualizer.getTotalSize() + ROW_HEIGHT }}>
        <table className="table document-table" aria-label={t("documents.title")} aria-rowcount={documents.length + 1}>
          <thead>
            <tr aria-rowindex={1}>
              <th>{t("common.name")}</th>
              <th className="optional size">{t("documents.size")}</th>
              <th className="optional date">{t("documents.updated")}</th>
              <th className="actions">
                <span className="unseen">{t("common.actions")}</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ index, start }, position) => {
              const document = documents[index];
              return (
                document && (
                  <Fragment key={document.id}>
                    <Gap height={start - (rows[position - 1]?.end ?? 0)} />
                    <tr
                      aria-rowindex={index + 2}
                      style={{ height: ROW_HEIGHT }}
                      onFocus={() => setFocused(document.id)}
                    >
                      <Cells
                        document={document}
                        showFolder={document.folder_id !== below.id}
                        folders={folders}
                        embeds={embeds}
                      />
                    </tr>
                  </Fragment>
                )
              );
            })}
          </tbody>
        </table>
      </div>
    </div>
  );
}

/** Stands in for the rows that are out of sight. */
function Gap({ height }: { height: number }) {
  return height > 0 && <tr aria-hidden style={{ height }} />;
}

interface CellsProps {
  document: Document;
  showFolder: boolean;
  folders: Folder[];
  /** Without the embedder, no document is on its way to being found by meaning. */
  embeds: boolean;
}

const Cells = memo(function Cells({ folders, ...named }: CellsProps) {
  const { document } = named;
  return (
    <>
      <td>
        <Name {...named} />
      </td>
      <td className="fit optional">{document.bytes !== null && formatBytes(document.bytes)}</td>
      <td className="fit optional">{formatDate(document.updated_at)}</td>
      <td className="fit">
        <DocumentMenu document={document} folders={folders} />
      </td>
    </>
  );
});

function Name({ document, showFolder, embeds }: Omit<CellsProps, "folders">) {
  const { show } = useSource();
  const [explaining, setExplaining] = useState(false);
  const { id, name, folder, pages, revision, state, right, confidential, indexing, incomplete, watched } = document;
  const readable = right !== "discover";
  const records = document.records && readable;
  const open = () => (records ? go("records", id) : show({ kind: "document", document: id }));
  const facts = [
    showFolder && folder,
    document.sender,
    document.sent_at && formatMinute(document.sent_at),
    pages && t("documents.pages", { count: pages }),
    revision > 1 && t("documents.version", { revision }),
    watched && t("documents.watched"),
  ].filter(Boolean);
  return (
    <div className="document-name">
      {records ? <Table2 /> : readable ? <FileText /> : <FileLock2 />}
      <div className="grow">
        <div className="row document-title">
          {readable ? (
            <button className="clip" dir="auto" title={name} onClick={open}>
              {name}
            </button>
          ) : (
            <span className="clip" dir="auto" title={name}>
              {name}
            </span>
          )}
          {records && <Badge>{t("records.badge")}</Badge>}
          {!readable && <Badge>{t("documents.nameOnly")}</Badge>}
          {state === "archived" && <Badge>{t("documents.archived")}</Badge>}
          {state === "awaiting_review" && <Badge tone="warning">{t("documents.awaitingReview")}</Badge>}
          {confidential && <Badge tone="accent">{t("sharing.confidential")}</Badge>}
          {incomplete && readable && (
            <button className="badge warning" title={t("documents.incompleteHint")} onClick={() => setExplaining(true)}>
              {t("documents.incomplete")}
            </button>
          )}
          {document.damaged && (
            <span className="badge warning" title={t("backups.damage.badgeHint")}>
              {t("backups.damage.badge")}
            </span>
          )}
          {document.outdated && !document.damaged && (
            <span className="badge" title={t("documents.outdatedHint")}>
              {t("documents.outdated")}
            </span>
          )}
          {indexing && embeds && state === "active" && (
            <span className="badge" title={t("documents.indexingHint")}>
              {t("documents.indexing")}
            </span>
          )}
        </div>
        {facts.length > 0 && <p className="hint clip">{formatFacts(facts)}</p>}
      </div>
      {explaining && <RevisionsDialog document={document} onClose={() => setExplaining(false)} />}
    </div>
  );
}
