// The window in another language: its words, its dates, and the errors and warnings of core.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { prepareMatter, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };

test("the chosen language reaches views, dates, errors and warnings, and outlasts a lock", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareMatter(desktop, ACCOUNT, "The deposit is two months' rent.");
  const window = await Window.open(desktop);
  await unlock(window, ACCOUNT);

  await step("choosing German changes the view at once, and keeps the focus", async () => {
    await window.click("button", "Settings");
    await window.select("Language", "Deutsch");
    await window.find("heading", "Einstellungen");
    assert.equal(await window.evaluate(() => document.documentElement.lang), "de");
    await window.waitFor("the focus to return", () => window.evaluate(() => document.activeElement.value === "de"));
    const isInSight = () => {
      const { top, bottom } = document.activeElement.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight;
    };
    await window.waitFor("the list to be scrolled into sight", () => window.evaluate(isInSight));
  });

  await step("a date is German", async () => {
    await window.click("button", "Dokumente");
    await window.see(/lease\.txt[^]*\d\d\.\d\d\.\d{4}/);
  });

  await step("no German label of the sidebar, the folders or the header is cut off", async () => {
    const cutOff = () =>
      [...document.querySelectorAll(".sidebar-foot span, .folder-tree > button span, .page-header, .page-header h1")]
        .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1)
        .map(({ textContent }) => textContent);
    assert.deepEqual(await window.evaluate(cutOff), []);
  });

  await step("an error of core's is German", async () => {
    await window.click("button", "Neuer Ordner");
    await window.paste("Name", "x".repeat(300));
    await window.click("button", "Erstellen");
    await window.see("Zu lang: Name des Ordners mit 300 Zeichen. Erlaubt sind höchstens 255.");
    await window.click("button", "Abbrechen");
  });

  await step("a file's failure and a file's warning are German, and a name in them stays as it is", async () => {
    const name = "{{cause}} $t(common.save) <b>.pdf";
    const attachment = `Content-Type: application/pdf\nContent-Disposition: attachment; filename="${name}"\n\n%PDF-1.7`;
    const head = 'From: ana@example.org\nSubject: Keys\nContent-Type: multipart/mixed; boundary="b"';
    desktop.write("Quay/keys.eml", `${head}\n\n--b\n\nThe keys are at the desk.\n--b\n${attachment}\n--b--\n`);
    await window.drop([dirname(desktop.write("Quay/empty.txt", ""))], "Ablegen, um");
    await window.see("Die Datei ist leer.");
    await window.see(`Der Anhang „${name}“ wurde nicht gelesen. Die Datei ist beschädigt`);
  });

  await step("Chinese holds on the lock screen", async () => {
    await window.click("button", "Einstellungen");
    await window.select("Sprache", "简体中文");
    await desktop.savedPreference("language", "zh");
    await window.expectReload(() => window.click("button", "锁定"));
    await window.see("此工作区已锁定。");
  });
});
