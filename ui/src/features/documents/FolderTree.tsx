// The folders, nested, and the way to the watched folders.

import { ChevronDown, ChevronRight, Files, Folder as FolderIcon, FolderSync, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Folder, FolderId } from "../../api/generated";
import { useSessionInfo } from "../../api/session";
import { go } from "../../app/place";
import { IconButton } from "../../kit/Button";
import { nameOrder } from "../../kit/format";
import { t } from "../../locales";
import { useWatches } from "./WatchedFolders";

/** This stands in the place of a folder's id for the list of watched folders. */
export const WATCHED = "watched";

interface Props {
  folders: Folder[];
  current: string | undefined;
}

export function FolderTree({ folders, current }: Props) {
  const { is_admin } = useSessionInfo();
  const anyUnavailable = useWatches().data?.some(({ available }) => !available);
  const [top] = folders;
  if (!top || (folders.length === 1 && !is_admin)) return null;

  const below = new Map<FolderId | null, Folder[]>();
  const order = nameOrder();
  for (const folder of folders.toSorted((a, b) => order(a.name, b.name))) {
    const siblings = below.get(folder.parent) ?? [];
    siblings.push(folder);
    below.set(folder.parent, siblings);
  }

  return (
    <nav className="folder-tree" aria-label={t("documents.folders")}>
      <button className="nav-entry" aria-current={current === top.id || undefined} onClick={() => go("documents")}>
        <Files />
        <span className="grow">{t("documents.all")}</span>
      </button>
      <ul>
        {below.get(top.id)?.map((folder) => (
          <Branch key={folder.id} folder={folder} below={below} current={current} />
        ))}
      </ul>
      {is_admin && (
        <button
          className="nav-entry"
          aria-current={current === WATCHED || undefined}
          onClick={() => go("documents", WATCHED)}
        >
          <FolderSync />
          <span className="grow">{t("documents.watch.title")}</span>
          {anyUnavailable && (
            <TriangleAlert className="troubled" role="img" aria-label={t("documents.watch.unavailable")} />
          )}
        </button>
      )}
    </nav>
  );
}

function Branch({
  folder,
  below,
  current,
}: {
  folder: Folder;
  below: Map<FolderId | null, Folder[]>;
  current: Props["current"];
}) {
  const [expanded, setExpanded] = useState(true);
  const { id, name } = folder;
  const children = below.get(id);
  return (
    <li>
      <button
        className="nav-entry"
        title={name}
        aria-current={current === id || undefined}
        onClick={() => go("documents", id)}
      >
        <FolderIcon />
        <span className="clip" dir="auto">
          {name}
        </span>
      </button>
      {children && (
        <IconButton
          small
          icon={expanded ? ChevronDown : ChevronRight}
          label={t("documents.folder.below", { name })}
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        />
      )}
      {children && expanded && (
        <ul>
          {children.map((child) => (
            <Branch key={child.id} folder={child} below={below} current={current} />
          ))}
        </ul>
      )}
    </li>
  );
}
