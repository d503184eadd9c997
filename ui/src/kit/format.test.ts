import { expect, test } from "vitest";
import { formatPlace, plainNumber } from "./format";

test("a number is read as its language writes it", () => {
  const typed = ["1.000", "1.234,5", "-0,5", "12", "1.5", "14.05.2026", "A 1.000"];
  expect(typed.map((text) => plainNumber(text, "de"))).toEqual(["1000", "1234.5", "-0.5", "12", ...typed.slice(4)]);
  expect(["1,000", "1.000", "1,5"].map((text) => plainNumber(text, "en"))).toEqual(["1000", "1.000", "1,5"]);
});

test("a place keeps the document's own words", () => {
  for (const place of ["cl. 11.3 Assignment", "lease.pdf, page 2, cl. 4", "Rents, rows 3–4", "Front rows 2"]) {
    expect(formatPlace(place)).toBe(place);
  }
});
