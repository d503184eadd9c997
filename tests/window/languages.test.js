// The window in another language: its words, its dates, and the errors that core writes in English.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { prepareMatter, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };

test("the chosen language reaches views, dates and errors, and outlasts a lock", async (t) => {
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

  await step("an error of core's is German", async () => {
    await window.click("button", "Neuer Ordner");
    await window.paste("Name", "x".repeat(300));
    await window.click("button", "Erstellen");
    await window.see("Zu lang: Name des Ordners mit 300 Zeichen. Erlaubt sind höchstens 255.");
    await window.click("button", "Abbrechen");
  });

  await step("Chinese holds on the lock screen", async () => {
    await window.click("button", "Einstellungen");
    await window.select("Sprache", "简体中文");
    await window.expectReload(() => window.click("button", "锁定"));
    await window.see("此工作区已锁定。");
  });
});
