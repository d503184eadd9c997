// Remembered workspaces, against a real gnome-keyring, and what the window offers for a damaged one.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { startKeyring } from "./support/keyring.js";
import { chooseInSwitcher, lock, openSettings, prepareWorkspace, story, switchTo, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const HARBOUR = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const ORCHARD = { workspace: "Orchard Trust", passphrase: "pear crate ladder" };

async function prepare(t) {
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareWorkspace(desktop, HARBOUR);
  await prepareWorkspace(desktop, ORCHARD);
  return desktop;
}

test("a remembered workspace opens without its passphrase, until Lock all", async (t) => {
  const step = story(t);
  const desktop = await prepare(t);
  const keyring = await startKeyring(desktop);
  const window = await Window.open(desktop);

  await step("one is remembered when it is unlocked, and the other in the settings", async () => {
    await window.click("checkbox", "Remember on this computer");
    await unlock(window, HARBOUR);
    await openSettings(window, "General");
    await window.find("button", "Forget");
    await switchTo(window, ORCHARD);
    await unlock(window, ORCHARD);
    await openSettings(window, "General");
    await window.click("button", "Remember");
    await window.fill("Current passphrase", ORCHARD.passphrase);
    await window.click("button", "Remember");
    await window.find("button", "Forget");
  });

  await step("after a lock it waits for a click", async () => {
    await lock(window);
    await window.click("button", "Open workspace");
    await window.click("checkbox", "Lock on switch");
    await window.waitFor("the setting", async () => (await window.query("checkbox", "Lock on switch")).isSelected());
    await desktop.savedPreference("lock_on_switch", true);
  });

  await step("a switch opens it, also through the reload that Lock on switch causes", async () => {
    await window.expectReload(() => chooseInSwitcher(window, HARBOUR.workspace));
    await window.find("button", "Lock");
    await window.expectReload(() => chooseInSwitcher(window, ORCHARD.workspace));
    await window.find("button", "Switch workspace, now Orchard Trust");
    await window.find("heading", "Settings");
  });

  await step("after Lock all it needs its passphrase, once", async () => {
    await window.expectReload(() => window.press("ctrl+shift+l"));
    await switchTo(window, HARBOUR);
    await window.see("it needs your passphrase once");
    await unlock(window, HARBOUR);
    await lock(window);
    await window.find("button", "Open workspace");
  });

  await step("when the keychain has gone, the passphrase still works", async () => {
    await desktop.kill(keyring);
    await window.click("button", "Open workspace");
    await window.see("keychain could not open it");
    await unlock(window, HARBOUR);
  });
});

test("a workspace that is too damaged to open is removed, and the other stays", async (t) => {
  const desktop = await prepare(t);
  const listed = () => desktop.carrel(HARBOUR, "workspace", "list");
  const { id } = (await listed()).find(({ name }) => name === HARBOUR.workspace);
  const files = readdirSync(desktop.home, { recursive: true });
  const database = files.find((path) => path.includes(id) && path.endsWith(".db"));
  writeFileSync(join(desktop.home, database), Buffer.alloc(8192, 1));

  const window = await Window.open(desktop);
  await window.fill("Passphrase", HARBOUR.passphrase);
  await window.click("button", "Unlock");
  await window.find("button", "Restore from a backup");
  await window.click("button", "Remove workspace");
  await window.fill("Workspace name", HARBOUR.workspace);
  await window.fill("Passphrase", HARBOUR.passphrase);
  await window.click("button", "Remove for good");
  await window.find("heading", ORCHARD.workspace);
  const names = (await listed()).map(({ name }) => name);
  assert.deepEqual(names, [ORCHARD.workspace]);
});

test("after a restart the window shows the workspace that was used last", async (t) => {
  const desktop = await prepare(t);
  let window = await Window.open(desktop);
  await switchTo(window, ORCHARD);
  await unlock(window, ORCHARD);
  const kept = () => {
    const path = readdirSync(desktop.home, { recursive: true }).find((path) => path.endsWith("preferences.json"));
    return path && JSON.parse(readFileSync(join(desktop.home, path), "utf8")).last_workspace;
  };
  await window.waitFor("the workspace to be noted", kept);
  await window.close();
  window = await Window.open(desktop);
  await window.find("heading", ORCHARD.workspace);
});
