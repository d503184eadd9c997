// Sorts conversations under the headings of the history.

import type { ConversationEntry } from "../../api/generated";
import { formatMonth } from "../../kit/format";
import { t } from "../../locales";

const RECENT = [
  ["today", 0],
  ["yesterday", 1],
  ["week", 7],
  ["month", 30],
] as const;

/** Groups entries, which come newest first, by the user's calendar days: not every day has 24 hours. */
export function groupByDate(entries: ConversationEntry[], now: Date): [string, ConversationEntry[]][] {
  const recent = RECENT.map(([name, days]) => ({
    heading: t(`chat.history.${name}`),
    start: new Date(now.getFullYear(), now.getMonth(), now.getDate() - days),
  }));
  const groups = new Map<string, ConversationEntry[]>();
  for (const entry of entries) {
    const time = new Date(entry.updated_at);
    const heading = recent.find(({ start }) => time >= start)?.heading ?? formatMonth(entry.updated_at);
    const group = groups.get(heading) ?? [];
    group.push(entry);
    groups.set(heading, group);
  }
  return [...groups];
}
