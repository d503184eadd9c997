// Commands and their keys, with Command on macOS and Control elsewhere. The menus and the palette run the same ones.

import { useEffect, useEffectEvent } from "react";
import { t } from "../locales";
import { createStore } from "./store";

export const MAC = navigator.userAgent.includes("Mac");

export const SHORTCUTS = {
  palette: { key: "k", code: "KeyK", shift: false },
  newConversation: { key: "n", code: "KeyN", shift: false },
  temporaryChat: { key: "n", code: "KeyN", shift: true },
  search: { key: "f", code: "KeyF", shift: false },
  searchHistory: { key: "f", code: "KeyF", shift: true },
  documents: { key: "d", code: "KeyD", shift: false },
  addDocuments: { key: "o", code: "KeyO", shift: false },
  settings: { key: ",", code: "Comma", shift: false },
  guide: { key: "g", code: "KeyG", shift: false },
  undo: { key: "z", code: "KeyZ", shift: false },
  presenting: { key: "p", code: "KeyP", shift: true },
  lock: { key: "l", code: "KeyL", shift: false },
  lockAll: { key: "l", code: "KeyL", shift: true },
  zoomIn: { key: "=", code: "Equal", shift: false },
  zoomOut: { key: "-", code: "Minus", shift: false },
  zoomReset: { key: "0", code: "Digit0", shift: false },
};

export type Shortcut = keyof typeof SHORTCUTS;

export function keysLabel(key: string, shift = false): string {
  if (MAC) return `${shift ? "⇧" : ""}⌘${key.toUpperCase()}`;
  return t(shift ? "common.controlShift" : "common.control", { key: key.toUpperCase() });
}

export const shortcutLabel = (name: Shortcut) => keysLabel(SHORTCUTS[name].key, SHORTCUTS[name].shift);

/** What each command does in the view that is shown. One that has no meaning there is missing. */
export const commands = createStore<Partial<Record<Shortcut, () => void>>>({});

export const runCommand = (name: Shortcut) => commands.get()[name]?.();

/** Hears each key that is pressed with Command or Control. `handle` tells whether it took the key. */
export function useCommandKey(handle: (event: KeyboardEvent) => boolean) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const held = (MAC ? event.metaKey : event.ctrlKey) && !event.altKey;
    if (held && !event.defaultPrevented && handle(event)) event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    // Capturing makes locking work from inside a menu or dialog too.
    window.addEventListener("keydown", listener, true);
    return () => window.removeEventListener("keydown", listener, true);
  }, []);
}

function isPressed(name: Shortcut, event: KeyboardEvent) {
  // Layouts differ in whether these two signs need Shift.
  if (name === "zoomIn" && (event.key === "+" || event.key === "=")) return true;
  const { key, code, shift } = SHORTCUTS[name];
  // On a layout without Latin letters, the key's place stands in for its letter.
  const pressed = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() === key : event.code === code;
  return pressed && event.shiftKey === shift;
}

/** The others would close an open dialog, and lose what was typed in it. */
const OVER_A_DIALOG: Shortcut[] = ["lock", "lockAll", "palette", "presenting", "zoomIn", "zoomOut", "zoomReset"];

/** Gives a command its meaning, or with `null` none. Where `applies` says no, the keys keep their usual one. */
export function useShortcut(name: Shortcut, action: (() => void) | null, suits = () => true) {
  const applies = () => suits() && (OVER_A_DIALOG.includes(name) || noDialog());
  const run = useEffectEvent(() => applies() && action?.());
  const offered = action !== null;
  useEffect(() => {
    if (!offered) return;
    commands.set({ ...commands.get(), [name]: () => run() });
    return () => commands.set({ ...commands.get(), [name]: undefined });
  }, [name, offered]);
  useCommandKey((event) => {
    if (!action || !isPressed(name, event) || !applies()) return false;
    action();
    return true;
  });
}

/** A dialog may hold what would be lost by leaving it, such as a new recovery key. */
export const noDialog = () => document.querySelector(".modal") === null;

/** Keeps the keys of an input method from every control, so that the Enter which ends a word sends nothing. */
export function useCompositionGuard() {
  useEffect(() => {
    function guard(event: KeyboardEvent) {
      // WebKit ends the composition before it reports Enter, as key 229.
      if (!event.isComposing && event.keyCode !== 229) return;
      event.stopPropagation();
      if (!event.isComposing && event.key === "Enter") event.preventDefault();
    }
    window.addEventListener("keydown", guard, true);
    return () => window.removeEventListener("keydown", guard, true);
  }, []);
}
