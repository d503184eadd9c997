// The ways from the workspace that is shown to anywhere else: its keys, and what the palette offers.

import { ArchiveRestore, ChevronRight, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { WorkspaceId } from "../../api/generated";
import { Late } from "../../app/Late";
import { switchToRestore, switchWorkspace } from "../../app/sessions";
import {
  commands,
  keysLabel,
  noDialog,
  runCommand,
  shortcutLabel,
  useCommandKey,
  useShortcut,
} from "../../kit/shortcuts";
import { useStore } from "../../kit/store";
import { t } from "../../locales";
import { setPresenting, usePresenting, useVisibleWorkspaces } from "../workspaces/presenting";
import { nameOf, Tile } from "../workspaces/Tile";
import { commandLabel } from "./labels";
import type { Entry } from "./Palette";

const ACTIONS = [
  "temporaryChat",
  "addDocuments",
  "searchHistory",
  "guide",
  "presenting",
  "lock",
  "lockAll",
  "zoomIn",
  "zoomOut",
  "zoomReset",
] as const;

interface SwitchingProps {
  workspace: WorkspaceId;
  /** A session's own palette, which the first screen need not load. */
  palette?: (onClose: () => void) => ReactNode;
}

export function Switching({ workspace, palette }: SwitchingProps) {
  const [open, setOpen] = useState(false);
  const presenting = usePresenting();
  const workspaces = useVisibleWorkspaces(workspace);
  useShortcut("palette", () => setOpen(!open && noDialog()));
  useShortcut("presenting", () => setPresenting(workspace, !presenting));
  useCommandKey(({ code, shiftKey }) => {
    const chosen = workspaces[Number(/^Digit([1-9])$/.exec(code)?.[1]) - 1];
    if (!chosen || shiftKey || !noDialog()) return false;
    switchWorkspace(workspace, chosen.id);
    return true;
  });
  const close = () => setOpen(false);
  return open && (palette?.(close) ?? <CommandPalette workspace={workspace} onClose={close} />);
}

interface Props {
  workspace: WorkspaceId;
  onClose: () => void;
  views?: Entry[];
  contents?: Entry[];
}

/** The workspaces and the commands, with what a session adds to them. */
export function CommandPalette({ workspace, onClose, views = [], contents = [] }: Props) {
  const presenting = usePresenting();
  const offered = useStore(commands);
  const others = useVisibleWorkspaces(workspace)
    .map((other, index) => ({
      id: other.id,
      label: nameOf(other),
      icon: <Tile workspace={other} />,
      note: index < 9 ? keysLabel(String(index + 1)) : t("common.workspace"),
      run: () => switchWorkspace(workspace, other.id),
    }))
    .filter(({ id }) => id !== workspace);
  const actions: Entry[] = ACTIONS.filter((name) => offered[name]).map((name) => ({
    id: name,
    label: commandLabel(name, presenting),
    icon: <ChevronRight />,
    note: shortcutLabel(name),
    run: () => runCommand(name),
  }));
  if (!presenting) {
    actions.push(
      { id: "new", label: t("workspaces.new"), icon: <Plus />, run: () => switchWorkspace(workspace, null) },
      {
        id: "restore",
        label: t("backups.restore.title"),
        icon: <ArchiveRestore />,
        run: () => switchToRestore(workspace),
      },
    );
  }
  return (
    <Late>
      {({ Palette }) => <Palette entries={[...others, ...views, ...actions, ...contents]} onClose={onClose} />}
    </Late>
  );
}
