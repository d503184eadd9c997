// What a run leaves on disk. There is no WebDriver here, so the web view is set up exactly as it is for users.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Desktop, SHELL } from "./support/desktop.js";
import { chooseInDialog, dragIn, focusWindow } from "./support/native.js";
import { click, see, shows } from "./support/screen.js";
import { story } from "./support/steps.js";

const MARKERS = {
  passphrase: "wombatpassphrase",
  wrongPassphrase: "numbatpassphrase",
  folder: "quollfolder",
  pickedName: "bilbypicked",
  droppedName: "dingodropped",
  brokenName: "gliderbroken",
  document: "pademelon",
  question: "bandicoot",
  query: "potoroo",
  draft: "bettong",
  recoveryKey: "AGE-SECRET-KEY-1",
};
const ACCOUNT = { workspace: "Traces", passphrase: MARKERS.passphrase };

const ENCODINGS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-16LE": (text) => Buffer.from(text, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(text, "utf16le").swap16(),
};

/** Every marker in the name or the bytes of anything below a folder. */
function scan(folder) {
  const found = [];
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const bytes = Buffer.concat([Buffer.from(entry.name), entry.isFile() ? readFileSync(path) : Buffer.alloc(0)]);
    for (const marker of Object.values(MARKERS)) {
      for (const [encoding, encode] of Object.entries(ENCODINGS)) {
        if (bytes.includes(encode(marker))) found.push(`${marker} in ${path} as ${encoding}`);
      }
    }
  }
  return found;
}

/** Gives the desktop a list of recent files, as another app would have left it. */
function plantRecentFiles(path) {
  const now = new Date().toISOString();
  const bookmark = `<bookmark href="file:///holiday.png" added="${now}" modified="${now}" visited="${now}"/>`;
  const list = `<?xml version="1.0"?>\n<xbel version="1.0">${bookmark}</xbel>`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, list);
  return list;
}

test("a killed run at the most verbose log level leaves no text of the user's in any file", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start({ models: true, scale: 2, env: { CARREL_LOG: "trace" } });
  t.after(() => desktop.stop());
  const data = join(desktop.home, ".local/share");
  const recentFiles = plantRecentFiles(join(data, "recently-used.xbel"));
  const type = (text) => desktop.run("xdotool", "type", text);
  const press = (...keys) => desktop.run("xdotool", "key", ...keys);
  const enter = (text) => type(text).then(() => press("Return"));
  const file = (name, text) => desktop.write(`${MARKERS.folder}/${name}`, text);
  const shell = desktop.spawn(SHELL, [], "window");

  await step("the user creates a workspace, locks it, and unlocks it at the second try", async () => {
    await focusWindow(desktop, "Carrel");
    await see(desktop, "Create a workspace");
    // Tab passes the colours, and the button that shows the passphrase.
    await enter(`${ACCOUNT.workspace}\t\t${ACCOUNT.passphrase}\t\t${ACCOUNT.passphrase}`);
    await see(desktop, "Save your recovery key");
    await press("space", "Return");
    await see(desktop, "Your conversations will appear");
    await press("ctrl+l");
    await see(desktop, "This workspace is locked");
    await enter(`${MARKERS.wrongPassphrase}`);
    await see(desktop, "Check Caps Lock");
    await enter(`${ACCOUNT.passphrase}`);
  });

  await step("picks one file, and drops a second with one that is broken", async () => {
    await click(desktop, "Add documents");
    const picked = file(`${MARKERS.pickedName}.txt`, `The animal in the garden is a ${MARKERS.document}.`);
    await chooseInDialog(desktop, "Add documents", picked);
    await see(desktop, "document added");
    const dropped = file(`${MARKERS.droppedName}.md`, `# Feeding\n\nA ${MARKERS.document} eats grass.`);
    const broken = file(`${MARKERS.brokenName}.pdf`, `%PDF-1.7\n${MARKERS.document}`);
    await dragIn(desktop, [dropped, broken], () => shows(desktop, "Drop to add"));
    await see(desktop, "Where should these files");
    await press("Return");
    await see(desktop, "could not be added");
  });

  await step("asks, searches, and leaves a question unsent", async () => {
    await click(desktop, "Ask in Traces");
    await enter(`${MARKERS.question} asks: what is the animal in the garden?`);
    await see(desktop, `${MARKERS.pickedName}.txt`);
    await press("ctrl+f");
    await see(desktop, "Search your documents");
    await enter(`${MARKERS.query} grass`);
    await see(desktop, "eats grass");
    await press("ctrl+n");
    await see(desktop, "Answers draw on");
    await type(`And what about a ${MARKERS.draft} there`);
    await see(desktop, MARKERS.draft);
  });

  await desktop.kill(shell, "SIGKILL");

  await step("no marker is in the log, the data folder, the web view's folders or the temporary folder", () => {
    assert.deepEqual(scan(desktop.user), []);
  });

  await step("the desktop's recent files are as they were", () => {
    assert.equal(readFileSync(join(data, "recently-used.xbel"), "utf8"), recentFiles);
  });

  await step("control: the log was verbose, and the scan finds a marker in each place and encoding", () => {
    assert.match(desktop.log("window"), /DEBUG|TRACE/);
    for (const folder of [desktop.logs, join(data, "carrel"), join(data, "app.carrel.desktop"), desktop.temporary]) {
      for (const [encoding, encode] of Object.entries(ENCODINGS)) {
        const path = join(folder, "planted");
        writeFileSync(path, encode(`(${MARKERS.draft})`));
        assert.ok(scan(desktop.user).includes(`${MARKERS.draft} in ${path} as ${encoding}`));
        rmSync(path);
      }
    }
  });

  await step("control: the workspace did get the markers", async () => {
    const [{ id }] = await desktop.carrel(ACCOUNT, "conversation", "list");
    const conversation = await desktop.carrel(ACCOUNT, "conversation", "show", id);
    const found = await desktop.carrel(ACCOUNT, "search", MARKERS.document);
    const stored = JSON.stringify([conversation, found]);
    for (const name of ["pickedName", "droppedName", "document", "question"])
      assert.ok(stored.includes(MARKERS[name]), name);
  });
});
