// The main job from end to end, with the real window and the real `starter` model.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { chooseInDialog } from "./support/native.js";
import { pdf } from "./support/pdf.js";
import { ask, chooseInSwitcher, createWorkspace, lock, search, story, switchTo, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const HARBOUR = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const ORCHARD = { workspace: "Orchard Dental", passphrase: "apple ladder rain" };

const CLAUSE = "The deposit for the boathouse is 4,350 pounds.";
const LEASE = [
  "This lease is made between the harbour trust and the rowing club. It runs for five years from the first of March.",
  `${CLAUSE} It is returned within thirty days of the end of the lease.`,
  "The tenant keeps the slipway clear of weed, and paints the doors every second summer.",
];
const QUESTION = "How much is the deposit for the boathouse?";
const ANYTHING_OF_HARBOUR = /boathouse|4,350|quayside/i;

test("a PDF that is dropped on the window gives a cited answer, which stays in its own workspace", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start({ models: true, realKeys: true });
  t.after(() => desktop.stop());
  let window = await Window.open(desktop);
  const answerText = () =>
    window.waitFor("the answer", async () => (await window.query("article", "Answer"))?.getText());
  let answer;

  async function openCitation() {
    await window.click("button", "Citation 1: quayside-lease.pdf, page 2");
    await window.click("button", "Text");
    const marked = (page) => page.querySelector("mark").textContent;
    const highlighted = await window.inspect("document", "Text of the page", marked);
    assert.ok(highlighted.includes(CLAUSE), highlighted);
  }

  await step("the first run creates a workspace", () => createWorkspace(window, HARBOUR));

  await step("a dropped PDF is added, and a broken one beside it names its fault", async () => {
    const files = [desktop.write("torn.pdf", "%PDF-1.7\n"), desktop.write("quayside-lease.pdf", await pdf(...LEASE))];
    await window.drop(files, "Drop to add to Harbour Lettings");
    await window.click("button", "Add to Documents");
    await window.see("1 document added");
    await window.see("1 file could not be added");
    await window.see("torn.pdf");
  });

  await step("the model answers from it", async () => {
    await ask(window, QUESTION);
    answer = await answerText();
    const [ownWords] = answer.split("quayside-lease.pdf");
    assert.match(ownWords, /4,?350/);
  });

  await step("the citation opens its page with the passage highlighted", openCitation);

  await step("the conversation is exported to the file that the user picks", async () => {
    const path = join(desktop.files, "exported.md");
    await window.click("button", "Conversation actions");
    await window.click("menuitem", "Export…");
    await window.click("radio", "Markdown");
    await window.click("button", "Export");
    await chooseInDialog(desktop, "Save an unencrypted copy", path);
    await window.see("Exported.");
    assert.match(readFileSync(path, "utf8"), /How much is the deposit[^]*4,?350[^]*quayside/);
  });

  await step("a second workspace has nothing of the first", async () => {
    assert.match(await window.source(), ANYTHING_OF_HARBOUR);
    await chooseInSwitcher(window, "New workspace");
    await createWorkspace(window, ORCHARD);
    await window.see("Your conversations will appear here.");
    assert.doesNotMatch(await window.source(), ANYTHING_OF_HARBOUR);

    await search(window, "deposit");
    await window.see("No matches found");
    await window.click("button", "Documents");
    await window.see("No documents yet");
    assert.doesNotMatch(await window.source(), ANYTHING_OF_HARBOUR);
  });

  await step("locking takes everything off the page, and a wrong passphrase brings nothing back", async () => {
    await switchTo(window, HARBOUR);
    assert.equal(await answerText(), answer);
    await lock(window);
    await window.fill("Passphrase", ORCHARD.passphrase);
    await window.click("button", "Unlock");
    await window.see("Wrong passphrase.");
    assert.doesNotMatch(await window.source(), ANYTHING_OF_HARBOUR);
  });

  await step("after a restart both are locked, and the history is there", async () => {
    await window.close();
    window = await Window.open(desktop);
    for (const account of [ORCHARD, HARBOUR]) {
      await switchTo(window, account);
      await window.see("This workspace is locked.");
    }
    await unlock(window, HARBOUR);
    await window.click("button", /^How much is the deposit/);
    assert.equal(await answerText(), answer);
    await openCitation();
  });
});
