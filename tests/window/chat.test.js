// A day's conversation: editing, branches, drafts, the history, and a chat that is not kept.

import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, ask, converse, lock, newConversation, openWithServer, story, unlock } from "./support/steps.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };

test("questions are edited and answered again on branches, which the history finds", async (t) => {
  const step = story(t);
  const { server, window } = await openWithServer(t, ACCOUNT);
  const transcript = () => window.read("log", "Messages");
  const typed = async () => (await window.find("field", "Your question")).getAttribute("value");
  const shows = (pattern) => window.waitFor(`the branch ${pattern}`, async () => pattern.test(await transcript()));

  await step("reasoning is folded away while it streams, and stays out of the next prompt", async () => {
    await ask(window, "Name a colour");
    const reply = await server.nextReply();
    reply.think("Pondering pigments.");
    await window.see("Thinking…");
    assert.doesNotMatch(await window.source(), /Pondering/);
    reply.finish("Ochre is one.");
    await window.find("article", "Answer");
    await window.evaluate(() => document.querySelector("summary").click());
    await window.see("Pondering pigments.");
    const prompt = await converse(window, server, "Name a bird", "The wren is one.");
    assert.match(prompt, /Ochre/);
    assert.doesNotMatch(prompt, /Pondering/);
  });

  await step("an edit from the keyboard starts a branch, whose prompt has nothing of the other", async () => {
    await window.press("Up");
    await window.fill("Edited question", "Name a fish");
    await window.press("Return");
    const prompt = await answer(window, server, "The perch is one.");
    assert.match(prompt, /Ochre[^]*Name a fish/);
    assert.doesNotMatch(prompt, /bird|wren/);
    await window.find("group", "Question 2 of 2");
    assert.doesNotMatch(await transcript(), /bird|wren/);
  });

  await step("answering again keeps both answers", async () => {
    await window.click("button", "Answer again");
    assert.doesNotMatch(await answer(window, server, "The tench is one."), /perch/);
    await window.click("button", "Previous answer");
    await shows(/Name a fish[^]*perch/);
    await window.find("group", "Answer 1 of 2");
    assert.doesNotMatch(await transcript(), /tench/);
  });

  await step("the next question follows the branch that is shown", async () => {
    await window.click("button", "Previous version of the question");
    await shows(/Name a bird[^]*wren/);
    const prompt = await converse(window, server, "Name a tree", "The alder is one.");
    assert.match(prompt, /wren/);
    assert.doesNotMatch(prompt, /fish|perch|tench/);
  });

  await step("a question that is too long for the model stays editable", async () => {
    const long = "Is this long? ".repeat(11000);
    await ask(window, long);
    assert.match(await window.read("alert"), /tokens/);
    if ((await typed()) === "") {
      // Until it is in the transcript, the last button of this name is the previous question's.
      await shows(/Is this long\?/);
      await window.click("button", "Edit question");
    }
    assert.ok((await window.source()).includes(long.trim()));
  });

  await step("each conversation keeps its draft, through a lock", async () => {
    await window.fill("Your question", "Name a flower");
    await newConversation(window);
    assert.equal(await typed(), "");
    await window.fill("Your question", "Something else");
    await window.waitFor("the draft to be kept", async () => (await window.call("read_draft")) === "Something else");
    await lock(window);
    await unlock(window, ACCOUNT);
    await window.waitFor("the new conversation's draft", async () => (await typed()) === "Something else");
    await window.click("button", "Name a colour");
    await window.waitFor("the conversation's draft", async () => (await typed()) === "Name a flower");
  });

  await step("a long first question gets its title from the model", async () => {
    server.onJob = (reply) => reply.finish("Boathouse roof repairs");
    await newConversation(window);
    const question = "Who pays for the repairs to the roof of the boathouse, if a storm takes some slates off it?";
    await converse(window, server, question, "The landlord does.");
    await window.find("button", "Boathouse roof repairs");
  });

  await step("a conversation is pinned, and then archived", async () => {
    await window.click("button", "Actions for Name a colour");
    await window.click("menuitem", "Pin");
    assert.equal(await window.read("list", "Pinned"), "Name a colour");
    await window.click("button", "Actions for Name a colour");
    await window.click("menuitem", "Archive");
    await window.gone("Name a colour");
    await window.click("button", "Archived conversations");
    assert.equal(await window.read("list", "Archived"), "Name a colour");
    await window.click("button", "Archived conversations");
  });

  await step("a search jumps to a message on another branch", async () => {
    await window.fill("Search conversations", "tench");
    await window.click("button", /The tench is one/);
    const found = () =>
      window.evaluate(() => document.activeElement.matches(".found") && document.activeElement.innerText);
    assert.match(await window.waitFor("the message to be marked", found), /The tench is one/);
    assert.doesNotMatch(await transcript(), /wren|alder/);
    await window.click("field", "Search conversations");
    await window.press("Escape");
    await window.find("button", "Boathouse roof repairs");
  });

  await step("a temporary chat says so, is not listed, and goes when it is left", async () => {
    await newConversation(window);
    await window.click("button", "Temporary chat");
    await window.see("This chat is not saved.");
    await converse(window, server, "Name a fossil", "The ammonite is one.");
    const conversation = await window.evaluate(() => new URLSearchParams(location.hash.slice(1)).get("id"));
    const isThere = () => window.call("show_conversation", { conversation }).then(Boolean, () => false);
    assert.ok(await isThere());
    assert.equal(await window.query("button", "Name a fossil"), null);
    await window.click("button", "End chat");
    await window.waitFor("the chat to be deleted", async () => !(await isThere()));
    assert.doesNotMatch(await window.source(), /fossil|ammonite/);
  });
});

test("a long conversation opens at its end, and earlier messages come without a jump", async (t) => {
  const { server, window } = await openWithServer(t, ACCOUNT);
  server.onQuestion = (reply) => reply.finish("Noted.");
  server.onJob = (reply) => reply.finish("The user counts.");
  let conversation = null;
  for (let turn = 1; turn <= 30; turn++) {
    conversation = (await window.call("ask", { conversation, question: `Count ${turn}.` })).conversation_id;
  }
  await window.click("button", "Count 1.");
  await window.see("Count 30.");
  const questions = () => window.evaluate(() => document.querySelectorAll(".question").length);
  assert.equal(await questions(), 20);

  const oldest = await window.evaluate(() => document.querySelector(".question"));
  const before = await window.evaluate((oldest) => {
    oldest.closest(".page-scroll").scrollTop = 0;
    return oldest.getBoundingClientRect().top;
  }, oldest);
  await window.waitFor("the earlier messages", async () => (await questions()) === 30);
  const after = await window.evaluate((oldest) => oldest.getBoundingClientRect().top, oldest);
  assert.ok(Math.abs(after - before) <= 1, `the message moved from ${before} to ${after}`);
});
