// A conversation, a document or the workspace, as one line of a list.

import { FileText, FolderLock, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Erased } from "../../api/generated";
import { t } from "../../locales";

const ICONS = { conversation: MessageSquare, document: FileText, workspace: FolderLock };

/** What has no name, or has lost it with its erasure, is called by its kind. */
export const itemName = ({ item, name }: Erased) => name || t(`trash.kinds.${item?.kind ?? "workspace"}`);

export function ItemRow({ item, name, text, children }: Erased & { text?: string; children?: ReactNode }) {
  const kind = item?.kind ?? "workspace";
  const Icon = ICONS[kind];
  return (
    <li className="row">
      <Icon role="img" aria-label={t(`trash.kinds.${kind}`)} />
      <div className="grow">
        <strong className="clip" title={name}>
          <bdi>{itemName({ item, name })}</bdi>
        </strong>
        {text && <p className="hint">{text}</p>}
      </div>
      {children}
    </li>
  );
}
