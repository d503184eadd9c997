// A matter from its table to its memo: reviewing, reading, finding, comparing and putting in order.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { violations } from "./support/axe.js";
import { Desktop } from "./support/desktop.js";
import { chooseInDialog } from "./support/native.js";
import { pdf } from "./support/pdf.js";
import { prepareWorkspace, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };

const lease = (deposit) =>
  `1. Term\n\nThe lease begins on 1 March 2027.\n\n2. Deposit\n\nThe deposit is ${deposit} pounds.\n\n3. Keys\n\nTwo keys are given.`;

/** Runs in the page. */
function selectWords(words) {
  const holder = [...document.querySelectorAll(".reader-scroll [data-start]")].find((one) =>
    one.textContent.includes(words),
  );
  if (!holder) return false;
  const start = holder.textContent.indexOf(words);
  getSelection().setBaseAndExtent(holder.firstChild, start, holder.firstChild, start + words.length);
  return true;
}

/** Runs in the page. The cell above has a button of the same name. */
function pinSelection() {
  [...document.querySelectorAll(".reader-selection button")].at(-1).click();
  return true;
}

test("a matter is reviewed, read, compared and written up", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start({ models: true });
  t.after(() => desktop.stop());
  await prepareWorkspace(desktop, ACCOUNT);
  await desktop.carrel(ACCOUNT, "model", "use", "none");
  const pages = Array.from({ length: 60 }, (_, at) =>
    at === 44 ? "The quay has twelve berths." : `Mooring ${"ab".repeat(at + 1)} is let.`,
  );
  const files = { "draft.txt": lease(900), "final.txt": lease(950), "survey.pdf": await pdf(...pages) };
  await desktop.carrel(ACCOUNT, "add", ...Object.entries(files).map(([name, content]) => desktop.write(name, content)));
  const window = await Window.open(desktop);
  await unlock(window, ACCOUNT);
  const count = (selector) => window.evaluate((selector) => document.querySelectorAll(selector).length, selector);
  const sound = async () => assert.deepEqual(await violations(window), []);
  async function start(name) {
    await window.click("button", "Desk");
    await window.click("button", new RegExp(`^${name}`));
  }

  await step("a table fills, and its cells are decided from the keyboard", async () => {
    await start("New review table");
    await window.paste("Label 1", "Deposit");
    await window.paste("Question 1", "How much is the deposit?");
    await sound();
    await window.click("button", "Create");
    await window.see("0 of 3 checked by you");
    await window.click("gridcell", /900 pounds/);
    await window.waitFor("the clause", () => count(".reader-scroll mark"));
    await sound();
    await window.press("c");
    await window.see("1 of 3 checked by you");
    await window.press("e");
    await window.paste("What the cell should say", "£950");
    await window.click("button", "Save");
    await window.find("gridcell", /Corrected.*£950/);
  });

  await step("a cell and selected words are pinned, and become a memo", async () => {
    await window.click("button", "Pin to a note");
    await window.paste("Name of the new note", "Advice");
    await window.click("button", "Pin");
    await window.see("Pinned.");
    await window.dialogGone();
    // The dialog gives the keyboard back a frame later, which can end a selection.
    await window.waitFor("a selection to pin", async () => {
      const isSelected = await window.evaluate(selectWords, "Two keys");
      return isSelected && (await window.query("button", "Use as evidence")) && window.evaluate(pinSelection);
    });
    await window.click("button", "Pin");
    await window.dialogGone();
    await window.click("button", "Close source");
    await start("Advice");
    await window.see(/£950[^]*Two keys/);
    await window.click("button", "Add text");
    await window.paste("Your text", "The deposit has risen.");
    await sound();
    await window.click("button", "Export");
    await window.see("references as footnotes");
    await window.click("button", "Export");
    await chooseInDialog(desktop, "Save an unencrypted copy", join(desktop.files, "memo.docx"));
    await window.see("Exported.");
    assert.ok(readFileSync(join(desktop.files, "memo.docx")).includes("word/footnotes.xml"));
  });

  await step("an occurrence opens on its drawn page, and no page out of view is drawn", async () => {
    await window.click("button", "Search");
    await window.click("button", "Every occurrence");
    await window.fill("Search your documents", "twelve berths");
    await window.click("button", "Find matches");
    await window.see("1 match · in 1 of 3 documents");
    await window.click("button", "Next match");
    await window.waitFor("the highlight", () => count(".reader-page mark"));
    assert.ok((await count(".reader-page")) < 7);
    await sound();
  });

  await step("two drafts are compared", async () => {
    await start("Compare documents");
    await window.select("Old", "draft.txt");
    await window.select("New", "final.txt");
    await window.see("1 change");
    assert.match(await window.read("document", "Comparison"), /is 900950 pounds/);
    await sound();
  });

  await step("a chronology's entry is struck out", async () => {
    await start("New chronology");
    await window.click("button", "Create");
    await window.see("The lease begins on 1 March 2027.");
    await window.click("button", "Strike out");
    await window.find("button", "Bring back");
    await sound();
  });
});
