import { expect, test } from "vitest";
import { withoutHeading } from "./heading";

test("a heading that the place repeats is left out", () => {
  expect(withoutHeading({ quote: "4. Deposit\nIt is 900.\nIt is due.", place: "cl. 4 Deposit" })).toBe(
    "It is 900.\nIt is due.",
  );
  expect(withoutHeading({ quote: "4. Deposit The Tenant pays it.", place: "cl. 4 Deposit" })).toBe(
    "The Tenant pays it.",
  );
  expect(withoutHeading({ quote: "Article 2: Term\n\nFive years.", place: "Article 2 Term" })).toBe("Five years.");
});

test.each([
  ["4. Deposit is due at once,\nin cash.", "cl. 4 Deposit"],
  ["4. Deposit\n", "cl. 4 Deposit"],
  ["4. Deposit\nIt is 900.", "cl. 5 Break"],
  ["4. Deposit\nIt is 900.", null],
])("%j stays whole under %j", (quote, place) => {
  expect(withoutHeading({ quote, place })).toBe(quote);
});
