// What the model is told besides the conversation: memories that the member saves, instructions and settings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { converse, newConversation, openWithServer, story } from "./support/steps.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const RATE = "My hourly rate is 140 euros.";
const NEW_RATE = "My hourly rate is 165 euros.";

test("only what the member saves is remembered, and a correction replaces the old fact", async (t) => {
  const step = story(t);
  const { server, window } = await openWithServer(t, ACCOUNT);
  server.onJob = (reply) => reply.finish(reply.prompt.match(/The user wrote:\n(.*)/)?.[1] ?? "NOTHING");
  const memories = () => window.read("list", "Memories");

  /** The prompt of a new conversation's first question. */
  async function freshPrompt() {
    await newConversation(window);
    return converse(window, server, "What should the invoice say?", "I cannot tell.");
  }

  await step("a proposal is not remembered until it is saved", async () => {
    await converse(window, server, RATE, "Understood.");
    await window.find("region", "Proposed memory");
    assert.doesNotMatch(await freshPrompt(), /140/);
    await window.click("button", RATE);
    await window.click("button", "Save");
    await window.gone("Remember this?");
    assert.match(await freshPrompt(), /140 euros/);
  });

  await step("What the model saw lists the memory", async () => {
    await window.click("button", "What the model saw");
    await window.see(/In the prompt\s+Memory\s+My hourly rate is 140 euros\.\s+\d+ tokens/);
    await window.click("button", "Close");
  });

  await step("a correction shows the fact that it replaces", async () => {
    await converse(window, server, NEW_RATE, "Understood.");
    await window.see(`In place of: ${RATE}`);
    await window.click("button", "Replace");
    await window.gone("Remember this?");
    const prompt = await freshPrompt();
    assert.match(prompt, /165 euros/);
    assert.doesNotMatch(prompt, /140/);
  });

  await step("a dismissed proposal is not kept, and an answer can be saved", async () => {
    await converse(window, server, "My office is in Leith.", "Post goes to Dock Place.");
    await window.inspect("region", "Proposed memory", (proposal) => {
      proposal.querySelector("button").click();
      return true;
    });
    await window.gone("Remember this?");
    await window.click("button", "Save as memory");
    await window.click("button", "Save");
    await window.gone("What to remember");
    await window.click("button", "Memory");
    assert.match(await memories(), /Dock Place[^]*From an answer in[^]*165 euros[^]*From your message in/);
    assert.doesNotMatch(await memories(), /140|Leith/);
  });

  await step("the Memory view edits a memory, offers to replace a similar one, and deletes", async () => {
    await window.click("button", "Edit memory");
    await window.paste("What to remember", "My hourly rate is 170 euros.");
    await window.click("button", "Save");
    await window.gone("What to remember");
    await window.click("button", "New memory");
    await window.paste("What to remember", "My hourly rate is 180 euros.");
    await window.click("button", "Save");
    await window.see(/Older\s+My hourly rate is 170 euros/);
    await window.click("button", "Replace");
    await window.gone("170 euros");
    await window.click("button", "Delete memory");
    await window.click("button", "Delete");
    await window.gone("Dock Place");
    const prompt = await freshPrompt();
    assert.match(prompt, /180 euros/);
    assert.doesNotMatch(prompt, /165|170|Dock Place/);
  });

  await step("the workspace's instructions and temperature reach the model", async () => {
    await window.click("button", "Settings");
    await window.paste("Instructions for the model", "Give amounts without tax.");
    await window.click("button", "Save instructions");
    await window.see("The instructions are saved.");
    await window.click("button", "Models");
    await window.select("Temperature", "0.5");
    await window.waitFor("the temperature", async () => (await window.call("get_chat_settings")).temperature === 0.5);
    assert.match(await freshPrompt(), /Give amounts without tax\./);
    assert.equal(server.replies.at(-1).request.temperature, 0.5);
  });

  await step("the Models view finds a running server when asked", async () => {
    await window.click("button", "Models");
    await window.click("button", "Find servers");
    await window.see(new RegExp(`scripted\\s+.* · ${server.origin}`));
  });
});
