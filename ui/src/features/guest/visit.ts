// Whether the window is a guest's. The page is reloaded when that changes, so it is asked once.

import type { GuestMode } from "../../api/generated";
import { createStore, useStore } from "../../kit/store";

export const visitStore = createStore<GuestMode | null>(null);

export const useVisit = () => useStore(visitStore);
