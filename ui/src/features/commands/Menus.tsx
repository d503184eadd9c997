// The system's menus. They name no workspace, as they outlast a lock and other programs can read them.

import { useEffect } from "react";
import { onMenuChoice, setMenus, type Menu, type MenuItem, type MenuRole } from "../../api/shell";
import { commands, MAC, runCommand, SHORTCUTS, type Shortcut } from "../../kit/shortcuts";
import { useStore } from "../../kit/store";
import { t } from "../../locales";
import { usePresenting } from "../workspaces/presenting";
import { commandLabel } from "./labels";

const LINE: MenuItem = { kind: "separator" };

const system = (...roles: MenuRole[]) =>
  roles.map((role): MenuItem => ({ kind: "predefined", role, label: t(`common.menu.${role}`) }));

function describe(presenting: boolean): Menu[] {
  const own = (...names: Shortcut[]) =>
    names.map((id): MenuItem => ({
      kind: "action",
      id,
      label: commandLabel(id, presenting).replaceAll("&", "&&"),
      accelerator: `CmdOrCtrl+${SHORTCUTS[id].shift ? "Shift+" : ""}${SHORTCUTS[id].code}`,
    }));
  const menu = (name: "file" | "edit" | "view" | "window" | "help", ...groups: MenuItem[][]): Menu => ({
    label: t(`common.menu.${name}`),
    items: groups.flatMap((group) => [LINE, ...group]).slice(1),
  });

  const file = [own("newConversation", "temporaryChat", "addDocuments"), own("lock", "lockAll")];
  const editing = [system("cut", "copy", "paste", "select_all"), own("search", "searchHistory")];
  const view = menu(
    "view",
    own("palette", "documents", "presenting"),
    own("zoomIn", "zoomOut", "zoomReset"),
    system("fullscreen"),
  );
  if (!MAC) {
    return [
      menu("file", ...file, own("settings"), system("quit")),
      menu("edit", ...editing),
      view,
      menu("help", own("guide"), system("about")),
    ];
  }
  const application = [system("services"), system("hide", "hide_others", "show_all"), system("quit")];
  return [
    { ...menu("file", system("about"), own("settings"), ...application), label: "Carrel" },
    menu("file", ...file, system("close_window")),
    menu("edit", system("undo", "redo"), ...editing),
    view,
    { ...menu("window", system("minimize", "maximize"), system("bring_all_to_front")), role: "window" },
    menu("help", own("guide")),
  ];
}

export function Menus() {
  const offered = useStore(commands);
  const presenting = usePresenting();
  useEffect(() => onMenuChoice((id) => runCommand(id as Shortcut)), []);
  useEffect(() => {
    const enabled = (Object.keys(offered) as Shortcut[]).filter((name) => offered[name]);
    // Without menus, the keys and the palette still reach every command.
    setMenus(describe(presenting), enabled).catch(() => {});
  }, [offered, presenting]);
  return null;
}
