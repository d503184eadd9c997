// A desktop of a test's own: an X display, an empty home, and the processes started on it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { PATIENCE_MS, until } from "./wait.js";

export const run = promisify(execFile);

const TARGET = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../../target");
const BINARIES = process.env.CARREL_BINARIES ?? join(TARGET, "debug");
export const MODELS = process.env.CARREL_MODELS ?? join(homedir(), ".cache/carrel-test-models");

export const SHELL = join(BINARIES, "carrel-desktop");

// Children lead process groups of their own, which Ctrl+C does not reach. Exiting in order ends them.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

export class Desktop {
  /** Holds the next three, which are all the places that a program finds through its environment. */
  user;
  home;
  temporary;
  logs;
  /** The user's own files. */
  files;
  /** What the tests themselves need. */
  scratch;
  env;
  #root = mkdtempSync(join(tmpdir(), "carrel-window-"));
  #children = new Set();
  /** Where Carrel looks for model servers unless a test says otherwise, so that it never tries the usual ports. */
  #noServer = createServer((_, response) => response.writeHead(404).end()).unref();

  /**
   * With `models`, the downloaded test models are installed. With `realKeys`, a passphrase costs what it costs users.
   * `scale` is the number of pixels to a point.
   */
  static async start({ models = false, realKeys = false, scale = 1, env = {} } = {}) {
    const desktop = new Desktop();
    const folder = (path) => mkdirSync(join(desktop.#root, path), { recursive: true, mode: 0o700 });
    desktop.user = folder("user");
    desktop.home = folder("user/home");
    desktop.temporary = folder("user/tmp");
    desktop.logs = folder("user/logs");
    desktop.files = folder("files");
    desktop.scratch = folder("scratch");
    await once(desktop.#noServer.listen(0, "127.0.0.1"), "listening");
    desktop.env = {
      PATH: process.env.PATH,
      LANG: "C.UTF-8",
      HOME: desktop.home,
      TMPDIR: desktop.temporary,
      XDG_RUNTIME_DIR: folder("user/run"),
      // Without a session bus no daemon outlives the test, and GTK's settings land in a file under the home.
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      // Nor does locking the screen of the computer that runs the tests reach them.
      DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
      GSETTINGS_BACKEND: "keyfile",
      NO_AT_BRIDGE: "1",
      GDK_SCALE: String(scale),
      CARREL_FIND_SERVERS: `http://127.0.0.1:${desktop.#noServer.address().port}`,
      ...(models && { CARREL_MODELS: MODELS }),
      ...(!realKeys && { CARREL_CHEAP_KEYS: "1" }),
      ...env,
    };
    process.once("exit", desktop.#end);

    // The screen has room for the window and, to its right, for a file to be dragged from.
    const screen = ["-screen", "0", `${1500 * scale}x${900 * scale}x24`, "-fbdir", desktop.scratch];
    desktop.spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screen], "display");
    const [, display] = await until("a display", () => desktop.log("display").match(/^(\d+)\n/m));
    desktop.env.DISPLAY = `:${display}`;
    return desktop;
  }

  /** Starts a program, with all its output in the log of this name. */
  spawn(program, args, log, env = {}) {
    const output = openSync(join(this.logs, log), "a");
    const options = { cwd: this.home, env: { ...this.env, ...env }, stdio: ["ignore", output, output], detached: true };
    const child = spawn(program, args, options);
    closeSync(output);
    this.#children.add(child);
    return child;
  }

  /** Ends a program that was started here, and all that it started. */
  async kill(child, signal = "SIGKILL") {
    const running = child.exitCode === null && child.signalCode === null;
    this.#signal(child, signal);
    if (running) await once(child, "exit");
    this.#children.delete(child);
  }

  log(name) {
    return readFileSync(join(this.logs, name), "utf8");
  }

  /** Runs a program to its end, and gives what it printed. */
  async run(program, ...args) {
    return (await run(program, args.map(String), { env: this.env, timeout: PATIENCE_MS })).stdout;
  }

  /** Runs the command line as `{ workspace, member, passphrase }`, and gives its JSON. */
  async carrel({ workspace, member, passphrase }, ...args) {
    const options = ["--json", "--passphrase-file", this.secretFile(passphrase)];
    if (workspace && args[0] !== "workspace") options.push("--workspace", workspace);
    if (member) options.push("--member", member);
    return JSON.parse((await this.run(join(BINARIES, "carrel"), ...options, ...args)) || "null");
  }

  /** Waits until a preference is on disk. The window shows it before that, and a reload or a kill would lose it. */
  savedPreference(name, value) {
    const path = join(this.home, ".local/share/carrel/preferences.json");
    return until(`the preference ${name}`, () => JSON.parse(readFileSync(path, "utf8"))[name] === value);
  }

  secretFile(secret) {
    const path = join(mkdtempSync(join(this.scratch, "secret-")), "secret");
    writeFileSync(path, secret);
    return path;
  }

  /** Writes one of the user's files, and gives its path. */
  write(name, content) {
    const path = join(this.files, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  async stop() {
    // The display goes last, and is asked politely so that it removes its socket.
    const [display, ...others] = this.#children;
    for (const child of others) await this.kill(child);
    await this.kill(display, "SIGTERM");
    process.off("exit", this.#end);
    this.#end();
  }

  #end = () => {
    this.#noServer.close();
    for (const child of this.#children) this.#signal(child, "SIGKILL");
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  };

  #signal(child, signal) {
    try {
      if (child.pid) process.kill(-child.pid, signal);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}
