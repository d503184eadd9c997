// Tells core that someone is at the window, so that the idle time starts anew.

import { callApp } from "../api/client";

const EVERY_MS = 10_000;

export function reportUse() {
  let reported = -Infinity;
  let pointer = "";

  function note() {
    // The wall clock may jump, and must not silence these reports.
    if (performance.now() - reported < EVERY_MS) return;
    reported = performance.now();
    callApp("note_activity", {}).catch(() => {});
  }

  function moved({ screenX, screenY }: PointerEvent) {
    // The web view also reports a move when the page changes under a pointer that rests.
    const now = `${screenX} ${screenY}`;
    if (now !== pointer) note();
    pointer = now;
  }

  const options = { capture: true, passive: true };
  for (const kind of ["keydown", "input", "pointerdown", "wheel"]) window.addEventListener(kind, note, options);
  window.addEventListener("pointermove", moved, options);
}
