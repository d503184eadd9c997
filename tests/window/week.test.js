// A new user's week, in the window alone. With CARREL_SCREENSHOTS, that folder gets a picture of each step.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Desktop, MODELS } from "./support/desktop.js";
import { ModelServer } from "./support/model-server.js";
import { chooseInDialog } from "./support/native.js";
import { pdf } from "./support/pdf.js";
import * as user from "./support/steps.js";
import { Window } from "./support/window.js";

const MILL = { workspace: "Mill Estate", passphrase: "water wheel flour" };
const HARBOUR = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const ORCHARD = { workspace: "Orchard Trust", passphrase: "pear crate ladder" };
const INVITED = { member: "Assistant", passphrase: "a temporary passphrase" };

const CLAUSE = "The deposit for the boathouse is 4,350 pounds.";
const REVISED = "The deposit for the boathouse is 5,100 pounds.";
const QUESTION = "How much is the deposit for the boathouse?";
const lease = (clause) => pdf("This lease runs for five years from the first of March.", clause);

function chatGptExport() {
  const message = { id: "q", author: { role: "user" }, content: { content_type: "text", parts: ["List the berths."] } };
  const mapping = { q: { id: "q", parent: null, children: [], message: { ...message, recipient: "all" } } };
  return JSON.stringify([{ id: "c", title: "Moorings", create_time: 1_750_000_000, current_node: "q", mapping }]);
}

/** A folder as brought from another computer, with the embedder alone. */
function modelFiles(desktop) {
  const folder = join(desktop.files, "Models");
  const name = readdirSync(MODELS).find((file) => /^embedder.*gguf$/.test(file));
  mkdirSync(folder);
  copyFileSync(join(MODELS, name), join(folder, name));
  return folder;
}

test("a consultant's first week", async (t) => {
  const step = user.story(t);
  const server = await ModelServer.start();
  t.after(() => server.stop());
  const desktop = await Desktop.start({ env: { CARREL_FIND_SERVERS: server.origin } });
  t.after(() => desktop.stop());
  const contract = desktop.write("Quayside/lease.pdf", await lease(CLAUSE));
  const memo = desktop.write("Dispute/memo.txt", "The settlement offer is 81,500 pounds.");
  desktop.write("Dispute/listing.txt", "The hearing is in Kendal on the ninth of June.");
  let window = await Window.open(desktop);

  let pictures = 0;
  async function picture(name) {
    const folder = process.env.CARREL_SCREENSHOTS;
    if (folder) await window.screenshot(join(folder, `${String(++pictures).padStart(2, "0")}-${name}.png`));
  }

  async function openPalette(typed) {
    await window.press("ctrl+k");
    await window.paste("Workspace, document, conversation or action", typed);
  }

  async function goTo(name) {
    await openPalette(name);
    await window.find("option", new RegExp(`^${name}`));
    await window.press("Return");
    await window.gone("Go to…");
  }

  /** The palette closes before the other workspace is shown. */
  async function switchTo({ workspace }) {
    await goTo(workspace);
    await window.see(workspace);
  }

  async function addClient(account, file, added) {
    await goTo("New workspace");
    await user.createWorkspace(window, account);
    await window.press("ctrl+d");
    await window.click("button", "Import a folder");
    await chooseInDialog(desktop, "Add a folder", dirname(file));
    await window.see(added);
  }

  await step("Monday: without a connection, the first run reaches a cited answer from the samples", async () => {
    await window.find("button", "Use a folder of model files");
    await picture("welcome");
    await window.click("button", "Use a folder of model files");
    await chooseInDialog(desktop, "Choose a folder of model files", modelFiles(desktop));
    await user.createWorkspace(window, MILL);
    await window.see("The model files are installed");
    await window.see("Try it with sample documents");
    await picture("first-workspace");
    await window.click("button", "Dismiss");
    await window.click("button", "Try it with sample documents");
    await window.see("fictional lease");
    await picture("samples");
    await window.click("button", "When is the rent due?");
    assert.match(await window.read("list", "Sources"), /rent/i);
    await picture("first-answer");
  });

  await step("Monday: two more clients get their folders, and one its ChatGPT history", async () => {
    await addClient(ORCHARD, memo, "2 documents added");
    await addClient(HARBOUR, contract, "1 document added");
    await picture("folder");
    await goTo("lease.pdf");
    await window.find("heading", "lease.pdf");
    await goTo("Import conversations");
    await window.click("button", "Choose a file");
    await chooseInDialog(desktop, "Choose an export", desktop.write("conversations.json", chatGptExport()));
    await window.click("option", /^Moorings/);
    await picture("history");
    await window.click("button", "Import 1 conversation");
    await window.see("1 conversation imported.");
    await goTo("Models");
    await window.click("button", "Find servers");
    await window.click("button", "Use scripted");
    await window.click("button", "Use this server");
    await window.see("In use: scripted");
  });

  await step("Tuesday: a clause is found, its page opened, and the quote pasted with its reference", async () => {
    await user.newConversation(window);
    await user.converse(window, server, QUESTION, CLAUSE);
    await window.click("button", "Citation 1: lease.pdf, page 2");
    await window.click("button", "Copy with reference");
    await window.see("Copied");
    await window.click("field", "Your question");
    await window.press("ctrl+v");
    await window.waitFor("the paste", async () => /“The deposit.*” \(lease\.pdf, p.*2\)/.test(await window.source()));
    await picture("citation");
  });

  await step("Wednesday: while presenting, nothing names another client or leads to one", async () => {
    const others = /Mill Estate|Orchard Trust/;
    await openPalette("");
    assert.match(await window.source(), others);
    await picture("palette");
    await window.press("Escape");
    await window.gone("Go to…");

    await window.press("ctrl+shift+p");
    await window.see("Presenting");
    await window.press("ctrl+2", "ctrl+3", "ctrl+1");
    await openPalette("");
    assert.doesNotMatch(await window.source(), others);
    await window.press("Escape");
    await user.act(window, "Moorings", "Move to another workspace…");
    await window.see("Other workspaces are hidden");
    assert.doesNotMatch(await window.source(), others);
    await window.click("button", "Done");
    await user.lock(window);
    await window.click("button", /^Switch workspace/);
    await window.find("menuitem", "Stop presenting");
    assert.doesNotMatch(await window.source(), others);
    await picture("presenting");
    await window.click("menuitem", "Stop presenting");
    await user.unlock(window, HARBOUR);
  });

  await step("Thursday: the revised contract is kept from the wrong client, and replaces the old one", async () => {
    await switchTo(MILL);
    // The lock has reloaded the page, so this place comes from the workspace.
    await window.find("heading", "When is the rent due?");
    // The shortcut, like this button, waits for the list of folders.
    await window.find("button", /^Sources: /);
    await window.press("ctrl+o");
    await chooseInDialog(desktop, "Add documents", contract);
    await window.find("dialog", "Is this the right workspace?");
    assert.doesNotMatch(await window.source(), /Harbour/);
    await picture("wrong-client");
    await window.click("button", "Cancel");
    await window.click("button", "Documents");
    await window.find("button", "Samples");
    assert.equal(await window.shows("lease.pdf"), false);

    await switchTo(HARBOUR);
    await window.click("button", "Documents");
    await user.act(window, "lease.pdf", "Replace with a new version");
    await chooseInDialog(desktop, "Choose a document", desktop.write("signed.pdf", await lease(REVISED)));
    await window.see("Version 2");
    await goTo("How much is the deposit");
    await window.see("A source has changed since this answer was written.");
    assert.ok((await user.converse(window, server, "And what is the deposit now?", REVISED)).includes("5,100"));
    await picture("revised");
  });

  await step("Thursday: an assistant loses access to a memo", async () => {
    async function share(effect, right, outcome) {
      await window.select("Who", INVITED.member);
      await window.select("Rule", effect);
      await window.select("Right", right);
      await window.click("button", effect);
      await window.see(outcome);
      await picture(effect.toLowerCase());
      await window.click("button", "Close");
    }

    await switchTo(ORCHARD);
    await window.click("button", "Invite");
    await window.click("button", "Invite someone");
    await window.paste("Your name", "Solicitor");
    await window.paste("Their name", INVITED.member);
    await window.paste("Temporary passphrase", INVITED.passphrase);
    await window.paste("Repeat passphrase", INVITED.passphrase);
    await window.click("button", "Invite");
    await window.see("Assistant can now unlock this workspace");
    await window.click("button", "Documents");
    await window.click("button", "Share “All documents”");
    await share("Allow", "Read", "Can read");
    await user.act(window, "memo.txt", "Share");
    await share("Deny", "See the name", "No access");

    await user.lock(window);
    // This locks the solicitor's other workspaces, and the reload would empty the form that follows.
    await window.expectReload(() => user.unlock(window, INVITED));
    await window.paste("Current passphrase", INVITED.passphrase);
    await window.paste("New passphrase", "the assistant's own");
    await window.paste("Repeat passphrase", "the assistant's own");
    await user.replacePassphrase(window);
    await window.see("Ask in Orchard Trust");
    await window.click("button", "Documents");
    await window.see("listing.txt");
    assert.doesNotMatch(await window.source(), /memo\.txt/);
  });

  await step("Friday: one matter is exported and erased", async () => {
    const exported = join(desktop.files, "mill.zip");
    // The assistant's signing in has locked the solicitor's other workspaces.
    await switchTo(MILL);
    await window.see("This workspace is locked.");
    await user.unlock(window, MILL);
    await user.openSettings(window, "Data");
    await window.click("button", "Export workspace");
    await window.click("button", "Export");
    await chooseInDialog(desktop, "Save an unencrypted copy", exported);
    await window.see("Exported 1 conversation");
    assert.match(readFileSync(exported, "latin1"), /Samples/);
    await window.click("button", "Delete workspace");
    await window.paste("Passphrase", MILL.passphrase);
    await window.paste("Workspace name", MILL.workspace);
    await window.click("checkbox", "Save a receipt");
    await picture("erase");
    await window.expectReload(() => window.click("button", "Delete for good"));
    await window.click("button", /^Switch workspace/);
    await window.find("menuitem", /^Orchard Trust/);
    assert.doesNotMatch(await window.source(), /Mill Estate/);
    await window.click("menuitem", /^Harbour Lettings/);
  });

  await step("Friday: another is restored on a second computer", async () => {
    const backup = join(desktop.files, "harbour.carrel-backup");
    await user.unlock(window, HARBOUR);
    await user.openSettings(window, "Backups");
    await window.click("button", "Back up now");
    await chooseInDialog(desktop, "Save an encrypted backup", backup);
    await window.find("list", "Known backups");
    await window.close();

    const second = await Desktop.start();
    t.after(() => second.stop());
    window = await Window.open(second);
    await window.click("button", "Restore from a backup");
    await window.click("button", "Choose a backup");
    await chooseInDialog(second, "Choose a backup", backup);
    await window.paste("Passphrase", HARBOUR.passphrase);
    await window.click("button", "Restore");
    await window.click("button", /^How much is the deposit/);
    await window.see("5,100");
    await picture("restored");
  });
});
