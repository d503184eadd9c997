// Whether the guide is open, and at which page.

import { recall, remember } from "../../app/place";
import { createStore } from "../../kit/store";

export const FRONT_PAGE = "README.md";

/** The page outlasts a closing and a lock, so that its steps can be followed one by one. */
export const guideStore = createStore({ open: false, page: recall("guide") ?? FRONT_PAGE });

/** `page` is a file in `docs/guide`. */
export function openGuide(page = guideStore.get().page) {
  remember({ guide: page });
  guideStore.set({ open: true, page });
}

export const closeGuide = () => guideStore.set({ ...guideStore.get(), open: false });
