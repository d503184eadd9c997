// Draws a part of `afterFirstFrame.ts`, once that has loaded.

import type { ReactNode } from "react";
import { lazyModule } from "../kit/lazy";
import type * as Parts from "./afterFirstFrame";

const useParts = lazyModule(async () => {
  // A hidden page has no frames, and its menus must work all the same.
  if (!document.hidden) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return import("./afterFirstFrame");
});

export function Late({ children }: { children: (parts: typeof Parts) => ReactNode }) {
  const parts = useParts();
  return parts && children(parts);
}
