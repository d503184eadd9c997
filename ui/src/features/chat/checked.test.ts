import { expect, test } from "vitest";
import { copied, corrected, markOf } from "./checked";

const text = "Interest is 15%. [1] It is paid in gold. Rent is 900. [2]";
const span = (words) => ({ start: text.indexOf(words), end: text.indexOf(words) + words.length });
const citation = (number, quote) => ({ number, quote, name: "lease.pdf", page: 3, place: "cl. 4.2 Rent" });
const answer = {
  text,
  grounding: "unbacked",
  ending: "complete",
  citations: [citation(1, "Interest is\n1.5% *a month* (i) [a](b)."), citation(2, "Rent is 900.")],
  markers: [span("[1]"), span("[2]")],
  unverified: [span("Interest is 15%."), span("It is paid in gold.")],
  corrections: [{ span: span("Interest is 15%."), citation: 1 }],
  searched: [],
};

test("the document's words stand in place of a sentence that they contradict, as text", () => {
  const shown = corrected(answer);
  const cut = ({ start, end }) => shown.text.slice(start, end);
  expect(shown.text).toBe(
    String.raw`“Interest is 1.5% \*a month\* (i) [a] (b).” [1] It is paid in gold. Rent is 900. [2]`,
  );
  expect([...shown.markers, ...shown.unverified].map(cut)).toEqual(["[1]", "[2]", "It is paid in gold."]);
  expect(shown.folded).toEqual(["Interest is 15%."]);
});

test("a copy has each mark beside its sentence, and the sources", () => {
  const copy = copied(answer);
  expect(copy).toContain("15%. [contradicted by source 1] [1] It is paid in gold. [not backed] Rent is 900. [2]");
  expect(copy).toContain("[2] lease.pdf, page 3, cl. 4.2 Rent: “Rent is 900.”");
});

test("not found names what was searched and its unread pages, and a backed answer has no mark", () => {
  const backed = { ...answer, grounding: "grounded", unverified: [], corrections: [] };
  const searched = [{ name: "lease.pdf", found: false, unread_pages: [4, 7], incomplete: true }];
  expect(markOf(backed)).toBeNull();
  expect(markOf({ ...backed, grounding: "not_found", searched }).details).toEqual([
    "Carrel searched “lease.pdf”, but could not read pages 4, 7.",
  ]);
});
