// The views that a member can go to, as the sidebar and the palette offer them.

import {
  Activity,
  Brain,
  Cpu,
  Files,
  LampDesk,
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
import type { Shortcut } from "../kit/shortcuts";
import { t } from "../locales";
import type { View } from "./place";

export interface Way {
  view: View;
  icon: LucideIcon;
  label: string;
  shortcut?: Shortcut;
}

export function useViews(): { work: Way[]; foot: Way[] } {
  const { workspace, is_admin } = useSessionInfo();
  const { shared } = workspace;
  const foot: (Way | false)[] = [
    { view: "passes", icon: Ticket, label: t("passes.title") },
    is_admin && {
      view: "people",
      icon: shared ? Users : UserPlus,
      label: t(shared ? "people.title" : "people.invite"),
    },
    { view: "activity", icon: Activity, label: t("activity.title") },
    { view: "trash", icon: Trash2, label: t("trash.title") },
    { view: "models", icon: Cpu, label: t("models.view") },
    { view: "settings", icon: Settings, label: t("settings.title"), shortcut: "settings" },
  ];
  return {
    work: [
      { view: "chat", icon: SquarePen, label: t("chat.new"), shortcut: "newConversation" },
      { view: "search", icon: Search, label: t("documents.search.title"), shortcut: "search" },
      { view: "documents", icon: Files, label: t("documents.title"), shortcut: "documents" },
      { view: "desk", icon: LampDesk, label: t("desk.title") },
      { view: "memory", icon: Brain, label: t("memory.title") },
    ],
    foot: foot.filter((way) => way !== false),
  };
}
