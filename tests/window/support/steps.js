// What users do again and again. An account is `{ workspace, passphrase }`, with a `member` if it is shared.

import { dirname } from "node:path";
import { Desktop } from "./desktop.js";
import { ModelServer } from "./model-server.js";
import { Window } from "./window.js";

/** Gives a function that runs the named steps of one story, and ends the story at the first that fails. */
export function story(test) {
  return async (name, body) => {
    let passed = false;
    await test.test(name, async () => {
      await body();
      passed = true;
    });
    if (!passed) throw new Error(`The story cannot go on after "${name}"`);
  };
}

/** Makes a workspace through the command line, for a test that is about something else. */
export function prepareWorkspace(desktop, account) {
  return desktop.carrel(account, "workspace", "create", account.workspace);
}

/** Fills in the form for a new workspace, which must be showing. */
export async function createWorkspace(window, { workspace, passphrase }) {
  await window.fill("Workspace name", workspace);
  await window.fill("Passphrase", passphrase);
  await window.fill("Repeat passphrase", passphrase);
  await window.click("button", "Create workspace");
  await window.see("AGE-SECRET-KEY-1");
  await window.click("checkbox", "I have saved this key");
  await window.click("button", "Open workspace");
  await window.see(`Ask in ${workspace}`);
}

/** Submits the form that replaces a given passphrase, and saves the recovery key that comes with the new one. */
export async function replacePassphrase(window) {
  await window.click("button", "Replace passphrase");
  await window.see("AGE-SECRET-KEY-1");
  await window.click("checkbox", "I have saved this key");
  await window.click("button", "Done");
  await window.gone("AGE-SECRET-KEY-1");
}

export async function chooseInSwitcher(window, entry) {
  await window.click("button", /^Switch workspace/);
  await window.click("menuitem", new RegExp(`^${entry}`));
}

export async function switchTo(window, { workspace }) {
  await chooseInSwitcher(window, workspace);
  await window.find("button", new RegExp(`^Switch workspace, now ${workspace}( ·|$)`));
}

/** Unlocks the workspace that is showing. */
export async function unlock(window, { member, passphrase }) {
  if (member) await window.fill("Your name", member);
  await window.fill("Passphrase", passphrase);
  await window.click("button", "Unlock");
  await window.find("button", "Lock");
}

/** Locks the workspace that is showing. */
export async function lock(window) {
  await window.expectReload(() => window.click("button", "Lock"));
  await window.see("This workspace is locked.");
}

/** Chooses from the menu of the conversation or document that has this name. */
export async function act(window, name, action) {
  await window.click("button", `Actions for ${name}`);
  await window.click("menuitem", action);
}

/** Opens a part of the settings: `General`, `Backups` or `Data`. */
export async function openSettings(window, part) {
  await window.click("button", "Settings");
  await window.click("button", part);
}

export async function ask(window, question) {
  await window.paste("Your question", question);
  await window.click("button", "Send");
}

export async function newConversation(window) {
  await window.click("button", "New conversation");
  await window.find("heading", /^Ask in /);
}

export async function search(window, query) {
  await window.click("button", "Search");
  await window.fill("Search your documents", query);
  await window.click("button", "Find matches");
  await window.see(/The best (\d+ )?match|No matches found/);
}

/** Has the model give this answer to the next question, waits until it is stored, and gives the prompt. */
export async function answer(window, server, text) {
  const reply = await server.nextReply();
  reply.finish(text);
  await window.waitFor("the stored answer", async () => {
    const stored = await window.query("article", "Answer");
    return (await stored?.getText())?.includes(text.slice(0, -1)) && !(await window.query("button", "Stop"));
  });
  return reply.prompt;
}

export async function converse(window, server, question, text) {
  await ask(window, question);
  return answer(window, server, text);
}

/** Opens a window on a new workspace whose model the test speaks for. `documents` maps `folder/name` to a text. */
export async function openWithServer(test, account, documents = {}) {
  const server = await ModelServer.start();
  test.after(() => server.stop());
  const desktop = await Desktop.start({ env: { CARREL_FIND_SERVERS: server.origin } });
  test.after(() => desktop.stop());
  await prepareWorkspace(desktop, account);
  await server.serve(desktop, account);
  for (const [path, text] of Object.entries(documents)) {
    await desktop.carrel(account, "add", desktop.write(path, text), "--folder", dirname(path));
  }
  const window = await Window.open(desktop);
  await unlock(window, account);
  return { desktop, server, window };
}

/** Makes a workspace without a model, in which the question "deposit" has been asked of `lease.txt`. */
export async function prepareMatter(desktop, account, text) {
  await prepareWorkspace(desktop, account);
  await desktop.carrel(account, "model", "use", "none");
  await desktop.carrel(account, "add", desktop.write("lease.txt", text));
  await desktop.carrel(account, "ask", "deposit");
}
