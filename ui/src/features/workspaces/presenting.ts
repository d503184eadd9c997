// Presenting mode, in which the window knows of no workspace but the one that it shows.

import { useAppRead } from "../../api/client";
import type { Workspace, WorkspaceId } from "../../api/generated";
import { enter } from "../../app/place";
import { changePreferences } from "../../app/preferences";

export const usePresenting = () => useAppRead("get_preferences").data?.presenting ?? false;

/** The workspaces that may be named beside this one. Whatever lists workspaces takes them from here. */
export function useVisibleWorkspaces(shown: WorkspaceId | null): Workspace[] {
  const all = useAppRead("list_workspaces").data ?? [];
  return usePresenting() ? all.filter(({ id }) => id === shown) : all;
}

export function setPresenting(shown: WorkspaceId | null, presenting: boolean) {
  // Until the user has chosen a workspace, the place names none.
  if (shown) enter(shown);
  // If it cannot be saved, the window goes back to the mode that it was in, for all to see.
  changePreferences({ presenting }).catch(() => {});
}
