// The sessions that this window has open, and how they begin and end.

import { callApp, lockSession, refreshApp } from "../api/client";
import { Failure } from "../api/failure";
import type { Handle, WorkspaceId } from "../api/generated";
import { onEvent, sessions, subscribe, type OpenSession } from "../api/shell";
import { visitStore } from "../features/guest/visit";
import { createStore } from "../kit/store";
import { enter, go, place, recall, remember, RESTORE } from "./place";
import { preferences, preferencesSaved } from "./preferences";

type Sessions =
  { phase: "starting" | "locking" } | { phase: "failed"; failure: Failure } | { phase: "ready"; open: OpenSession[] };

export const sessionStore = createStore<Sessions>({ phase: "starting" });

function openSessions() {
  const state = sessionStore.get();
  return state.phase === "ready" ? state.open : [];
}

const locksOnSwitch = () => preferences()?.lock_on_switch;

/** The shell reloads the page when a session ends. Should it not, the page does so itself after this long. */
const RELOAD_MS = 3000;

function awaitReload() {
  sessionStore.set({ phase: "locking" });
  setTimeout(() => location.reload(), RELOAD_MS);
}

const lastWords = new Set<() => Promise<unknown>>([preferencesSaved]);

/** How long a lock waits for what is still to be saved. */
const LAST_WORDS_MS = 300;

/** Has `save` run before any session ends, and gives the function that calls this off. */
export function beforeLock(save: () => Promise<unknown>) {
  lastWords.add(save);
  return () => void lastWords.delete(save);
}

/** Takes everything off the screen at once, and then has `ending` end sessions. */
async function end(ending: () => Promise<unknown>[]) {
  const saved = Promise.allSettled([...lastWords].map((save) => save()));
  sessionStore.set({ phase: "locking" });
  await Promise.race([saved, new Promise((resolve) => setTimeout(resolve, LAST_WORDS_MS))]);
  await Promise.allSettled(ending());
  awaitReload();
}

export async function startSessions() {
  onEvent((event) => {
    if (event.kind === "locked") awaitReload();
    if (event.kind === "changed") void refreshApp("list_workspaces");
  });
  try {
    // The shell takes these in order, so a lock after the list of sessions is heard.
    const [, open, visit] = await Promise.all([subscribe(), sessions(), callApp("describe_guest_mode", {})]);
    visitStore.set(visit);
    if (sessionStore.get().phase === "starting") sessionStore.set({ phase: "ready", open });
  } catch (error) {
    sessionStore.set({ phase: "failed", failure: Failure.from(error) });
  }
}

export function addSession(workspace: WorkspaceId, handle: Handle) {
  // The user may have switched away while the passphrase was checked.
  if (locksOnSwitch() && place.get().workspace !== workspace) void end(() => [lockSession(handle)]);
  else if (sessionStore.get().phase === "ready") {
    sessionStore.set({ phase: "ready", open: [{ workspace, handle }, ...openSessions()] });
    void addLinkedSessions();
  }
}

/** Learns of the sessions that an unlock has opened in linked workspaces. If that fails, they ask for their passphrases. */
export async function addLinkedSessions() {
  const all = await sessions().catch(() => []);
  const added = all.filter(({ workspace }) => !openSessions().some((known) => known.workspace === workspace));
  if (added.length > 0 && sessionStore.get().phase === "ready") {
    sessionStore.set({ phase: "ready", open: [...openSessions(), ...added] });
  }
}

export function lock(workspace: WorkspaceId) {
  const handles = openSessions().flatMap((session) => (session.workspace === workspace ? [session.handle] : []));
  if (handles.length > 0) void end(() => handles.map(lockSession));
}

/** It also matters when nothing is open, as remembered workspaces then need their passphrases. */
export async function lockAll() {
  const ending = () => [callApp("lock_all", {})];
  if ((await sessions()).length > 0) return end(ending);
  await Promise.allSettled(ending());
  await refreshApp("list_workspaces");
}

/** Goes to another workspace, or with `null` to the form for a new one. */
export function switchWorkspace(from: WorkspaceId | null, to: WorkspaceId | null) {
  if (from !== null && from === to) return;
  // The hash carries this through the reload that "Lock on switch" causes.
  remember({ opening: openSessions().some(({ workspace }) => workspace === to) ? null : to });
  enter(to);
  if (from && locksOnSwitch()) lock(from);
}

/** Whether the user has just switched to this locked workspace, and not been left there by a lock. */
export const isSwitchedTo = (workspace: WorkspaceId) => recall("opening") === workspace;

export const forgetSwitch = () => remember({ opening: null });

export function switchToRestore(from: WorkspaceId | null) {
  switchWorkspace(from, null);
  go("create", RESTORE);
}
