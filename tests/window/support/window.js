// The real window under WebDriver. Things are found as a user finds them: by role, label and text.

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { Capabilities, WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { SHELL } from "./desktop.js";
import { dragIn, focusWindow } from "./native.js";
import { PATIENCE_MS, until } from "./wait.js";

const QUERIES = createRequire(import.meta.url).resolve("@testing-library/dom/dist/@testing-library/dom.umd.min.js");

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Another test may take a free port before WebDriver does, which then ends and is started again. */
async function startWebDriver(desktop) {
  let child, url;
  await until("WebDriver to listen", async () => {
    if (!child || child.exitCode !== null) {
      const port = await freePort();
      url = `http://127.0.0.1:${port}`;
      child = desktop.spawn("WebKitWebDriver", [`--port=${port}`], "window", { TAURI_WEBVIEW_AUTOMATION: "true" });
    }
    return (await (await fetch(`${url}/status`)).json()).value.ready;
  });
  return { child, url };
}

const holds = (shown, text) => (text instanceof RegExp ? text.test(shown) : shown.includes(text));

/** Runs in the page. The last match is the one on top, as dialogs and menus are added at the end. */
function query(role, text, pattern) {
  if (!window.TestingLibraryDom) return "unprepared";
  const { queryAllByLabelText, queryAllByRole } = window.TestingLibraryDom;
  const name = pattern ? new RegExp(...pattern) : (text ?? undefined);
  const found =
    role === "field" ? queryAllByLabelText(document.body, name) : queryAllByRole(document.body, role, { name });
  return found.findLast((element) => !element.disabled && !element.closest("[inert]")) ?? null;
}

/** Runs in the page. A toast, or a source's "Copied", goes after seconds. A busy computer may not look in that time. */
function noteToasts() {
  window.toasts = new Set();
  let last = [];
  function note() {
    const now = [...document.querySelectorAll(".toast, .source-tools button")].map((each) => each.textContent);
    for (const text of now) if (!last.includes(text)) window.toasts.add(text);
    last = now;
  }
  new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
}

/**
 * Runs in the page. WebDriver clicks the place where an element was a moment ago. If the page has moved meanwhile,
 * that click is kept from whatever lies there now, and noted as missed.
 */
function aim(element) {
  if (element.matches("[aria-disabled=true]")) throw new Error("It is at work, and would ignore a click");
  const aimed = { missed: false, done: new AbortController() };
  const targets = [element, ...(element.labels ?? [])];
  // A menu's button and items need not wait for the release. Any other control must still be there for it.
  const needsRelease = !element.matches("[aria-haspopup], [role=menuitem]");
  function watch(event) {
    if (!event.isTrusted) return;
    const isAstray = !targets.some((target) => target.contains(event.target));
    if (event.type === "pointerdown") aimed.missed = isAstray;
    if (event.type === "pointerup" && needsRelease) aimed.missed ||= isAstray;
    if (!aimed.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  window.aimed?.done.abort();
  window.aimed = aimed;
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    window.addEventListener(type, watch, { capture: true, signal: aimed.done.signal });
  }
}

/** Runs in the page, which may be a new one by now. */
function hasMissed() {
  window.aimed?.done.abort();
  return window.aimed?.missed ?? false;
}

export class Window {
  /** Selenium's driver, for what the methods below do not cover. */
  driver;
  desktop;
  #process;

  /** Starts Carrel on a desktop. All that it prints is in the log `window`. */
  static async open(desktop) {
    const window = new Window();
    const { child, url } = await startWebDriver(desktop);
    window.desktop = desktop;
    window.#process = child;

    const capabilities = { "webkitgtk:browserOptions": { binary: SHELL, args: [] }, timeouts: { script: PATIENCE_MS } };
    window.driver = WebDriver.createSession(new Executor(new HttpClient(url)), new Capabilities(capabilities));
    await window.driver.getSession();
    await focusWindow(desktop, "Carrel");
    await until("the page", () => window.text());
    return window;
  }

  /** Runs a function in the page, and gives its result. */
  evaluate(script, ...args) {
    return this.driver.executeScript(script, ...args);
  }

  /** The element with this ARIA role (or `field`, for any labelled input) and name, if it is there now. */
  async query(role, name) {
    const args = name instanceof RegExp ? [role, null, [name.source, name.flags]] : [role, name ?? null, null];
    const found = await this.evaluate(query, ...args);
    if (found !== "unprepared") return found;
    await this.evaluate(readFileSync(QUERIES, "utf8"));
    await this.evaluate(noteToasts);
    return this.query(role, name);
  }

  find(role, name) {
    return this.waitFor(`the ${role} ${name ?? ""}`, () => this.query(role, name));
  }

  click(role, name) {
    return this.#act(role, name, async (element) => {
      await this.evaluate(aim, element);
      await element.click();
      if (await this.evaluate(hasMissed).catch(() => false)) throw new Error("The page moved under the click");
    });
  }

  fill(label, text) {
    return this.#act("field", label, async (field) => {
      await field.clear();
      await field.sendKeys(text);
      if ((await this.evaluate((field) => field.value, field)) !== text) throw new Error("Some keys went astray");
    });
  }

  /** Like `fill`, but all at once, as each key costs a round trip and a frame. */
  paste(label, text) {
    const insert = (field, text) => {
      field.focus();
      field.select();
      if (!document.execCommand("insertText", false, text) || field.value !== text) throw new Error("Not pasted");
    };
    return this.#act("field", label, (field) => this.evaluate(insert, field, text));
  }

  select(label, option) {
    const named = (select, text) => [...select.options].find((each) => each.text === text);
    return this.#act("combobox", label, async (select) => (await this.evaluate(named, select, option)).click());
  }

  /** Calls one of core's operations in the open session, as the page does. */
  call(operation, request = {}) {
    const script = async (operation, request) => {
      const { invoke } = globalThis.__TAURI_INTERNALS__;
      const [{ handle }] = await invoke("sessions");
      return invoke("call", { operation, handle, request, progress: "__CHANNEL__:0" });
    };
    return this.evaluate(script, operation, request);
  }

  /** Presses keys, by their X names such as `Return` and `ctrl+l`. */
  press(...keys) {
    return this.desktop.run("xdotool", "key", ...keys);
  }

  /** Drops files on the window, once it shows `invitation`. */
  drop(paths, invitation) {
    return dragIn(this.desktop, paths, () => this.shows(invitation));
  }

  /** The text that the user can see. */
  text() {
    return this.evaluate(() => document.body.innerText);
  }

  /** The text of one element. WebDriver's own leaves out what is clipped, and joins lines. */
  read(role, name) {
    return this.inspect(role, name, (element) => element.innerText.trim());
  }

  /** Runs a function on an element in the page until it gives something. Each try finds the element anew. */
  inspect(role, name, script) {
    return this.waitFor(`the content of the ${role} ${name ?? ""}`, async () =>
      this.evaluate(script, await this.query(role, name)),
    );
  }

  /** All that the page holds, seen or not. */
  source() {
    return this.evaluate(() => {
      const typed = [...document.querySelectorAll("input, textarea")].map((field) => field.value);
      return [location.href, document.documentElement.outerHTML, document.body.textContent, ...typed].join("\n");
    });
  }

  async shows(text) {
    return holds(await this.text(), text);
  }

  /** Waits until the text shows, or has shown in a toast since the last click or input. */
  see(text) {
    const seen = () => this.evaluate(() => [document.body.innerText, ...(window.toasts ?? [])]);
    return this.waitFor(`the text ${text}`, async () => (await seen()).some((each) => holds(each, text)));
  }

  /** Text also leaves the screen while it is checked again, which does not count. */
  gone(text) {
    const loaded = () => (document.querySelector(".loading") ? null : document.body.innerText);
    return this.waitFor(`the text ${text} to go`, async () => {
      const shown = await this.evaluate(loaded);
      return shown !== null && !holds(shown, text);
    });
  }

  /** The news of a change can show behind its dialog before the dialog hears that it is done. */
  dialogGone() {
    return this.waitFor("the dialog to close", () => this.evaluate(() => !document.querySelector(".modal")));
  }

  /** Does something that ends a session, and waits until the shell has replaced the page. */
  async expectReload(action) {
    await this.evaluate(() => (window.beforeReload = true));
    await action();
    await this.waitFor("a reload", () => this.evaluate(() => !window.beforeReload && document.body.innerText));
  }

  /** Like `until`, but a failure tells what the window showed. */
  async waitFor(what, attempt) {
    try {
      return await until(what, attempt);
    } catch (error) {
      const log = this.desktop.log("window").slice(-2000);
      throw new Error(
        `${error.message}. The window shows:\n${await this.text().catch(String)}\nIts log ends:\n${log}`,
        {
          cause: error,
        },
      );
    }
  }

  /** Without OpenGL, WebDriver's picture waits for a frame that an idle page never draws, so the page is kept busy. */
  async screenshot(path) {
    await this.evaluate(() => {
      const unseen = { backgroundColor: ["#0000", "#00000001"] };
      window.redrawing = document.documentElement.animate(unseen, { duration: 100, iterations: Infinity });
      return new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
    });
    writeFileSync(path, await this.driver.takeScreenshot(), "base64");
    await this.evaluate(() => window.redrawing.cancel());
  }

  close() {
    return this.desktop.kill(this.#process);
  }

  /** React may replace an element between finding and using it, so both are tried together. */
  async #act(role, name, action) {
    await this.waitFor(`the ${role} ${name ?? ""}`, async () => {
      const element = await this.query(role, name);
      if (!element) return null;
      await this.evaluate(() => window.toasts?.clear());
      await action(element);
      return element;
    });
  }
}
