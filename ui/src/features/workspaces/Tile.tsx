// What stands for a workspace in a list or a heading.

import "./workspaces.css";

import type { Workspace } from "../../api/generated";
import { t } from "../../locales";

export const nameOf = (workspace: Workspace) => workspace.name || t("workspaces.unnamed");

export function Tile({ workspace, large }: { workspace: Workspace; large?: boolean }) {
  const initial = ([...workspace.name][0] ?? "?").toUpperCase();
  return (
    <span className={large ? "tile large" : "tile"} data-colour={workspace.colour} data-initial={initial} aria-hidden />
  );
}
