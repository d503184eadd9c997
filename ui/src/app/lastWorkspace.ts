// The workspace that the window starts with: the one that it last showed unlocked.

import { useEffect } from "react";
import type { Workspace, WorkspaceId } from "../api/generated";
import { changePreferences, preferences } from "./preferences";

/** The first by name stands in for one that has gone. */
export const lastWorkspace = (workspaces: Workspace[]) =>
  workspaces.find(({ id }) => id === preferences()?.last_workspace) ?? workspaces[0];

export function useKeptAsLast(unlocked: WorkspaceId | undefined) {
  useEffect(() => {
    if (!unlocked || preferences()?.last_workspace === unlocked) return;
    // If it cannot be saved, that costs a switch at the next start, which is not worth a message.
    changePreferences({ last_workspace: unlocked }).catch(() => {});
  }, [unlocked]);
}
