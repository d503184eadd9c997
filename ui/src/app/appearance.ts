// The zoom, the theme and the workspace's colour. The last two go on the root element, where dialogs inherit them too.

import { useLayoutEffect } from "react";
import type { Colour, Theme } from "../api/generated";
import { setZoom } from "../api/shell";
import { visitStore } from "../features/guest/visit";
import { useShortcut } from "../kit/shortcuts";
import { changePreferences, preferences, showPreferences } from "./preferences";

/** In percent. */
export const ZOOMS = [67, 80, 90, 100, 110, 125, 150, 175, 200, 250, 300];

export function useZoom(percent: number | undefined) {
  useLayoutEffect(() => {
    if (percent) setZoom(percent).catch(() => {});
  }, [percent]);

  function zoomTo(zoom: number | undefined) {
    if (!zoom) return;
    // A guest may need larger text too, but does not change the host's preferences.
    if (visitStore.get()) showPreferences({ zoom });
    else changePreferences({ zoom }).catch(() => {});
  }
  const now = () => preferences()?.zoom ?? 100;
  useShortcut("zoomIn", () => zoomTo(ZOOMS.find((zoom) => zoom > now())));
  useShortcut("zoomOut", () => zoomTo(ZOOMS.findLast((zoom) => zoom < now())));
  useShortcut("zoomReset", () => zoomTo(100));
}

export function useTheme(theme: Theme) {
  useLayoutEffect(() => {
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      document.documentElement.dataset.theme = theme === "system" ? (dark.matches ? "dark" : "light") : theme;
    };
    apply();
    dark.addEventListener("change", apply);
    return () => dark.removeEventListener("change", apply);
  }, [theme]);
}

export function useColour(colour: Colour) {
  useLayoutEffect(() => {
    document.documentElement.dataset.colour = colour;
  }, [colour]);
}
