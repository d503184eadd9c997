// The palette of an unlocked workspace, which also has its views, what it holds, and export and import.

import { FileDown, FileUp, FolderInput } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useRead, useSessionInfo } from "../../api/session";
import { go, usePlace } from "../../app/place";
import { useViews } from "../../app/views";
import { shortcutLabel } from "../../kit/shortcuts";
import { t } from "../../locales";
import { ExportOneDialog, ExportSomeDialog, ExportWorkspaceDialog } from "../exchange/ExportDialogs";
import { ImportDialog } from "../exchange/ImportDialog";
import { useContents } from "./contents";
import type { Entry } from "./Palette";
import { CommandPalette, Switching } from "./Switching";

/** `onAddFolder` is `null` for a member who may add none. */
export function SessionSwitching({ onAddFolder }: Pick<Props, "onAddFolder">) {
  const { workspace } = useSessionInfo();
  // A dialog outlasts the palette that has opened it.
  const [dialog, setDialog] = useState<ReactNode>(null);
  return (
    <>
      <Switching
        workspace={workspace.id}
        palette={(onClose) => <SessionPalette onAddFolder={onAddFolder} onDialog={setDialog} onClose={onClose} />}
      />
      {dialog}
    </>
  );
}

interface Props {
  onAddFolder: (() => void) | null;
  onDialog: (dialog: ReactNode) => void;
  onClose: () => void;
}

function SessionPalette({ onAddFolder, onDialog, onClose }: Props) {
  const { workspace } = useSessionInfo();
  const { work, foot } = useViews();
  const place = usePlace();
  const contents = useContents();
  const shown = useRead("list_conversations", {}).data?.find(({ id }) => place.view === "chat" && id === place.id);
  const views = [...work, ...foot].map(({ view, icon: Icon, label, shortcut }) => ({
    id: view,
    label,
    icon: <Icon />,
    note: shortcut ? shortcutLabel(shortcut) : t("common.palette.view"),
    run: () => go(view),
  }));

  const done = () => onDialog(null);
  const opening = (label: string, icon: ReactNode, dialog: ReactNode): Entry => ({
    id: label,
    label,
    icon,
    run: () => onDialog(dialog),
  });
  const exchange = [
    shown &&
      opening(
        t("exchange.export.this"),
        <FileDown />,
        <ExportOneDialog conversation={shown.id} title={shown.title} onClose={done} />,
      ),
    opening(t("exchange.export.some"), <FileDown />, <ExportSomeDialog onClose={done} />),
    opening(t("exchange.export.all"), <FileDown />, <ExportWorkspaceDialog onClose={done} />),
    opening(t("exchange.import.title"), <FileUp />, <ImportDialog onClose={done} />),
    onAddFolder && { id: "addFolder", label: t("documents.addDirectory"), icon: <FolderInput />, run: onAddFolder },
  ].filter((entry) => !!entry);

  return (
    <CommandPalette workspace={workspace.id} views={views} contents={[...exchange, ...contents]} onClose={onClose} />
  );
}
