// A developer lets their editor search one folder, watches it being used, and takes the pass back.

import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import { connect } from "./support/mcp.js";
import { chooseInSwitcher, lock, openWithServer, story, switchTo, unlock } from "./support/steps.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "a long passphrase" };
const DOCUMENTS = {
  "Manuals/boiler.txt": "The boiler code is 4417.",
  "Private/safe.txt": "The safe code is 9082.",
};

test("a program reads under a pass, in sight, until it is revoked, and not while the workspace is locked", async (t) => {
  const step = story(t);
  const { window } = await openWithServer(t, ACCOUNT, DOCUMENTS);
  const search = (tool) => tool("search_documents", { query: "code" });
  let editor;

  async function issue(name, reach) {
    await window.click("button", "Issue a pass…");
    await window.fill("Name", name);
    await window.click("checkbox", reach);
    await window.see("may send what it reads elsewhere");
    await window.click("button", "Issue the pass");
    await window.see("is shown only now");
    const configuration = await window.read("region", "Configuration");
    const { command, env } = JSON.parse(configuration).mcpServers.carrel;
    assert.equal(basename(command), "carrel");
    assert.ok((await window.source()).includes(env.CARREL_PASS));
    await window.click("button", "Done");
    await window.gone("is shown only now");
    assert.ok(!(await window.source()).includes(env.CARREL_PASS));
    const focused = () => window.evaluate(() => document.activeElement.textContent);
    await window.waitFor("the keyboard to come back", async () => (await focused()) === "Issue a pass…");
    return connect(t, configuration);
  }

  await step("the configuration is shown once, and the frame has a sign", async () => {
    await window.click("button", "Passes and guests");
    await window.see("No pass is in force");
    assert.equal(await window.query("button", /in force/), null);
    editor = await issue("Editor", "Manuals");
    await window.find("button", "1 pass in force");
    assert.match(await window.read("list", "Passes in force"), /Editor[^]*Manuals\/[^]*Not used yet/);
  });

  await step("the program finds its folder alone, and the sign shows the use", async () => {
    const found = JSON.stringify(await search(editor));
    assert.match(found, /4417/);
    assert.doesNotMatch(found, /9082|safe/);
    await window.see("Used once");
    await window.waitFor("the sign of use", async () => (await search(editor)) && window.shows("In use now"));
  });

  await step("the sign stays over another workspace's view", async () => {
    await chooseInSwitcher(window, "New workspace");
    await window.see("1 pass in force in another workspace");
    assert.doesNotMatch(await window.source(), /Editor|Manuals/);
    await switchTo(window, ACCOUNT);
  });

  await step("a revoked pass is refused, and its sign goes", async () => {
    await window.click("button", "Revoke Editor");
    await window.see("No pass is in force");
    await window.gone("1 pass in force");
    assert.equal((await search(editor)).isError, true);
  });

  await step("a pass for all documents finds the other folder too, pauses at a lock and works after it", async () => {
    const indexer = await issue("Indexer", "All documents");
    assert.match(JSON.stringify(await search(indexer)), /9082/);
    await lock(window);
    const refusal = await search(indexer);
    assert.equal(refusal.isError, true);
    assert.match(JSON.stringify(refusal), /is locked/);
    await unlock(window, ACCOUNT);
    await window.find("button", "1 pass in force");
    await window.waitFor("the pass to work again", async () => /9082/.test(JSON.stringify(await search(indexer))));
  });
});
