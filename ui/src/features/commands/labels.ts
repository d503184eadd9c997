// What the menus and the palette call each command.

import type { Shortcut } from "../../kit/shortcuts";
import { t } from "../../locales";

const LABELS = {
  palette: "common.palette.title",
  newConversation: "chat.new",
  temporaryChat: "chat.temporary.title",
  search: "settings.shortcuts.search",
  searchHistory: "chat.history.search",
  documents: "documents.title",
  addDocuments: "documents.add",
  settings: "settings.title",
  guide: "common.guide.title",
  undo: "common.undo",
  presenting: "workspaces.presenting.start",
  lock: "workspaces.lock",
  lockAll: "workspaces.lockAll",
  zoomIn: "settings.shortcuts.zoomIn",
  zoomOut: "settings.shortcuts.zoomOut",
  zoomReset: "settings.shortcuts.zoomReset",
} as const;

export const commandLabel = (name: Shortcut, presenting: boolean) =>
  t(name === "presenting" && presenting ? "workspaces.presenting.stop" : LABELS[name]);
