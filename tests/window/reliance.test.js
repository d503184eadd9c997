// A solicitor asks about two contracts, and sees which is searched, what it says, and what it does not.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, newConversation, openWithServer, story } from "./support/steps.js";

const ACCOUNT = { workspace: "Quay Bakers", passphrase: "flour and water daily" };
const FILES = {
  "Halden supply agreement.txt": "1. Price. Flour costs 410 euros a tonne.\n\n2. Law. English law governs it.",
  "Birch supply agreement.txt": "1. Insurance. The dairy carries insurance.\n\n2. Law. Scots law governs it.",
};
const SCOPE = "Only these documents are searched";

test("an answer keeps to the document that is named, and to its words", async (t) => {
  const step = story(t);
  const { server, window } = await openWithServer(t, ACCOUNT, FILES);

  await step("a name becomes a chip, and the quote is there before the model's first word", async () => {
    await window.fill("Your question", "What does flour cost under the Halden agreement?");
    assert.equal(await window.read("list", SCOPE), "Halden supply agreement.txt");
    await window.click("button", "Send");
    const reply = await server.nextReply();
    await window.see("Flour costs 410 euros a tonne.");
    reply.finish("Flour costs 41 euros a tonne.");
  });

  await step("the document's words stand in place of the model's", async () => {
    await window.see("Where the model contradicted a document");
    assert.doesNotMatch(await window.read("article", "Answer"), /41 euros/);
  });

  await step("the next question keeps the scope, and is not answered from the other contract", async () => {
    await ask(window, "Which insurance does the dairy have to carry for its vans?");
    await window.see(/Not found\s+Carrel searched “Halden supply agreement\.txt”/);
    await window.click("button", "Do not confine the question to Halden supply agreement.txt");
    await window.waitFor("the chip to go", async () => !(await window.query("list", SCOPE)));
  });

  await step("an @ picks a document", async () => {
    await newConversation(window);
    await window.fill("Your question", "What law governs? @bir");
    await window.click("button", "Birch supply agreement.txt");
    assert.equal(await window.read("list", SCOPE), "Birch supply agreement.txt");
    await window.click("button", "Send");
    const reply = await server.nextReply();
    assert.doesNotMatch(reply.request.messages.at(-1).content, /English/);
    reply.finish("Scots law governs it.");
    await window.find("button", /^Citation 1: Birch/);
  });
});
