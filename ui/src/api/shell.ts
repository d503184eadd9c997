// The desktop shell's commands, which are all that the page can do.

import { Channel, invoke } from "@tauri-apps/api/core";
import { t } from "../locales";
import { Failure } from "./failure";
import { TRAITS, type Event, type Handle, type Progress, type Ticket, type WorkspaceId } from "./generated";

export type OnProgress = (progress: Progress) => void;
export type Drop = { kind: "over" } | { kind: "left" } | { kind: "dropped"; ticket: Ticket; count: number };
export type Pickable =
  | { kind: "documents" | "attachments" | "document" | "directory" | "model" }
  | { kind: "directory"; title: string }
  | { kind: "export" | "export_directory" | "backup" | "backup_directory" }
  | { kind: "save" | "save_backup" | "save_receipt"; name: string };

export interface OpenSession {
  workspace: WorkspaceId;
  handle: Handle;
}

async function command<T>(name: string, parameters: Record<string, unknown> = {}): Promise<T> {
  try {
    return await invoke<T>(name, parameters);
  } catch (error) {
    throw Failure.from(error);
  }
}

/** Runs an operation. Progress travels apart from the result, so any that arrives after it is dropped. */
export async function call<T>(
  operation: keyof typeof TRAITS,
  handle: Handle | null,
  request: unknown,
  onProgress?: OnProgress,
) {
  let running = true;
  const progress = new Channel<Progress>((news) => {
    if (running) onProgress?.(news);
  });
  try {
    const send = (request: unknown) => command<T>("call", { operation, handle, request, progress });
    if (TRAITS[operation].travels === "plain") return await send(request);
    const { exchange } = await import("./sealed");
    return (await exchange(() => command<string>("sealing_key"), request, send)) as T;
  } finally {
    running = false;
  }
}

export const sessions = () => command<OpenSession[]>("sessions");

/** Shows the system's file dialog. The result is `null` if the user cancels. */
export function pick(what: Pickable) {
  const { kind } = what;
  const filtered = kind === "model" || kind === "export" || kind === "save_receipt";
  const words = { title: t(`language.dialogs.${kind}`), filter: filtered ? t(`language.filters.${kind}`) : undefined };
  return command<Ticket | null>("pick", { what: { ...words, ...what } });
}

function topic<T>() {
  const listeners = new Set<(value: T) => void>();
  return {
    emit: (value: T) => listeners.forEach((listener) => listener(value)),
    listen(listener: (value: T) => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

const events = topic<Event>();
const drops = topic<Drop>();
const choices = topic<string>();

export const onEvent = events.listen;
export const onDrop = drops.listen;
export const onMenuChoice = choices.listen;

/** Starts the flow of events, drops and choices in the menus, once for each page load. */
export const subscribe = () =>
  command("subscribe", {
    events: new Channel(events.emit),
    drops: new Channel(drops.emit),
    choices: new Channel(choices.emit),
  });

export type MenuRole =
  | ("about" | "undo" | "redo" | "cut" | "copy" | "paste" | "select_all" | "fullscreen" | "quit" | "services")
  | ("hide" | "hide_others" | "show_all" | "minimize" | "maximize" | "close_window" | "bring_all_to_front");

export type MenuItem =
  | { kind: "action"; id: string; label: string; accelerator: string }
  | { kind: "predefined"; role: MenuRole; label: string }
  | { kind: "separator" };

export interface Menu {
  label: string;
  role?: "window";
  items: MenuItem[];
}

export const setMenus = (menus: Menu[], enabled: string[]) => command("set_menu", { menus, enabled });

export const setZoom = (percent: number) => command("set_zoom", { factor: percent / 100 });
