// The view of a session is most of the page's code. The first screen needs none of it, and does not wait for it.

import { useEffect, type ComponentProps } from "react";
import { lazyModule } from "../kit/lazy";
import { Loading } from "../kit/states";
import type { SessionView } from "./SessionView";

const load = () => import("./SessionView");
const useSessionView = lazyModule(load);

/** Long enough for a screen to be drawn, and shorter than any unlock. */
const PRELOAD_MS = 250;

export function usePreloadedSessionView() {
  useEffect(() => {
    const timer = setTimeout(() => void load().catch(() => {}), PRELOAD_MS);
    return () => clearTimeout(timer);
  }, []);
}

export function LateSessionView(props: ComponentProps<typeof SessionView>) {
  const module = useSessionView();
  return module ? <module.SessionView {...props} /> : <Loading />;
}
