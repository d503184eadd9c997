// The receipt as it is printed.

import { render } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Receipt } from "../../api/generated";
import { ReceiptSheet } from "./ReceiptSheet";

const receipt: Receipt = {
  time: "2025-03-04T09:30:00",
  workspace: "Smith & <b>Jones",
  member: "Ana",
  is_automatic: false,
  erased: Array.from({ length: 60 }, (_, at) => ({
    item: { kind: "document", id: `d${at}` },
    name: `<img src=x> ${at}.pdf`,
    desk: null,
  })),
  derived: null,
  copies: [{ kind: "backup", path: "/backups/smith", time: "2025-03-01T09:30:00" }],
  twins: [],
  is_kept: false,
  complete: true,
};

function printed(change: Partial<Receipt> = {}) {
  render(<ReceiptSheet receipt={{ ...receipt, ...change }} />);
  return document.querySelector(".printout")?.textContent;
}

test("it has the workspace, who erased, when, every item and the copies, with names as text", () => {
  expect(printed()).toMatch(/Smith & <b>Jones.*Erased byAna.*March.*2025.*<img src=x> 59\.pdf.*\/backups\/smith/);
  expect(document.querySelector("b, img")).toBeNull();
});

test("what the Trash has erased by itself is put down to no member, and goes by its id", () => {
  const erased = [{ item: { kind: "document", id: "d7" }, name: "", desk: null } as const];
  const text = printed({ is_automatic: true, is_kept: true, erased });
  expect(text).toMatch(/Erased byCarrel.*Document · d7/);
  expect(text).not.toContain("Ana");
});
