// A conversation, a document or the workspace, as one line of a list.

import { FileText, FolderLock, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Erased } from "../../api/generated";
import { t } from "../../locales";
import { DESK_ICONS } from "../desk/kinds";

type Named = Omit<Erased, "desk"> & Partial<Erased>;

export const kindName = ({ item, desk }: Named) =>
  desk ? t(`desk.kinds.${desk}`) : t(`trash.kinds.${item?.kind ?? "workspace"}`);

const ICONS = { conversation: MessageSquare, document: FileText, workspace: FolderLock };

/** What has no name, or has lost it with its erasure, is called by its kind. */
export const itemName = (named: Named) => named.name || kindName(named);

export function ItemRow({ item, name, desk, text, children }: Named & { text?: string; children?: ReactNode }) {
  const Icon = desk ? DESK_ICONS[desk] : ICONS[item?.kind ?? "workspace"];
  return (
    <li className="row">
      <Icon role="img" aria-label={kindName({ item, name, desk })} />
      <div className="grow">
        <strong className="clip" title={name}>
          <bdi>{itemName({ item, name, desk })}</bdi>
        </strong>
        {text && <p className="hint">{text}</p>}
      </div>
      {children}
    </li>
  );
}
