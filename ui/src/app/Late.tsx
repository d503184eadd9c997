// Draws a part of `afterFirstFrame.ts`, once that has loaded.

import type { ReactNode } from "react";
import { lazyModule } from "../kit/lazy";
import type * as Parts from "./afterFirstFrame";

export const useLateParts = lazyModule(() => import("./afterFirstFrame"));

export function Late({ children }: { children: (parts: typeof Parts) => ReactNode }) {
  const parts = useLateParts();
  return parts && children(parts);
}
