import { expect, test } from "vitest";
import type { OpenedDocument } from "../../api/generated";
import { leafAt, leavesOf, locate } from "./text";

const opened = (text: string, places: OpenedDocument["places"] = []) =>
  ({ sheets: [{ page: null, text }], places }) as OpenedDocument;

test("the leaves of a long text hold all of it, once", () => {
  for (const text of ["", "x".repeat(25_000), "A short paragraph.\n\n".repeat(900)]) {
    const leaves = leavesOf(opened(text), false);
    expect(leaves.map(({ start, end }) => text.slice(start, end)).join("")).toBe(text);
    expect(leafAt(leaves, { sheet: 0, start: text.length, end: text.length })).toBe(leaves.length - 1);
  }
});

test("words that stand twice are found in the clause that was cited", () => {
  const places = [0, 12].map((start, at) => ({ sheet: 0, start, place: `cl. ${at + 1}` }));
  const spot = locate(opened("1. No fee.\n\n2. No fee.", places), { passage: "No fee.", place: "cl. 2" });
  expect(spot).toEqual({ sheet: 0, start: 15, end: 22 });
});
