// Whether the guide is open, and at which page.

import { createStore } from "../../kit/store";

export const FRONT_PAGE = "README.md";

/** The page outlasts a closing, so that its steps can be followed one by one. */
export const guideStore = createStore({ open: false, page: FRONT_PAGE });

/** `page` is a file in `docs/guide`. */
export const openGuide = (page = guideStore.get().page) => guideStore.set({ open: true, page });

export const closeGuide = () => guideStore.set({ ...guideStore.get(), open: false });
