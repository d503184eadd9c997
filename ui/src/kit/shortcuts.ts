// Keyboard shortcuts, with Command on macOS and Control elsewhere.

import { useEffect, useEffectEvent } from "react";
import { t } from "../locales";

const MAC = navigator.userAgent.includes("Mac");

export const SHORTCUTS = {
  newConversation: { key: "n", code: "KeyN", shift: false },
  temporaryChat: { key: "n", code: "KeyN", shift: true },
  searchHistory: { key: "f", code: "KeyF", shift: true },
  search: { key: "k", code: "KeyK", shift: false },
  settings: { key: ",", code: "Comma", shift: false },
  undo: { key: "z", code: "KeyZ", shift: false },
  lock: { key: "l", code: "KeyL", shift: false },
  lockAll: { key: "l", code: "KeyL", shift: true },
};

export type Shortcut = keyof typeof SHORTCUTS;

export function shortcutLabel(name: Shortcut): string {
  const { key, shift } = SHORTCUTS[name];
  if (MAC) return `${shift ? "⇧" : ""}⌘${key.toUpperCase()}`;
  return t(shift ? "common.controlShift" : "common.control", { key: key.toUpperCase() });
}

/** Where `applies` says no, the keys keep their usual meaning. */
export function useShortcut(name: Shortcut, action: () => void, applies = () => true) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, code, shift } = SHORTCUTS[name];
    // On a layout without Latin letters, the key's place stands in for its letter.
    const pressed = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() === key : event.code === code;
    if (pressed && (MAC ? event.metaKey : event.ctrlKey) && event.shiftKey === shift && !event.altKey && applies()) {
      event.preventDefault();
      action();
    }
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    // Capturing makes locking work from inside a menu or dialog too.
    window.addEventListener("keydown", listener, true);
    return () => window.removeEventListener("keydown", listener, true);
  }, []);
}

/** Whether a key belongs to an input method. WebKit ends the composition before it reports Enter, as key 229. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;
