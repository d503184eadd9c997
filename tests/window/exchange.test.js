// Conversations leave and enter a workspace: export, import with a preview, and a move to another workspace.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { chooseInDialog } from "./support/native.js";
import { act, openSettings, prepareMatter, prepareWorkspace, story, switchTo, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const HARBOUR = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const ORCHARD = { workspace: "Orchard Trust", passphrase: "pear crate ladder" };
const TEXT = "The deposit is 4,350 pounds.";

/** A ChatGPT export, newest first, in which every thousandth conversation is about moorings. */
function chatGptExport(count) {
  const conversation = (_, index) => {
    const time = 1_750_000_000 - index * 3600;
    const node = (id, parent, children, role, text) => {
      const content = { content_type: "text", parts: [text] };
      return { id, parent, children, message: { id, author: { role }, create_time: time, content, recipient: "all" } };
    };
    return {
      id: `c${index}`,
      title: `${index % 1000 === 0 ? "Moorings" : "Recipe"} ${index}`,
      create_time: time,
      update_time: time,
      current_node: "a",
      mapping: {
        q: node("q", null, ["a"], "user", `Question ${index}`),
        a: node("a", "q", [], "assistant", `Reply ${index}`),
      },
    };
  };
  return JSON.stringify(Array.from({ length: count }, conversation));
}

test("conversations are exported, imported by choice, and moved", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareMatter(desktop, HARBOUR, TEXT);
  await prepareWorkspace(desktop, ORCHARD);
  const exported = desktop.write("conversations.json", chatGptExport(3000));
  const window = await Window.open(desktop);
  await unlock(window, HARBOUR);

  async function fromHistory(action) {
    await window.click("button", "Export and import");
    await window.click("menuitem", action);
  }

  async function preview() {
    await fromHistory("Import conversations");
    await window.click("button", "Choose a file");
    await chooseInDialog(desktop, "Choose an export", exported);
    await window.see("0 of 3,000 selected");
  }

  async function save(name) {
    const path = join(desktop.files, name);
    await window.see("The file is not encrypted. Anyone");
    await window.click("button", "Export");
    await chooseInDialog(desktop, "Save an unencrypted copy", path);
    return path;
  }

  await step("of thousands in an export, only those that are ticked arrive", async () => {
    await preview();
    await window.see("go to Harbour Lettings");
    await window.fill("Filter by title", "moorings");
    await window.click("button", "Select these");
    await window.see("3 of 3,000 selected");
    await window.press("Tab", "End", "space");
    await window.click("button", "Import 2 conversations");
    await window.see("2 conversations imported.");
    await window.click("button", "Moorings 1000");
    await window.see("Reply 1000");
    const titles = (await window.call("list_conversations")).map(({ title }) => title);
    assert.deepEqual(titles, ["deposit", "Moorings 0", "Moorings 1000"]);
  });

  await step("a second preview does not offer them again", async () => {
    await preview();
    await window.find("option", /^Moorings 0\s*Already here/);
    await window.click("button", "Select all");
    await window.see("2,998 of 3,000 selected");
    await window.click("button", "Cancel");
  });

  await step("one conversation, a selection and the workspace are exported", async () => {
    await act(window, "deposit", "Export…");
    await window.click("radio", "Web page (HTML)");
    const page = await save("deposit.html");
    await window.see("Exported.");
    assert.match(readFileSync(page, "utf8"), /<html[^]*4,350/);

    await fromHistory("Export conversations");
    await window.click("option", /^Moorings 0/);
    await window.select("Format", "Markdown");
    const some = await save("some.zip");
    await window.see("Exported 1 conversation.");
    assert.match(readFileSync(some, "latin1"), /Moorings 0[^/]*\.md/);
    assert.doesNotMatch(readFileSync(some, "latin1"), /Moorings 1000|lease/);

    await openSettings(window, "Data");
    await window.click("button", "Export workspace");
    const all = await save("all.zip");
    await window.see("Exported 3 conversations, 1 document.");
    assert.match(readFileSync(all, "latin1"), /lease\.txt/);
  });

  await step("a move needs the other workspace unlocked, shows what crosses, and ends in a receipt", async () => {
    await act(window, "deposit", "Move to another workspace…");
    await window.see("No other workspace is unlocked.");
    await window.click("button", "Done");
    await switchTo(window, ORCHARD);
    await unlock(window, ORCHARD);
    await switchTo(window, HARBOUR);
    await act(window, "deposit", "Move to another workspace…");
    await window.see(/This goes to Orchard Trust\s+“deposit”, with 2 messages[^]*lease\.txt/);
    await window.click("button", "Move");
    await window.see("It is now in Orchard Trust");
    assert.match(await window.read("list", "Copies that remain"), /deposit\.html/);
    await window.click("button", "Done");
    await window.waitFor("it to leave the history", async () => !(await window.query("button", "deposit")));
  });

  await step("there its citation shows the quote, and that the document is not here", async () => {
    await switchTo(window, ORCHARD);
    await window.click("button", "deposit");
    await window.click("button", /lease\.txt.*Document not here/);
    assert.equal(await window.read("document", "Text of the page"), TEXT);
    assert.doesNotMatch(await window.text(), /removed/i);
  });

  await step("the document follows it", async () => {
    await switchTo(window, HARBOUR);
    await window.click("button", "Documents");
    await act(window, "lease.txt", "Move to another workspace…");
    await window.click("button", "Move");
    await window.click("button", "Done");
    await window.see("No documents yet");
    await switchTo(window, ORCHARD);
    await window.click("button", "Documents");
    await window.find("button", "lease.txt");
  });
});
