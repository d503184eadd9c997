// The arrow keys walk the history, from its search field down.

import type { KeyboardEvent } from "react";

export function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, .nav-entry")];
  const at = stops.indexOf(event.target as HTMLElement);
  const ends = at > 0 ? { Home: 1, End: stops.length - 1 } : { Enter: 1 };
  const next = ({ ArrowUp: at - 1, ArrowDown: at + 1, ...ends } as Partial<Record<string, number>>)[event.key];
  if (at < 0 || next === undefined) return;
  event.preventDefault();
  stops[next]?.focus();
}
