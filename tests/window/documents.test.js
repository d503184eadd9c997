// A document's life in the window: a new version, its original, its name and place, and a folder that is watched.

import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { chooseInDialog } from "./support/native.js";
import { act, ask, prepareWorkspace, search, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const FIRST = "The deposit is 4,350 pounds.";
const SECOND = "The deposit is 5,100 pounds.";

test("documents are replaced, saved, renamed, moved, archived and watched", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareWorkspace(desktop, ACCOUNT);
  await desktop.carrel(ACCOUNT, "model", "use", "none");
  await desktop.carrel(ACCOUNT, "add", desktop.write("lease.txt", FIRST), "--folder", "Leases");
  const window = await Window.open(desktop);
  await unlock(window, ACCOUNT);

  await step("after a new version, an old answer says so and still opens what it quoted", async () => {
    await ask(window, "deposit");
    await window.find("article", "Answer");
    await window.see(FIRST);
    await window.click("button", "Documents");
    await act(window, "lease.txt", "Replace with a new version");
    await chooseInDialog(desktop, "Choose a document", desktop.write("signed.txt", SECOND));
    await window.see("Version 2");
    await window.click("button", "deposit");
    await window.click("button", /lease\.txt.*Source has changed/);
    assert.equal(await window.read("document", "Text of the page"), FIRST);
  });

  await step("Copy with reference gives the quote and the file", async () => {
    await window.click("button", "Copy with reference");
    await window.see("Copied");
    await window.click("field", "Your question");
    await window.press("ctrl+v");
    await window.waitFor("the paste", async () => (await window.source()).includes(`“${FIRST}” (lease.txt)`));
  });

  await step("an earlier version's original is saved", async () => {
    const path = join(desktop.files, "saved.txt");
    await window.click("button", "Documents");
    await act(window, "lease.txt", "Versions");
    await window.click("button", "Save version 1");
    await chooseInDialog(desktop, "Save an unencrypted copy", path);
    await window.see("Saved.");
    assert.equal(readFileSync(path, "utf8"), FIRST);
    await window.click("button", "Close");
  });

  await step("it is renamed and moved, and once archived is not found", async () => {
    await act(window, "lease.txt", "Rename");
    await window.fill("Name", "quay.txt");
    await window.click("button", "Rename");
    await act(window, "quay.txt", "Move");
    await window.select("To folder", "Top level");
    await window.click("button", "Move");
    await window.click("button", "Leases");
    await window.see("This folder is empty");
    await window.click("button", "All documents");
    await window.fill("Filter by name", "deposit");
    await window.click("button", "Search the text of all documents");
    await window.see(SECOND);
    await window.fill("Filter by name", "quay");
    await act(window, "quay.txt", "Archive");
    await window.find("row", /Archived/);
    await search(window, "deposit");
    await window.see("No matches found");
  });

  await step("a watched folder's additions, edits, renames and removals are followed", async () => {
    const tides = desktop.write("Inbox/tides.txt", "High water is at noon.");
    await window.click("button", "Documents");
    await window.click("button", "Watched folders");
    await window.click("button", "Watch a folder");
    await chooseInDialog(desktop, "Add a folder", dirname(tides));
    await window.click("button", "Inbox");
    await window.find("button", "tides.txt");

    const moorings = desktop.write("Inbox/moorings.txt", "There are twelve moorings.");
    desktop.write("Inbox/tides.txt", "High water is at one o'clock.");
    await window.find("row", /tides\.txt.*Version 2/);
    await window.find("button", "moorings.txt");
    renameSync(tides, join(dirname(tides), "water.txt"));
    rmSync(moorings);
    await window.find("row", /water\.txt.*Version 2/);
    await window.waitFor("the removal", async () => !(await window.query("button", "moorings.txt")));
  });

  await step("a folder that cannot be reached deletes nothing", async () => {
    renameSync(join(desktop.files, "Inbox"), join(desktop.files, "Unplugged"));
    await window.see("The watched folder cannot be reached.");
    await window.find("button", "water.txt");
  });

  await step("an outline lists clauses and terms, and opens the one that is chosen", async () => {
    const clauses = ["1. Parties. Harbour Ltd (the “Landlord”) lets the shed.", "2. Keys. There are two."];
    await desktop.carrel(ACCOUNT, "add", desktop.write("shed.txt", clauses.join("\n\n")), "--folder", "Leases");
    await window.click("button", "Documents");
    await window.click("button", /^All documents/);
    await act(window, "shed.txt", "Outline");
    await window.see(/1 Parties\s+2 Keys\s+Defined terms\s+Landlord/i);
    await window.click("button", /Keys/);
    assert.match(await window.read("document", "Text of the page"), /There are two/);
  });
});
