// Folders and their documents, each with a box to tick.

import { ChevronDown, ChevronRight, FileText, Folder as FolderIcon } from "lucide-react";
import { useDeferredValue, useMemo, useState } from "react";
import type { Document, DocumentId, Folder, FolderId } from "../../api/generated";
import { Button, IconButton } from "../../kit/Button";
import { Choice, SearchField } from "../../kit/fields";
import { matches } from "../../kit/format";
import { t } from "../../locales";
import { isWithin } from "../documents/folders";
import { among, type Chosen } from "./sources";

const PAGE = 100;

interface Row {
  entry: Folder | Document;
  depth: number;
}

/** The rows that are in sight when these folders are open, folders before documents. */
function unfold(folders: Folder[], documents: Document[], open: FolderId[]): Row[] {
  const below = (parent: FolderId | undefined, depth: number): Row[] => [
    ...folders
      .filter((folder) => folder.parent === parent)
      .flatMap((entry) => [{ entry, depth }, ...(open.includes(entry.id) ? below(entry.id, depth + 1) : [])]),
    ...documents.filter(({ folder_id }) => folder_id === parent).map((entry) => ({ entry, depth })),
  ];
  return below(folders[0]?.id, 0);
}

const toggled = (ids: string[], id: string) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);

interface Props {
  documents: Document[];
  folders: Folder[];
  chosen: Chosen;
  /** The documents that the choice of their folder does not take in. */
  apart?: DocumentId[];
  onChange: (chosen: Chosen) => void;
}

export function SourceTree({ documents, folders, chosen, apart = [], onChange }: Props) {
  const [filter, setFilter] = useState("");
  const typed = useDeferredValue(filter.trim());
  const [limit, setLimit] = useState(PAGE);
  // What was chosen before starts in sight.
  const [open, setOpen] = useState(() => {
    const paths = [
      ...documents.filter(({ id }) => chosen.documents.includes(id)).map(({ folder }) => folder),
      ...folders.filter(({ id }) => chosen.folders.includes(id)).map(({ path }) => path.replace(/\/?[^/]*$/, "")),
    ];
    return folders.filter((folder) => paths.some((path) => isWithin(path, folder))).map(({ id }) => id);
  });
  const rows = useMemo(() => {
    if (!typed) return unfold(folders, documents, open);
    return [...folders, ...documents].filter(({ name }) => matches(name, typed)).map((entry) => ({ entry, depth: 0 }));
  }, [folders, documents, open, typed]);
  const whole = folders.filter(({ id }) => chosen.folders.includes(id));
  const taken = among(documents, folders, chosen).filter(
    ({ id }) => !apart.includes(id) || chosen.documents.includes(id),
  );

  function row({ entry, depth }: Row) {
    const { id, name } = entry;
    const isFolder = "path" in entry;
    const [list, path] = isFolder ? (["folders", entry.path] as const) : (["documents", entry.folder] as const);
    const inherited = !apart.includes(id) && whole.some((above) => above.id !== id && isWithin(path, above));
    return (
      <li key={id} className="row" style={{ paddingInlineStart: depth * 24 }}>
        {isFolder && !typed ? (
          <IconButton
            small
            icon={open.includes(id) ? ChevronDown : ChevronRight}
            label={t("context.sources.inside", { name })}
            aria-expanded={open.includes(id)}
            onClick={() => setOpen(toggled(open, id))}
          />
        ) : (
          <span className="tree-sign">{isFolder ? <FolderIcon /> : <FileText />}</span>
        )}
        <Choice
          label={name}
          checked={inherited || chosen[list].includes(id)}
          disabled={inherited}
          onChange={() => onChange({ ...chosen, [list]: toggled(chosen[list], id) })}
        />
        {typed && <span className="hint clip">{path}</span>}
      </li>
    );
  }

  return (
    <div className="stack">
      <div className="row">
        <div className="grow">
          <SearchField
            label={t("documents.filter")}
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
        </div>
        <span className="hint" role="status">
          {t("context.sources.count", { count: taken.length })}
        </span>
      </div>
      <ul className="pick-list" aria-label={t("context.sources.list")}>
        {rows.slice(0, limit).map(row)}
        {rows.length === 0 && (
          <li className="hint">{t(typed ? "documents.empty.noMatch" : "documents.empty.title")}</li>
        )}
        {rows.length > limit && (
          <li>
            <Button small look="quiet" onClick={() => setLimit(limit + PAGE)}>
              {t("common.showMore")}
            </Button>
          </li>
        )}
      </ul>
    </div>
  );
}
