// Deleting in the window: the Trash and its undo, the hold, erasure with its receipt, and the end of a workspace.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { chooseInDialog } from "./support/native.js";
import { act, openSettings, prepareMatter, search, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const TEXT = "The deposit is 4,350 pounds.";

test("what is deleted waits in the Trash, and is erased with a receipt unless there is a hold", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareMatter(desktop, ACCOUNT, TEXT);
  const window = await Window.open(desktop);
  await unlock(window, ACCOUNT);

  await step("a conversation goes without a question, and the keyboard's undo opens it again", async () => {
    await window.click("button", "deposit");
    await window.see(TEXT);
    await act(window, "deposit", "Delete");
    await window.see("The conversation is in the Trash.");
    await window.see("Your conversations will appear here.");
    await window.press("ctrl+z");
    await window.see(TEXT);
  });

  await step("a document in the Trash is not found until it is restored", async () => {
    await window.click("button", "Documents");
    await act(window, "lease.txt", "Delete");
    await window.see("No documents yet");
    await search(window, "deposit");
    await window.see("No matches found");
    await window.click("button", "Trash");
    await window.click("button", "Restore lease.txt");
    await window.see("The Trash is empty");
    await search(window, "deposit");
    await window.see(TEXT);
  });

  await step("retention takes only whole days", async () => {
    await openSettings(window, "Data");
    await window.click("button", "Change retention");
    await window.fill("Days to keep documents", "1.5");
    await window.click("button", "Save");
    await window.see("Documents: enter a whole number from 1 to 36,500.");
    await window.fill("Days to keep documents", "1");
    await window.click("button", "Save");
    await window.see("Kept for 1 day after the last change");
  });

  await step("the sidebar warns of what is about to expire, which can be kept", async () => {
    await window.click("button", "1 item is about to expire");
    await window.click("button", "Keep lease.txt");
    await window.see("Kept. Retention counts from today.");
  });

  await step("under a hold, deleting still works, and erasing is disabled with the reason", async () => {
    await openSettings(window, "Data");
    await window.click("button", "Place a hold");
    await window.find("button", "On hold: nothing is erased");
    assert.equal(await window.query("button", "Delete workspace"), null);
    await window.click("button", "Documents");
    await act(window, "lease.txt", "Delete");
    await window.click("button", "Trash");
    await window.find("button", "Restore lease.txt");
    await window.see("This workspace is on hold, so nothing in it can be erased.");
    assert.equal(await window.query("button", /^(Erase lease|Empty the Trash)/), null);

    await window.click("button", "On hold: nothing is erased");
    await window.click("button", "Lift the hold");
    await window.find("dialog", "Lift the hold");
    await window.click("button", "Lift the hold");
    await window.gone("On hold");
  });

  await step("erasing takes the answer along, and its receipt names the original", async () => {
    const path = join(desktop.files, "receipt.html");
    await window.click("button", "Trash");
    await window.click("button", "Erase lease.txt");
    await window.click("checkbox", "Also erase what came from it");
    await window.click("button", "Erase for good");
    assert.ok((await window.read("list", "Copies that remain")).includes(join(desktop.files, "lease.txt")));
    const printout = await window.evaluate(() => document.querySelector(".printout").textContent);
    assert.match(printout, new RegExp(`${ACCOUNT.workspace}.*Erased by.*lease\\.txt`));
    await window.click("button", "Save receipt");
    await chooseInDialog(desktop, "Save the receipt", path);
    await window.see("Saved.");
    assert.match(readFileSync(path, "utf8"), /lease\.txt/);
    await window.click("button", "Done");
    await window.see("The Trash is empty");
    assert.match(await window.read("list", "Receipts"), /1 document/);
    await window.click("button", "deposit");
    await window.see("This answer was erased together with a source.");
    assert.doesNotMatch(await window.source(), /4,350/);
  });

  await step("the workspace is deleted once its name is typed, and its receipt is saved first", async () => {
    const path = join(desktop.files, "last-receipt.html");
    await openSettings(window, "Data");
    await window.click("button", "Delete workspace");
    await window.fill("Passphrase", ACCOUNT.passphrase);
    assert.equal(await window.query("button", "Delete for good"), null);
    await window.fill("Workspace name", ACCOUNT.workspace);
    await window.expectReload(async () => {
      await window.click("button", "Delete for good");
      await chooseInDialog(desktop, "Save the receipt", path);
    });
    await window.see("Welcome to Carrel");
    await window.waitFor("the receipt", () => readFileSync(path, "utf8").includes(ACCOUNT.workspace));
  });
});
