// Positions in an opened document: its leaves, where some words stand, and what has been selected.

import type { OpenedDocument, Span, Stretch } from "../../api/generated";
import { formatList, formatPlace } from "../../kit/format";
import { t } from "../../locales";
import { sourceName } from "../source/source";

export interface Spot extends Span {
  sheet: number;
}

/** What is laid out at once: a drawn page, or some paragraphs. */
export interface Leaf extends Spot {
  page: number | null;
  drawn: boolean;
}

/** In characters. */
const LEAF = 3000;

export function leavesOf({ sheets }: OpenedDocument, drawn: boolean): Leaf[] {
  return sheets.flatMap(({ page, text }, sheet): Leaf[] => {
    if (drawn && page !== null) return [{ sheet, page, drawn, start: 0, end: text.length }];
    const leaves: Leaf[] = [];
    for (let start = 0; start < text.length || leaves.length === 0; start = leaves.at(-1)?.end ?? 0) {
      const ahead = text.slice(start + LEAF, start + 3 * LEAF);
      const gap = ["\n\n", "\n", " "].find((each) => ahead.includes(each));
      const end = start + LEAF + (gap ? ahead.indexOf(gap) + gap.length : ahead.length);
      leaves.push({ sheet, page, drawn: false, start, end: Math.min(end, text.length) });
    }
    return leaves;
  });
}

const isBefore = (one: { sheet: number; start: number }, sheet: number, start: number) =>
  one.sheet < sheet || (one.sheet === sheet && one.start <= start);

export const leafAt = (leaves: Leaf[], { sheet, start }: Spot) =>
  Math.max(0, leaves.filter((leaf) => isBefore(leaf, sheet, start)).length - 1);

export const placeAt = ({ places }: OpenedDocument, sheet: number, start: number) =>
  places.filter((place) => isBefore(place, sheet, start)).at(-1)?.place ?? null;

export interface Sought {
  page?: number | null;
  passage?: string;
  place?: string | null;
}

/** Where a quote stands. Of several places, the one in its clause and on its page. Without the quote, the page's top. */
export function locate(opened: OpenedDocument, { page, passage, place }: Sought): Spot | undefined {
  const spots = opened.sheets.flatMap(({ text }, sheet) => {
    const found: Spot[] = [];
    if (!passage) return found;
    for (let start = text.indexOf(passage); start >= 0 && found.length < 50; start = text.indexOf(passage, start + 1)) {
      found.push({ sheet, start, end: start + passage.length });
    }
    return found;
  });
  const onPage = spots.filter(({ sheet }) => opened.sheets[sheet]?.page === (page ?? null));
  const best = onPage.find(({ sheet, start }) => placeAt(opened, sheet, start) === place) ?? onPage[0] ?? spots[0];
  const sheet = page ? opened.sheets.findIndex((other) => other.page === page) : -1;
  return best ?? (sheet < 0 ? undefined : { sheet, start: 0, end: 0 });
}

/** The stored words behind the selection. Each element with words says where they begin. */
export function selected(root: HTMLElement, { sheets }: OpenedDocument): Stretch[] {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || !root.contains(selection.anchorNode)) return [];
  const range = selection.getRangeAt(0);
  const spans = new Map<number, Span>();
  for (const element of root.querySelectorAll<HTMLElement>("[data-start]")) {
    if (!range.intersectsNode(element)) continue;
    const [sheet, at, words] = [Number(element.dataset.sheet), Number(element.dataset.start), element.firstChild];
    const start = at + (range.startContainer === words ? range.startOffset : 0);
    const end = at + (range.endContainer === words ? range.endOffset : (words?.textContent?.length ?? 0));
    const known = spans.get(sheet) ?? { start, end };
    spans.set(sheet, { start: Math.min(known.start, start), end: Math.max(known.end, end) });
  }
  return [...spans]
    .sort(([one], [other]) => one - other)
    .map(([sheet, { start, end }]) => ({ sheet, start, text: sheets[sheet]?.text.slice(start, end) ?? "" }))
    .filter(({ text }) => text.trim() !== "");
}

export const wordsOf = (stretches: Stretch[]) => stretches.map(({ text }) => text.trim()).join("\n");

export function withReference(opened: OpenedDocument, stretches: Stretch[]): string {
  const { sheet, start } = stretches[0] ?? { sheet: 0, start: 0 };
  const name = sourceName({ name: opened.name, page: opened.sheets[sheet]?.page ?? null });
  const source = formatList([name, formatPlace(placeAt(opened, sheet, start))]);
  return t("documents.source.reference", { quote: wordsOf(stretches), source });
}
