// What the first frame needs. It is asked for before the rest of the page's code runs, so that the shell answers meanwhile.

import { readAhead } from "../api/client";
import { startSessions } from "./sessions";

export const sessionsKnown = startSessions();

// Until the font is there, the web view would search the system's for another, and lay the page out twice.
const font = document.fonts.load('1em "Inter Variable"').catch(() => {});

export const firstAnswers = Promise.all([
  sessionsKnown,
  font,
  readAhead("get_preferences"),
  readAhead("list_workspaces"),
]);
