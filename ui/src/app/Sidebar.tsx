// The left column: the workspace switcher, the history, and the way to the other views.

import {
  Activity,
  Brain,
  Cpu,
  Files,
  Search,
  Settings,
  SquarePen,
  Ticket,
  Trash2,
  UserPlus,
  Users,
  type LucideIcon,
} from "lucide-react";
import { useSessionInfo } from "../api/session";
import { History } from "../features/history/History";
import { DownloadStatus } from "../features/models/DownloadStatus";
import { Switcher } from "../features/workspaces/Switcher";
import { shortcutLabel, type Shortcut } from "../kit/shortcuts";
import { t } from "../locales";
import { go, usePlace, type View } from "./place";
import { Reminders } from "./Reminders";

export function Sidebar() {
  const { workspace, is_admin, name } = useSessionInfo();
  const { shared } = workspace;
  return (
    <div className="sidebar">
      <Switcher workspace={workspace} person={shared ? name : undefined} />
      <nav aria-label={t("common.work")}>
        <Entry view="chat" icon={SquarePen} label={t("chat.new")} shortcut="newConversation" />
        <Entry view="search" icon={Search} label={t("documents.search.title")} shortcut="search" />
        <Entry view="documents" icon={Files} label={t("documents.title")} />
        <Entry view="memory" icon={Brain} label={t("memory.title")} />
      </nav>
      <History />
      <DownloadStatus />
      <Reminders />
      <nav className="sidebar-foot" aria-label={t("common.workspace")}>
        {is_admin && (
          <Entry view="people" icon={shared ? Users : UserPlus} label={t(shared ? "people.title" : "people.invite")} />
        )}
        <Entry view="passes" icon={Ticket} label={t("passes.title")} />
        {shared && <Entry view="activity" icon={Activity} label={t("activity.title")} />}
        <Entry view="trash" icon={Trash2} label={t("trash.title")} />
        <Entry view="models" icon={Cpu} label={t("models.view")} />
        <Entry view="settings" icon={Settings} label={t("settings.title")} />
      </nav>
    </div>
  );
}

interface EntryProps {
  view: View;
  icon: LucideIcon;
  label: string;
  shortcut?: Shortcut;
}

function Entry({ view, icon: Icon, label, shortcut }: EntryProps) {
  const place = usePlace();
  const shown = place.view === "records" ? "documents" : place.view;
  const current = shown === view && (view !== "chat" || place.id === null);
  return (
    <button className="nav-entry" aria-current={current ? "page" : undefined} onClick={() => go(view)}>
      <Icon />
      <span className="grow clip">{label}</span>
      {shortcut && <kbd aria-hidden data-keys={shortcutLabel(shortcut)} />}
    </button>
  );
}
