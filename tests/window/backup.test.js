// A workspace is backed up in the window, and restored on the same computer and on a new one.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { chooseInDialog } from "./support/native.js";
import { chooseInSwitcher, lock, openSettings, prepareMatter, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const NEW_PASSPHRASE = "mooring rope lantern";
const TEXT = "The deposit is 4,350 pounds.";

test("a backup is restored with the passphrase, and with the key from the recovery sheet", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareMatter(desktop, ACCOUNT, TEXT);
  const backup = join(desktop.files, "harbour.carrel-backup");
  let window = await Window.open(desktop);
  let printedKey;

  async function chooseBackup() {
    await window.click("button", "Choose a backup");
    await chooseInDialog(window.desktop, "Choose a backup", backup);
  }

  async function seeRestored(name) {
    await window.see(`Ask in ${name}`);
    await window.click("button", "deposit");
    await window.see(TEXT);
  }

  await step("without a keychain, a workspace that is to be remembered still opens, and says so", async () => {
    await window.click("checkbox", "Remember on this computer");
    await unlock(window, ACCOUNT);
    await window.see("It could not be remembered.");
    await window.click("button", "Dismiss");
  });

  await step("a new recovery key comes with a sheet, which is not on the screen", async () => {
    await openSettings(window, "General");
    await window.click("button", "Replace recovery key");
    await window.fill("Current passphrase", ACCOUNT.passphrase);
    await window.click("button", "Replace recovery key");
    await window.find("button", "Print recovery sheet");
    printedKey = await window.evaluate(() => document.querySelector(".printout pre").textContent);
    assert.equal(await window.shows("Carrel recovery sheet"), false);
    await window.click("checkbox", "I have saved this key");
    await window.click("button", "Done");
    await window.gone("AGE-SECRET-KEY");
    assert.doesNotMatch(await window.source(), /AGE-SECRET-KEY/);
  });

  await step("a scheduled backup that fails is kept in sight, and leads to its cause", async () => {
    const own = join(desktop.home, ".local/share/carrel/workspaces");
    const schedule = ["--workspace", ACCOUNT.workspace, "workspace", "schedule", own];
    await assert.rejects(desktop.carrel({ passphrase: ACCOUNT.passphrase }, ...schedule), /Choose another place/);
    await window.expectReload(() => window.driver.navigate().refresh());
    await window.click("button", "A scheduled backup failed");
    await window.see(/The last scheduled backup failed\..*Choose another place/);
    await window.click("button", "Turn off");
    await window.gone("backup failed");
  });

  await step("it is backed up by hand and on a schedule, and checked", async () => {
    await openSettings(window, "Backups");
    await window.click("button", "Back up now");
    await chooseInDialog(desktop, "Save an encrypted backup", backup);
    assert.ok((await window.read("list", "Known backups")).includes(backup));
    assert.equal(readFileSync(backup).includes("deposit"), false);

    const folder = join(desktop.files, "Scheduled");
    mkdirSync(folder);
    await window.click("button", "Set a schedule");
    await window.select("How often", "Every 7 days");
    await window.click("button", "Choose a folder");
    await chooseInDialog(desktop, "Choose a folder for backups", folder);
    await window.see(`Every 7 days, to ${folder}`);
    await window.waitFor("the first scheduled backup", () => readdirSync(folder).length > 0);

    await openSettings(window, "Data");
    await window.click("button", "Check workspace");
    await window.see("Nothing is damaged.");
  });

  await step("restoring beside it refuses a wrong passphrase and a name in use", async () => {
    await chooseInSwitcher(window, "Restore from a backup");
    await chooseBackup();
    await window.fill("Passphrase", NEW_PASSPHRASE);
    await window.click("button", "Restore");
    await window.see("That passphrase does not open this backup.");
    await window.fill("Passphrase", ACCOUNT.passphrase);
    await window.click("button", "Restore");
    await window.waitFor("a refusal", async () => /name|called/.test(await window.read("alert")));
    await window.fill("Workspace name", "Harbour again");
    await window.click("button", "Restore");
    await seeRestored("Harbour again");
  });

  await step("a new computer restores it with the printed key, and a new passphrase", async () => {
    await window.close();
    const other = await Desktop.start();
    t.after(() => other.stop());
    window = await Window.open(other);
    await window.click("button", "Restore from a backup");
    await chooseBackup();
    await window.click("button", "Use the recovery key");
    await window.paste("Recovery key", printedKey.replaceAll("\n", " "));
    await window.fill("New passphrase", "password");
    await window.see("Far too easy to guess");
    await window.fill("New passphrase", NEW_PASSPHRASE);
    await window.see("Very hard to guess");
    await window.fill("Repeat passphrase", NEW_PASSPHRASE);
    await window.click("button", "Restore");
    await seeRestored(ACCOUNT.workspace);
    await lock(window);
    await unlock(window, { passphrase: NEW_PASSPHRASE });
  });
});
