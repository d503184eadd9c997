// One unlock for several clients, and what a member is told about passphrases.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { lock, openSettings, prepareWorkspace, story, switchTo, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const [ACME, BIRCH, CEDAR] = [
  { workspace: "Acme", passphrase: "tide table pencil" },
  { workspace: "Birch", passphrase: "amber kite window" },
  { workspace: "Cedar", passphrase: "pear crate ladder" },
];

test("linked workspaces open and lock together, and a weak passphrase is refused", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  for (const account of [ACME, BIRCH, CEDAR]) await prepareWorkspace(desktop, account);
  await assert.rejects(desktop.carrel({ ...ACME, passphrase: "a wrong guess" }, "document", "list"));
  const window = await Window.open(desktop);
  await unlock(window, ACME);

  await step("a failed unlock is reported", async () => {
    await window.click("button", "1 failed unlock");
    await window.see("someone has tried a wrong passphrase");
    await window.click("button", "Close");
    await window.gone("1 failed unlock");
  });

  await step("a common passphrase is refused, and a suggested one is taken", async () => {
    await openSettings(window, "General");
    await window.click("button", "Change passphrase");
    await window.paste("Current passphrase", ACME.passphrase);
    for (const field of ["New passphrase", "Repeat passphrase"]) await window.paste(field, "password123");
    await window.click("button", "Change passphrase");
    await window.see("it is common, follows a pattern");
    await window.click("button", "Suggest one");
    await window.see("Write these words down");
    ACME.passphrase = await window.evaluate(() => document.querySelector(".suggested strong").textContent);
    await window.paste("Repeat passphrase", ACME.passphrase);
    await window.click("button", "Change passphrase");
    await window.see("Your passphrase is changed.");
  });

  await step("one is linked, and the other is left out", async () => {
    await window.click("button", "Link workspaces");
    await window.paste("Passphrase for this workspace, Acme", ACME.passphrase);
    await window.paste("Passphrase for Birch", BIRCH.passphrase);
    await window.click("button", "Link");
    await window.find("button", "Unlink Birch");
  });

  await step("a lock closes both, and either passphrase opens both", async () => {
    await lock(window);
    await switchTo(window, BIRCH);
    await unlock(window, BIRCH);
    await switchTo(window, ACME);
    await window.find("button", "Lock");
    await switchTo(window, CEDAR);
    await window.see("This workspace is locked.");
  });
});
