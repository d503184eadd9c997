// A flipped bit, as someone at the window meets it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { violations } from "./support/axe.js";
import { Desktop } from "./support/desktop.js";
import { chooseInDialog } from "./support/native.js";
import { pdf } from "./support/pdf.js";
import { openSettings, prepareWorkspace, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };

/** Flips a bit in the middle of the database, where the one large original lies. */
function damage(desktop) {
  const workspaces = join(desktop.home, ".local/share/carrel/workspaces");
  const name = readdirSync(workspaces, { recursive: true }).find((name) => /data-\d+\.db$/.test(name));
  const bytes = readFileSync(join(workspaces, name));
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(join(workspaces, name), bytes);
}

test("a damaged document is named, left out of an export, and brought back from a backup", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareWorkspace(desktop, ACCOUNT);
  const [brochure, backup] = ["brochure.pdf", "harbour.carrel-backup"].map((name) => join(desktop.files, name));
  const whole = Buffer.from(await pdf("The quay has twelve berths."));
  const end = whole.lastIndexOf("startxref");
  const padding = Buffer.from(`%${"-".repeat(3_000_000)}\n`);
  writeFileSync(brochure, Buffer.concat([whole.subarray(0, end), padding, whole.subarray(end)]));
  await desktop.carrel(ACCOUNT, "add", brochure);
  await desktop.carrel(ACCOUNT, "workspace", "backup", backup);
  damage(desktop);
  const window = await Window.open(desktop);
  await unlock(window, ACCOUNT);
  await openSettings(window, "Data");

  await step("an export says what it lacks", async () => {
    await window.click("button", "Export workspace");
    await window.click("button", "Export");
    await chooseInDialog(desktop, "Save an unencrypted copy", join(desktop.files, "all.zip"));
    await window.see("damage has kept this out of it");
    await window.see("the original file of “brochure.pdf”");
    await window.click("button", "Cancel");
  });

  await step("the check names it, and a repair keeps the rest and the damaged file", async () => {
    await window.click("button", "Check workspace");
    await window.see(/Damage has hit the original file of “brochure.pdf”.*harbour.carrel-backup/);
    await window.click("button", "Repair");
    await window.see("It keeps the damaged file");
    await window.click("button", "Repair");
    await window.dialogGone();
    await window.see("Damage has cost this.");
    await window.see("Damaged file from before the repair");
    assert.deepEqual(await violations(window), []);
  });

  await step("a backup brings it back, and the damaged file is let go", async () => {
    await window.click("button", "Repair");
    await window.click("button", "Choose a backup");
    await chooseInDialog(desktop, "Choose a backup", backup);
    await window.see("A file is chosen.");
    await window.click("button", "Repair");
    await window.see("Repaired. Nothing is lost.");
    await window.click("button", "Remove it");
    await window.see("gone for good");
    await window.click("button", "Remove it");
    await window.gone("Damaged file from before the repair");
    await window.click("button", "Check workspace");
    await window.see("Checked. Nothing is damaged.");
  });
});
