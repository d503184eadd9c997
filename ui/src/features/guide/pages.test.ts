// Holds the guide's pages against the window's words, and against each other.

import { expect, test } from "vitest";
import { CONTENTS, PAGES, PICTURES } from "./pages";

const texts = (words: object): string[] =>
  Object.values(words).flatMap((value) => (typeof value === "string" ? value : texts(value)));

const LABELS = texts(import.meta.glob("../../locales/en/*.json", { eager: true, import: "default" }));
const GUIDE = [...PAGES.values()].join(" ").replace(/\s+/g, " ");

const all = (pattern: RegExp) => new Set(GUIDE.match(pattern));

test("whatever is in bold is a label of the English window", () => {
  const bold = [...all(/\*\*.+?\*\*/g)].map((marked) => marked.slice(2, -2));
  expect(bold).toContain("Forgot passphrase");
  expect(bold.filter((label) => !LABELS.includes(label))).toEqual([]);
});

test("it has a client's words, and not those of the code", () => {
  expect(all(/\b(passage|revision|embed|grant|session|rotat|index|rerank|vector)\w*/gi)).toEqual(new Set());
});

test("the contents list each page, links stay inside the guide, and each picture is used", () => {
  expect(CONTENTS.toSorted()).toEqual([...PAGES.keys()].toSorted());
  expect(all(/(?<=\]\()[^)]+/g)).toEqual(new Set([...CONTENTS.slice(1), ...PICTURES.keys()]));
});
