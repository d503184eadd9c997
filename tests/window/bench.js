// First paint and memory beside an empty Tauri app. There is no WebDriver here, so both run as they do for users.

import { closeSync, openSync, readFileSync, readSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Desktop, SHELL } from "./support/desktop.js";
import { focusWindow } from "./support/native.js";
import { see } from "./support/screen.js";
import { prepareMatter } from "./support/steps.js";
import { PATIENCE_MS, until } from "./support/wait.js";

const CARREL = { program: SHELL };
const EMPTY = { program: join(dirname(SHELL), "examples/empty") };
/** Carrel sets this by itself where there is no GPU. */
const DIRECT = { ...EMPTY, env: { WEBKIT_DISABLE_COMPOSITING_MODE: "1" } };
const ACCOUNT = { workspace: "Harbour", passphrase: "a long passphrase" };
const STARTS = 15;
const SETTLE_MS = 5000;

/** Whether the middle of the screen has the many shades of drawn text. A blank window has one, and its edge a few. */
function hasText(desktop) {
  const file = openSync(join(desktop.scratch, "Xvfb_screen0"));
  const read = (position, length) => {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, { position });
    return bytes;
  };
  const head = read(0, 80);
  const [header, height, stride, colours] = [0, 20, 48, 76].map((offset) => head.readUInt32BE(offset));
  const shades = new Set();
  for (let y = height >> 2; y < height - (height >> 2); y += 8) {
    const row = read(header + colours * 12 + y * stride, stride);
    for (let green = 1; green < stride; green += 4) shades.add(row[green]);
  }
  closeSync(file);
  return shades.size > 16;
}

/** Starts a program on an empty screen, and gives it with the milliseconds until it showed text. */
async function start(desktop, { program, env }) {
  await until("an empty screen", () => !hasText(desktop));
  const begun = performance.now();
  const child = desktop.spawn(program, [], "window", env);
  while (!hasText(desktop)) {
    const hasFailed = child.exitCode !== null || performance.now() - begun > PATIENCE_MS;
    if (hasFailed) throw new Error(`${program} showed nothing:\n${desktop.log("window")}`);
    await pause(10);
  }
  return { child, paint: performance.now() - begun };
}

/** The proportional set size of a process and all below it, in MB. */
function memory(pid) {
  const own = readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/^Pss:\s+(\d+)/m)?.[1] ?? 0;
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
  );
  return children.reduce((sum, child) => sum + memory(child), (own * 1024) / 1e6);
}

/** The empty app that draws directly often holds its first frame back for half a second, which would flatter Carrel. */
const least = (values) => Math.min(...values);

function rows(work, unit, [ours, empty, direct], bound) {
  const figure = (value) => `${value.toFixed(0)} ${unit}`;
  const beside = (theirs) => `${figure(theirs)} | ${(ours / theirs).toFixed(2)}`;
  const verdict = `at most ${bound}: ${ours / direct <= bound ? "met" : "**missed**"}`;
  return `| ${work} | ${figure(ours)} | An empty Tauri app | ${beside(empty)} | |
| | | The same, drawing directly | ${beside(direct)} | ${verdict} |`;
}

const desktop = await Desktop.start({ realKeys: true, scale: 2 });
await prepareMatter(desktop, ACCOUNT, "The deposit is two months' rent.");

const paints = new Map([CARREL, EMPTY, DIRECT].map((app) => [app, []]));
for (let round = 0; round <= STARTS; round++) {
  for (const [app, times] of paints) {
    const { child, paint } = await start(desktop, app);
    // The first round fills the caches of files and fonts.
    if (round > 0) times.push(paint);
    await desktop.kill(child);
  }
}

async function settledMemory(app, prepare) {
  const { child } = await start(desktop, app);
  await prepare();
  await pause(SETTLE_MS);
  const used = memory(child.pid);
  await desktop.kill(child);
  return used;
}
const empty = await settledMemory(EMPTY, () => focusWindow(desktop, "Empty"));
const direct = await settledMemory(DIRECT, () => focusWindow(desktop, "Empty"));
const open = await settledMemory(CARREL, async () => {
  await focusWindow(desktop, "Carrel");
  await see(desktop, "This workspace is locked");
  await desktop.run("xdotool", "type", ACCOUNT.passphrase);
  await desktop.run("xdotool", "key", "Return");
  await see(desktop, "Search conversations");
});
await desktop.stop();

console.log(`
## The window

${cpus()[0].model}, ${cpus().length} cores, under Xvfb at two pixels to a point.

| Work | Carrel | Beside | Its figure | Ratio | Target |
|---|---|---|---|---|---|
${rows("First paint", "ms", [...paints.values()].map(least), 1.3)}
${rows("Memory with a workspace open", "MB", [open, empty, direct], 1.4)}

First paint is the time from the start of the process until text is on the screen, the least of ${STARTS} starts of each in turn.
Memory is the proportional set size of all the app's processes, ${SETTLE_MS / 1000} s after the last input. No model is loaded.`);
