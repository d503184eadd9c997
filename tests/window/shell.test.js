// What the shell does around the page: one window for a data folder, its size and place, menus and zoom.

import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { Desktop, SHELL } from "./support/desktop.js";
import { chooseInDialog, focusWindow } from "./support/native.js";
import { click, see } from "./support/screen.js";
import { until } from "./support/wait.js";
import { Window } from "./support/window.js";

const MENUS = [
  {
    label: "&File",
    items: [
      { kind: "action", id: "new", label: "New", accelerator: "CmdOrCtrl+Shift+U" },
      { kind: "action", id: "off", label: "Off", accelerator: "CmdOrCtrl+Shift+Y" },
      { kind: "action", id: "quit", label: "Not the shell's", accelerator: "CmdOrCtrl+Shift+T" },
      { kind: "separator" },
      { kind: "predefined", role: "hide", label: "Hide" },
      { kind: "predefined", role: "quit", label: "Quit" },
    ],
  },
  { label: "&Edit", items: [{ kind: "predefined", role: "select_all", label: "Select all" }] },
];

async function start(t, options) {
  const desktop = await Desktop.start(options);
  t.after(() => desktop.stop());
  return desktop;
}

async function windows(desktop) {
  const found = await desktop.run("xdotool", "search", "--onlyvisible", "--name", "^Carrel$").catch(() => "");
  return found.split("\n").filter(Boolean);
}

const invoke = (window, command, parameters) =>
  window.evaluate((...args) => globalThis.__TAURI_INTERNALS__.invoke(...args).catch(String), command, parameters);

/** Listens in the page's stead, and gives a function that tells what has been chosen in the menus. */
async function subscribe(window) {
  const choices = await window.evaluate(() => {
    const ids = (globalThis.chosen = []);
    return `__CHANNEL__:${globalThis.__TAURI_INTERNALS__.transformCallback(({ message }) => ids.push(message))}`;
  });
  const unheard = "__CHANNEL__:0";
  assert.equal(await invoke(window, "subscribe", { events: unheard, drops: unheard, choices }), null);
  return () => window.evaluate(() => globalThis.chosen);
}

test("a second start shows the first window, unless it has another data folder or the first was killed", async (t) => {
  const desktop = await start(t);
  const count = (number) => until(`${number} windows`, async () => (await windows(desktop)).length === number);
  const first = desktop.spawn(SHELL, [], "first");
  const id = await focusWindow(desktop, "Carrel");
  const other = desktop.spawn(SHELL, [], "other", { CARREL_HOME: join(desktop.home, "other") });
  await count(2);
  const otherId = (await windows(desktop)).find((each) => each !== id);
  await desktop.run("xdotool", "windowfocus", "--sync", otherId);

  assert.deepEqual(await once(desktop.spawn(SHELL, [], "second"), "exit"), [0, null]);
  await until(
    "the first to have the focus",
    async () => (await desktop.run("xdotool", "getwindowfocus")).trim() === id,
  );
  assert.equal((await windows(desktop)).length, 2);

  await Promise.all([desktop.kill(first), desktop.kill(other)]);
  await count(0);
  desktop.spawn(SHELL, [], "third");
  await count(1);
});

test("a start that fails says why on the screen", async (t) => {
  const desktop = await start(t, { scale: 2 });
  const home = join(desktop.write("note.txt", "No folder."), "<b>home");
  const ended = once(desktop.spawn(SHELL, [], "window", { CARREL_HOME: home }), "exit");
  await see(desktop, "Carrel could not start");
  await see(desktop, "Not a directory");
  await click(desktop, "Close");
  assert.deepEqual(await ended, [1, null]);
  assert.ok(desktop.log("window").includes(`Carrel could not start: ${home}`));
});

test("the page sets menus, zoom and a dialog's title, and the window keeps its size and place", async (t) => {
  const desktop = await start(t, { scale: 2 });
  const window = await Window.open(desktop);
  const width = () => window.evaluate(() => innerWidth);

  await window.see("Welcome to Carrel");
  await see(desktop, "File Edit View Help");
  await invoke(window, "set_menu", { menus: MENUS, enabled: ["off"] });
  await invoke(window, "set_menu", { menus: MENUS, enabled: ["new", "quit"] });
  // Menus that were set before a load of the page subscribes reach that load.
  const chosen = await subscribe(window);
  await window.press("ctrl+shift+y", "ctrl+shift+u");
  await window.waitFor("the accelerator", async () => (await chosen()).length > 0);
  await window.press("alt+f", "Down", "Return");
  await window.waitFor("the choice", async () => (await chosen()).length > 1);
  assert.deepEqual(await chosen(), ["new", "quit"]);
  const unknown = [{ label: "File", items: [{ kind: "predefined", role: "fly", label: "Fly" }] }];
  assert.match(await invoke(window, "set_menu", { menus: unknown, enabled: [] }), /unknown variant `fly`/);

  await window.evaluate(() => {
    const what = { kind: "document", title: "Dokument öffnen" };
    globalThis.__TAURI_INTERNALS__.invoke("pick", { what }).then((ticket) => (globalThis.ticket = ticket));
  });
  await chooseInDialog(desktop, "Dokument .*ffnen", desktop.write("note.txt", "A note."));
  await window.waitFor("a ticket", () => window.evaluate(() => globalThis.ticket));

  const id = await focusWindow(desktop, "Carrel");
  await desktop.run("xdotool", "windowmove", id, 60, 40, "windowsize", id, 1680, 1200);
  await window.waitFor("the new size", async () => (await width()) === 840);
  assert.match(await invoke(window, "set_zoom", { factor: 40 }), /from 0.5 to 3/);
  await invoke(window, "set_zoom", { factor: 2 });
  await window.waitFor("the zoom", async () => (await width()) === 420);

  await window.press("ctrl+q");
  await until("the window to close", async () => (await windows(desktop)).length === 0);
  desktop.spawn(SHELL, [], "again");
  const again = await focusWindow(desktop, "Carrel");
  await until("the size and place", async () =>
    /Position: 60,40 [^]*Geometry: 1680x1200/.test(await desktop.run("xdotool", "getwindowgeometry", again)),
  );
});
