// The kinds of item on the desk.

import { CalendarClock, NotebookPen, TableProperties } from "lucide-react";

export const DESK_ICONS = { review: TableProperties, note: NotebookPen, chronology: CalendarClock };
