// What people do to files, in the window: a copy that awaits review, an erasure's preview, and a change of person.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { act, chooseInSwitcher, prepareMatter, story, switchTo, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const OWNER = { workspace: "Harbour Lettings", member: "owner", passphrase: "tide table pencil" };
const SAM = { ...OWNER, member: "sam", passphrase: "amber kite window" };
const PRIVATE = { workspace: "Private", passphrase: "violet tram harbour" };
const TEXT = "The deposit is 4,350 pounds.";

test("a copy awaits review, an erasure shows what goes, and the window serves one person", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareMatter(desktop, OWNER, TEXT);
  const carrel = (...words) => desktop.carrel(OWNER, ...words);
  await carrel("member", "add", "sam", "--new-passphrase-file", desktop.write("sam", SAM.passphrase));
  await carrel("folder", "create", "shared");
  await carrel("access", "allow", "member:sam", "folder:shared");
  await carrel("add", desktop.write("shared/copy.txt", TEXT).replace(/copy.txt$/, ""));
  const window = await Window.open(desktop);
  await unlock(window, OWNER);

  await step("the administrator sees why, and settles it with one click", async () => {
    await window.click("button", "Documents");
    await window.see("It is like “lease.txt”");
    await window.click("button", "Keep confidential");
    await window.see("Confidential");
  });

  await step("a shortcut leaves a dialog and what was typed in it", async () => {
    await act(window, "lease.txt", "Rename");
    await window.fill("Name", "deed.txt");
    await window.press("ctrl+n");
    await window.click("button", "Rename");
    await window.see("deed.txt");
  });

  await step("an erasure says what goes with it, and its receipt what stays", async () => {
    await act(window, "deed.txt", "Delete");
    await window.click("button", "Trash");
    await window.click("button", "Erase deed.txt");
    await window.click("checkbox", /^Also erase what came from it/);
    await window.see("1 answer or summary in “deposit”");
    await window.click("button", "Erase for good");
    await window.see("shared/copy.txt");
    await window.click("button", "Done");
  });

  await step("a recovery key that a lock took off the screen is offered anew", async () => {
    await chooseInSwitcher(window, "New workspace");
    await window.fill("Workspace name", PRIVATE.workspace);
    await window.fill("Passphrase", PRIVATE.passphrase);
    await window.fill("Repeat passphrase", PRIVATE.passphrase);
    await window.click("button", "Create workspace");
    await window.see("AGE-SECRET-KEY-1");
    await window.expectReload(() => window.press("ctrl+shift+l"));
    await switchTo(window, PRIVATE);
    await window.fill("Passphrase", PRIVATE.passphrase);
    await window.click("button", "Unlock");
    await window.see("Your recovery key was not saved");
    await window.fill("Current passphrase", PRIVATE.passphrase);
    await window.click("button", /^Replace/);
    await window.click("checkbox", "I have saved this key");
    await window.click("button", "Done");
  });

  await step("an assistant who signs in finds the owner's other workspace locked", async () => {
    await switchTo(window, OWNER);
    await window.fill("Your name", SAM.member);
    await window.fill("Passphrase", SAM.passphrase);
    await window.expectReload(() => window.click("button", "Unlock"));
    await window.find("button", /^Switch workspace, now Harbour/);
    assert.equal(await window.query("button", "Unlock"), null);
    await switchTo(window, PRIVATE);
    await window.see("This workspace is locked.");
  });
});
