// What a conversation draws on: the documents that are chosen for it, its attachments, and a document read whole.

import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, converse, newConversation, openWithServer, story } from "./support/steps.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const QUAY = "The rent of the quay is 4,350 pounds.";
const MILL = "The rent of the mill is 7,125 pounds.";
const BARN = "The rent of the barn is 2,980 pounds.";
const LOG = Array.from(
  { length: 500 },
  (_, day) => `On day ${day + 1} the keeper trimmed the lamp and swept the stairs.`,
);
const DOCUMENTS = { "Quay/quay.txt": QUAY, "Mill/mill.txt": MILL, "Light/log.txt": LOG.join("\n") };

test("a conversation draws only on its chosen sources and its own attachments", async (t) => {
  const step = story(t);
  const { desktop, server, window } = await openWithServer(t, ACCOUNT, DOCUMENTS);

  async function choose(mode, ticked, chip) {
    await window.click("button", /^Sources: /);
    await window.click("radio", mode);
    for (const name of ticked) await window.click("checkbox", name);
    await window.click("button", "Use these sources");
    await window.find("button", `Sources: ${chip}`);
  }

  await step("a document that is deselected reaches no later prompt, through history either", async () => {
    assert.match(await converse(window, server, "What is the rent of the mill?", MILL), /7,125/);
    await choose("Some", ["Quay"], "1 of 3 documents");
    const prompt = await converse(window, server, "What is the rent of the mill and the quay?", QUAY);
    assert.match(prompt, /4,350/);
    assert.doesNotMatch(prompt, /7,125/);
    await window.click("button", "What the model saw");
    await window.see(/Excerpt\s+quay\.txt[^]*Left out[^]*No longer usable/);
    await window.click("button", "Close");
  });

  await step("with none chosen before the first question, the answer is an ordinary reply", async () => {
    await newConversation(window);
    await choose("None", [], "Documents off");
    assert.doesNotMatch(await converse(window, server, "How much is the rent?", "I cannot say."), /pounds/);
    assert.equal(await window.read("article", "Answer"), "I cannot say.");
    await window.find("button", "Sources: Documents off");
  });

  await step("a dropped file that is attached serves this conversation alone", async () => {
    await window.drop([desktop.write("barn.txt", BARN), desktop.write("torn.pdf", "%PDF-1.7\n")], "Drop to add");
    await window.click("button", "Attach to this conversation");
    await window.see("“torn.pdf” was not attached.");
    await window.find("button", "Actions for barn.txt");
    assert.match(await converse(window, server, "What is the rent of the barn?", BARN), /2,980/);
    await window.click("button", "Citation 1: barn.txt");
    await window.see("From this excerpt");

    await newConversation(window);
    await window.find("button", "Sources: 3 documents");
    assert.doesNotMatch(await converse(window, server, "And the rent of the barn?", "I cannot say."), /2,980/);
  });

  await step("a removed attachment marks its answers", async () => {
    await window.click("button", "How much is the rent?");
    await window.click("button", "Actions for barn.txt");
    await window.click("menuitem", "Remove");
    await window.click("button", "Remove");
    await window.see("Source removed");
    assert.doesNotMatch(await converse(window, server, "Tell me the rent again", "I cannot tell."), /2,980/);
  });

  await step("Read all of it goes through a long document, with progress", async () => {
    const pieces = [];
    server.onJob = (reply) => pieces.push(reply);
    await window.click("button", "Documents");
    await window.click("button", "Actions for log.txt");
    await window.click("menuitem", "Read all of it");
    await window.see("Read all of “log.txt”");
    await window.click("button", "Send");
    await window.see(/Reading all of it…\s+Part 1 of \d/);

    server.onJob = (reply) => pieces.push(reply) && reply.finish("The keeper trimmed the lamp.");
    for (const reply of pieces) reply.finish("The keeper trimmed the lamp.");
    await answer(window, server, "The keeper trimmed the lamp and swept the stairs.");
    const read = pieces.map(({ prompt }) => prompt).join();
    assert.deepEqual(
      LOG.filter((line) => !read.includes(line)),
      [],
    );
    await window.find("button", "Citation 1: log.txt");
  });
});
