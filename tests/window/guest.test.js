// A visitor gets the window for one folder, and finds nothing else in it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dragIn } from "./support/native.js";
import { converse, openWithServer, prepareWorkspace, search, story, switchTo, unlock } from "./support/steps.js";

const HOST = { workspace: "Harbour Lettings", passphrase: "a long passphrase" };
const OTHER = { workspace: "Quarry Holdings", passphrase: "another long passphrase" };

const RENT = "The rent is 1,450 pounds a month.";
const DOCUMENTS = {
  "Viewing/lease.txt": RENT,
  "Private/floor.txt": "The lowest rent that the owner accepts is 1,175 pounds.",
};
const OUTSIDE = /Quarry|Private|floor\.txt|1,175|haggle/;

test("a guest reads and asks within the pass, leaves no history, and cannot leave", async (t) => {
  const step = story(t);
  const { desktop, server, window } = await openWithServer(t, HOST, DOCUMENTS);
  const seesNothingOutside = async () => assert.doesNotMatch(await window.source(), OUTSIDE);

  async function handOver() {
    await window.click("button", "Passes and guests");
    await window.click("button", "Hand over to a guest…");
    await window.find("checkbox", "Private");
    await window.click("checkbox", "Viewing");
    await window.see("Your other workspaces lock");
    await window.expectReload(() => window.click("button", "Hand over"));
    await window.see(/Guest mode\s+(1 h|5\d min) left[^]*Ask about the documents/);
  }

  /** Drops a file, and gives what the shell says of it. The page hears no events or shortcuts until it is reloaded. */
  async function drop(isOver) {
    await window.evaluate(() => {
      const { invoke, transformCallback } = globalThis.__TAURI_INTERNALS__;
      globalThis.heard = [];
      const channel = (hear) => `__CHANNEL__:${transformCallback(hear)}`;
      const drops = channel(({ message }) => message && globalThis.heard.push(message.kind));
      return invoke("subscribe", { events: channel(() => {}), drops, choices: channel(() => {}) });
    });
    const heard = () => window.evaluate(() => globalThis.heard);
    await dragIn(desktop, [desktop.write("dropped.txt", "A note.")], async () => isOver(await heard()));
    return heard;
  }

  await step("the host has a history and a second workspace", async () => {
    assert.match(await converse(window, server, "Can we haggle over the rent?", "Down to 1,175 pounds."), /1,175/);
    await prepareWorkspace(desktop, OTHER);
    await window.driver.navigate().refresh();
    await switchTo(window, OTHER);
    await unlock(window, OTHER);
    await switchTo(window, HOST);
    await window.click("button", /^Switch workspace/);
    await window.find("menuitem", /^Quarry/);
    for (const word of [/Quarry/, /haggle/, /1,175/]) {
      await window.waitFor(`${word} in the page`, async () => word.test(await window.source()));
    }
    await window.press("Escape");
  });

  await step("the guest has a chat, search and documents, and nothing else", async () => {
    await handOver();
    const buttons = await window.evaluate(() =>
      [...document.querySelectorAll("button:enabled:not(.narrow-bar > *)")].map((button) => button.textContent),
    );
    assert.deepEqual(buttons, ["Leave guest mode", "Chat", "Search", "Documents"]);
    await window.press("ctrl+comma", "ctrl+n");
    const pick = () => globalThis.__TAURI_INTERNALS__.invoke("pick", { what: { kind: "documents" } });
    assert.equal(await window.evaluate(pick), null);
    await window.find("heading", "Ask about the documents");
    await seesNothingOutside();
  });

  await step("the guest asks, opens the citation, searches and reads", async () => {
    const prompt = await converse(window, server, "What is the lowest rent, for a zebra?", RENT);
    assert.ok(prompt.includes(RENT));
    assert.doesNotMatch(prompt, OUTSIDE);
    await window.click("button", "Citation 1: lease.txt");
    await window.see("From this excerpt");
    await search(window, "lowest rent");
    await window.see(RENT);
    await seesNothingOutside();
    await window.click("button", "Documents");
    await window.click("button", "Read lease.txt");
    await window.see(RENT);
    await seesNothingOutside();
    await window.click("button", "Chat");
    await window.see("zebra");
  });

  await step("a wrong passphrase does not leave, nor does another workspace's", async () => {
    await window.click("button", "Leave guest mode");
    await window.fill("Passphrase", OTHER.passphrase);
    await window.click("button", "Leave");
    await window.see("Wrong passphrase");
    await window.find("button", "Leave");
    await seesNothingOutside();
  });

  await step("the host's passphrase does, to the old history and a locked second workspace", async () => {
    await window.fill("Passphrase", HOST.passphrase);
    await window.expectReload(() => window.click("button", "Leave"));
    await window.see("haggle");
    assert.doesNotMatch(await window.source(), /zebra/);
    assert.equal((await window.call("list_conversations")).length, 1);
    await switchTo(window, OTHER);
    await window.see("This workspace is locked.");
    await switchTo(window, HOST);
  });

  await step("the guest's window asked for nothing that it is refused", async () => {
    const entries = await window.call("list_audit", { limit: 1000 });
    assert.ok(entries.some(({ operation, details }) => operation === "ask" && details.pass));
    const refused = entries.filter(
      ({ decision, operation }) => decision === "denied" && !["unlock", "report_failed_unlocks"].includes(operation),
    );
    assert.deepEqual(refused, []);
  });

  await step("the shell tells the host's page of a drop, but not a guest's", async () => {
    const byHost = await drop((heard) => heard.includes("over"));
    await window.waitFor("the drop", async () => (await byHost()).includes("dropped"));
    await handOver();
    let moves = 0;
    const byGuest = await drop(() => ++moves > 10);
    assert.deepEqual(await byGuest(), []);
    await window.expectReload(() => window.driver.navigate().refresh());
    await window.see("Ask about the documents");
  });

  await step("after a visit has ended, the window still waits for the host", async () => {
    await window.expectReload(() => window.press("ctrl+l"));
    await window.see("The visit has ended");
    await seesNothingOutside();
    assert.equal(await window.query("button", /^Switch workspace/), null);
    await window.fill("Passphrase", HOST.passphrase);
    await window.expectReload(() => window.click("button", "Leave guest mode"));
    await window.see("haggle");
  });
});
