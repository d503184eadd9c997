// Changing the preferences that hold for every workspace.

import { appCache, callApp, refreshApp } from "../api/client";
import type { Preferences } from "../api/generated";

const KEY = { queryKey: ["get_preferences"] };

export const preferences = () => appCache.getQueryData<Preferences>(KEY.queryKey);

let saving: Promise<unknown> = Promise.resolve();

/** Shows a change without saving it. */
export function showPreferences(change: Partial<Preferences>) {
  const before = preferences();
  void appCache.cancelQueries(KEY, { revert: false });
  if (before) appCache.setQueryData(KEY.queryKey, { ...before, ...change });
}

/** Settles when the changes so far are stored. */
export const preferencesSaved = () => saving;

/** The change shows at once. Saves wait for one another, so that the last key that was pressed wins. */
export function changePreferences(change: Partial<Preferences>) {
  showPreferences(change);
  const wanted = preferences();
  const save = () => wanted && callApp("set_preferences", { preferences: wanted });
  const saved = (saving = saving.then(save, save));
  return saved.finally(() => saving === saved && refreshApp("get_preferences"));
}
