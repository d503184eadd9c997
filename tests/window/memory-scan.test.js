// What Carrel's processes hold after a lock. There is no WebDriver here, whose commands would pass through it.

import assert from "node:assert/strict";
import { closeSync, openSync, readFileSync, readSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desktop, SHELL } from "./support/desktop.js";
import { focusWindow } from "./support/native.js";
import { see } from "./support/screen.js";
import { story } from "./support/steps.js";
import { until } from "./support/wait.js";

const PASSPHRASE = "wombatquollbilbynumbatdingopotoroo";
const BECH32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
const PAGE = 4096;
const MESSAGE = "kookaburragalahcassowarylyrebirdbrolga";

/** Prints the key that a passphrase derives, and the private key that this opens, with none of Carrel's code. */
const OPEN_SLOT = `
import json, sys
from argon2.low_level import Type, hash_secret_raw
from nacl.bindings import crypto_aead_xchacha20poly1305_ietf_decrypt as decrypt
slot = json.loads(sys.argv[1])
kdf = slot["argon2id"]
salt = bytes.fromhex(kdf["salt"])
key = hash_secret_raw(sys.argv[2].encode(), salt, kdf["passes"], kdf["memory_kib"], kdf["lanes"], 32, Type.ID)
print(key.hex(), decrypt(bytes.fromhex(slot["ciphertext"]), None, bytes.fromhex(slot["nonce"]), key).decode())
`;

function read(file, length, position) {
  const bytes = Buffer.alloc(length);
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, length, position));
  } catch (error) {
    // The process runs on, and may have given this memory back.
    if (error.code === "EIO") return Buffer.alloc(0);
    throw error;
  }
}

/** Each stretch of writable memory that a process has used. WebKit reserves gigabytes that it never touches. */
function* memoryOf(pid) {
  const [memory, pages] = ["mem", "pagemap"].map((name) => openSync(`/proc/${pid}/${name}`));
  const maps = readFileSync(`/proc/${pid}/smaps`, "utf8");
  for (const [, from, to, resident, swapped] of maps.matchAll(/^(\w+)-(\w+) rw[^]*?^Rss: +(\d+)[^]*?^Swap: +(\d+)/gm)) {
    if (resident === "0" && swapped === "0") continue;
    const [first, end] = [from, to].map((address) => parseInt(address, 16) / PAGE);
    const table = read(pages, (end - first) * 8, first * 8);
    // An entry's top two bits say that its page is in memory or in swap.
    const isUsed = (page) => table[page * 8 + 7] >= 0x40;
    for (let page = 0; page < end - first; page++) {
      const start = page;
      while (isUsed(page)) page++;
      if (page > start) yield read(memory, (page - start) * PAGE, (first + start) * PAGE);
    }
  }
  [memory, pages].forEach((file) => closeSync(file));
}

/** The names of the secrets that a process holds either half of: an allocator writes over the start of a free block. */
function found(pid, secrets) {
  const names = new Set();
  for (const stretch of memoryOf(pid)) {
    for (const [name, bytes] of secrets) {
      const middle = bytes.length >> 1;
      if (stretch.includes(bytes.subarray(0, middle)) || stretch.includes(bytes.subarray(middle))) names.add(name);
    }
  }
  return [...names].sort();
}

const asText = (name, text) => ["utf8", "utf16le"].map((encoding) => [name, Buffer.from(text, encoding)]);

function asIdentity(name, key) {
  const digits = key.replace("AGE-SECRET-KEY-1", "");
  const bits = [...digits.toLowerCase()].map((digit) => BECH32.indexOf(digit).toString(2).padStart(5, "0")).join("");
  const raw = Buffer.from(bits.match(/.{8}/g).map((byte) => parseInt(byte, 2))).subarray(0, 32);
  return [[name, raw], ...[digits, digits.toLowerCase()].flatMap((text) => asText(`${name} as text`, text))];
}

function keyFileOf(desktop) {
  const workspaces = join(desktop.home, ".local/share/carrel/workspaces");
  const id = readdirSync(workspaces).find((name) => name.length === 36);
  return JSON.parse(readFileSync(join(workspaces, id, "keys.json"))).contents;
}

async function keysOf(desktop) {
  const { slots, database_key } = keyFileOf(desktop);
  const opened = await desktop.run(
    "/usr/bin/python3",
    "-c",
    OPEN_SLOT,
    JSON.stringify(slots[0].private_key),
    PASSPHRASE,
  );
  const [derived, identity] = opened.trim().split(" ");
  const digits = await desktop.run("age", "-d", "-i", desktop.secretFile(identity), desktop.secretFile(database_key));
  return [
    ["derived key", Buffer.from(derived, "hex")],
    ...asIdentity("private key", identity),
    ["database key", Buffer.from(digits, "hex")],
    ...asText("database key as text", digits),
  ];
}

/** The page has a key of its own too, for what the shell sends it. */
async function recoveryKeyIn(desktop, pid) {
  const file = desktop.secretFile(keyFileOf(desktop).database_key);
  for (const stretch of memoryOf(pid)) {
    for (const [key] of stretch.toString("latin1").matchAll(/AGE-SECRET-KEY-1[0-9A-Z]{58}/g)) {
      if (await desktop.run("age", "-d", "-i", desktop.secretFile(key), file).catch(() => false)) return key;
    }
  }
}

async function family(desktop, pid) {
  const children = await desktop.run("pgrep", "--parent", pid).catch(() => "");
  const below = children.split("\n").filter(Boolean).map(Number);
  return [pid, ...(await Promise.all(below.map((child) => family(desktop, child)))).flat()];
}

test("after a lock no process of Carrel's holds a key, a passphrase or a message", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start({ models: true, realKeys: true, scale: 2 });
  t.after(() => desktop.stop());
  const press = (...keys) => desktop.run("xdotool", "key", ...keys);
  const enter = (text) => desktop.run("xdotool", "type", text).then(() => press("Return"));
  const { pid } = desktop.spawn(SHELL, [], "window");
  const webProcess = async () => Number(await desktop.run("pgrep", "--newest", "--parent", pid, "WebKitWebProces"));
  const secrets = [...asText("passphrase", PASSPHRASE), ...asText("message", MESSAGE)];

  /** A process may end while it is read, and is then looked for again. */
  const held = () =>
    until("a scan of every process", async () => {
      const name = (id) => readFileSync(`/proc/${id}/comm`, "utf8").trim();
      return (await family(desktop, pid)).flatMap((id) => found(id, secrets).map((one) => `${one} in ${name(id)}`));
    });

  async function lock() {
    const open = (await held()).join("\n");
    for (const name of ["database key as text in", "private key in", "message in WebKitWeb", "passphrase in"]) {
      assert.ok(open.includes(name), `the control finds the ${name}`);
    }
    await press("ctrl+l");
    await see(desktop, "This workspace is locked");
    // The page is told first, and the keys go while it reloads.
    await until("the keys to go", () => !found(pid, secrets).includes("database key as text"));
    assert.deepEqual(
      (await held()).filter((one) => one !== "message in carrel-desktop"),
      [],
    );
    // WebKit keeps the page's latest calls in the window's own process, until none has come for ten seconds.
    await until("the page's calls to go", () => found(pid, secrets).length === 0);
  }

  await step("the user creates a workspace; control: the page's process holds what was typed and shown", async () => {
    await focusWindow(desktop, "Carrel");
    await see(desktop, "Create a workspace");
    // Tab passes the colours, and the button that shows the passphrase.
    await enter(`Memory\t\t${PASSPHRASE}\t\t${PASSPHRASE}`);
    await see(desktop, "Save your recovery key");
    const page = await webProcess();
    secrets.push(...asIdentity("recovery key", await recoveryKeyIn(desktop, page)), ...(await keysOf(desktop)));
    assert.deepEqual(found(page, secrets), ["passphrase", "recovery key as text"]);
    await press("space", "Return");
    await see(desktop, "Your conversations will appear");
    await desktop.carrel({ workspace: "Memory", passphrase: PASSPHRASE }, "model", "use", "none");
    await enter(MESSAGE);
    await see(desktop, "Today");
  });

  await step("they are there until the lock, and then they are gone", lock);

  await step("and the same after unlocking", async () => {
    await enter(PASSPHRASE);
    await see(desktop, "Today");
    await lock();
  });
});
