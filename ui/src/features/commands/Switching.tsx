// The ways from the workspace that is shown to anywhere else: its keys, and what the palette offers.

import { ArchiveRestore, ChevronRight, MessageSquare, Plus } from "lucide-react";
import { useState } from "react";
import type { WorkspaceId } from "../../api/generated";
import { useRead } from "../../api/session";
import { go } from "../../app/place";
import { switchToRestore, switchWorkspace } from "../../app/sessions";
import { useViews } from "../../app/views";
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
import { nameOf, Tile } from "../workspaces/Switcher";
import { commandLabel } from "./labels";
import { Palette, type Entry } from "./Palette";

const ACTIONS = [
  "temporaryChat",
  "addDocuments",
  "searchHistory",
  "presenting",
  "lock",
  "lockAll",
  "zoomIn",
  "zoomOut",
  "zoomReset",
] as const;

/** With `unlocked`, it stands in that workspace's session, and the palette has its views and conversations too. */
export function Switching({ workspace, unlocked }: { workspace: WorkspaceId; unlocked?: boolean }) {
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
  const Shown = unlocked ? InSession : Outside;
  return open && <Shown workspace={workspace} onClose={() => setOpen(false)} />;
}

interface Props {
  workspace: WorkspaceId;
  onClose: () => void;
}

function InSession(props: Props) {
  const { work, foot } = useViews();
  const views = [...work, ...foot].map(({ view, icon: Icon, label, shortcut }) => ({
    id: view,
    label,
    icon: <Icon />,
    note: shortcut ? shortcutLabel(shortcut) : t("common.palette.view"),
    run: () => go(view),
  }));
  const conversations = (useRead("list_conversations", {}).data ?? []).map(({ id, title }) => ({
    id,
    label: title,
    icon: <MessageSquare />,
    note: t("common.palette.conversation"),
    run: () => go("chat", id),
  }));
  return <Outside {...props} views={views} conversations={conversations.filter(({ label }) => label)} />;
}

function Outside({
  workspace,
  onClose,
  views = [],
  conversations = [],
}: Props & { views?: Entry[]; conversations?: Entry[] }) {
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
  return <Palette entries={[...others, ...views, ...actions, ...conversations]} onClose={onClose} />;
}
