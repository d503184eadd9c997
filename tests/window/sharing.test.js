// A solicitor lets an assistant into a client's workspace, but not into one folder, and later takes documents away.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { ModelServer } from "./support/model-server.js";
import {
  ask,
  converse,
  lock,
  newConversation,
  prepareWorkspace,
  replacePassphrase,
  search,
  story,
  unlock,
} from "./support/steps.js";
import { until } from "./support/wait.js";
import { sightings, watch } from "./support/watch.js";
import { Window } from "./support/window.js";

const FOUNDER = { workspace: "Mill Estate", passphrase: "the solicitor's passphrase" };
const SOLICITOR = { ...FOUNDER, member: "Solicitor" };
const INVITED = { workspace: "Mill Estate", member: "Assistant", passphrase: "a temporary passphrase" };
const ASSISTANT = { ...INVITED, passphrase: "the assistant's own passphrase" };

const OFFER = "The settlement offer is 81,500 pounds.";
const HEARING = "The hearing is in Kendal on the ninth of June.";
const DOCUMENTS = [
  ["Matter", "memo.txt", OFFER],
  ["Matter", "listing.txt", HEARING],
  ["Privileged", "opinion.txt", "The settlement offer should rise to 97,250 pounds at most."],
];
const ANYTHING_PRIVILEGED = /Privileged|opinion\.txt|97,250/;
const ANYTHING_OF_MEMO = /81,500|memo\.txt|generous/;
const WITHHELD = "This answer is withheld.";

/** Sets a rule for the assistant in the Share dialog that is open, and closes it once it explains the outcome. */
async function share(window, effect, right, outcome) {
  await window.select("Who", "Assistant");
  await window.select("Rule", effect);
  await window.select("Right", right);
  await window.click("button", effect);
  await window.see(outcome);
  await window.click("button", "Close");
}

test("a right that is taken away leaves search, prompts, citations and every answer that came from it", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  const server = await ModelServer.start();
  t.after(() => server.stop());
  t.after(() => desktop.stop());
  await prepareWorkspace(desktop, FOUNDER);
  await server.serve(desktop, FOUNDER);
  const targets = {};
  for (const [folder, name, text] of DOCUMENTS) {
    const [{ id }] = await desktop.carrel(FOUNDER, "add", desktop.write(name, text), "--folder", folder);
    targets[name] = `document:${id}`;
  }
  const window = await Window.open(desktop);
  const access = (verb, name) => desktop.carrel(SOLICITOR, "access", verb, "member:Assistant", targets[name]);
  const count = async (text) => (await window.text()).split(text).length - 1;

  await step("the solicitor, alone so far, invites the assistant", async () => {
    await unlock(window, FOUNDER);
    await window.click("button", "Invite");
    assert.equal(await window.query("button", "People"), null);
    await window.find("button", "Activity");
    await window.click("button", "Invite someone");
    await window.see("You will share this computer account.");
    await window.fill("Your name", SOLICITOR.member);
    await window.fill("Their name", INVITED.member);
    await window.fill("Temporary passphrase", INVITED.passphrase);
    await window.fill("Repeat passphrase", INVITED.passphrase);
    await window.click("button", "Invite");
    await window.see("Assistant can now unlock this workspace");
  });

  await step("and shares everything but one folder", async () => {
    await window.click("button", "Documents");
    await window.click("button", "Share “All documents”");
    await share(window, "Allow", "Read", "Can read");
    await window.click("button", "Privileged");
    await window.click("button", "Share “Privileged”");
    await share(window, "Deny", "See the name", "No access");
    assert.match(await window.source(), ANYTHING_PRIVILEGED);
    await lock(window);
  });

  await step("the assistant chooses a passphrase, and finds no trace of that folder", async () => {
    await watch(window, ANYTHING_PRIVILEGED);
    await unlock(window, INVITED);
    await window.fill("Current passphrase", INVITED.passphrase);
    await window.fill("New passphrase", ASSISTANT.passphrase);
    await window.fill("Repeat passphrase", ASSISTANT.passphrase);
    await replacePassphrase(window);
    await search(window, "settlement offer");
    await window.see(OFFER);
    await window.click("button", "Documents");
    await window.see("memo.txt");
  });

  await step("the assistant gets an answer from the memo, and a follow-up that rests on that answer", async () => {
    await newConversation(window);
    const prompt = await converse(window, server, "What is the settlement offer?", OFFER);
    assert.ok(prompt.includes(OFFER));
    assert.doesNotMatch(prompt, ANYTHING_PRIVILEGED);
    assert.ok((await converse(window, server, "Any thoughts?", "That seems generous.")).includes("81,500"));
    await window.click("button", "Citation 1: memo.txt");
    await window.see("From this excerpt");
  });

  await step("taking the memo away on the command line withdraws it from the open window", async () => {
    assert.match(await window.source(), ANYTHING_OF_MEMO);
    await desktop.carrel(SOLICITOR, "access", "deny", "member:Assistant", targets["memo.txt"], "--action", "discover");
    await window.waitFor("both answers to be withheld", async () => (await count(WITHHELD)) === 2);
    await window.see("This source is not available");
    await window.see("What is the settlement offer?");
    assert.doesNotMatch(await window.source(), ANYTHING_OF_MEMO);
  });

  await step("it is gone from the next prompt and from search", async () => {
    assert.doesNotMatch(
      await converse(window, server, "Tell me the settlement offer again.", "I do not know."),
      ANYTHING_OF_MEMO,
    );
    await search(window, "settlement offer");
    await window.see("No matches found");
  });

  await step("the answers come back with the right", async () => {
    await window.click("button", /^What is the settlement offer/);
    await window.see(WITHHELD);
    await access("clear", "memo.txt");
    await window.see("That seems generous");
    assert.equal(await count(WITHHELD), 0);
  });

  await step("a right that ends while the model is writing stops the answer, and takes its words back", async () => {
    await newConversation(window);
    await ask(window, "Where is the hearing?");
    const reply = await server.nextReply();
    reply.say("The hearing is in Kendal ");
    await window.see("Kendal");
    await access("deny", "listing.txt");
    await window.see("The answer was stopped");
    await until("Carrel to hang up on the model", () => reply.closed);
    assert.doesNotMatch(await window.source(), /Kendal/);
  });

  await step("in all that time, nothing of the folder was on the assistant's page", async () => {
    const seen = await sightings(window);
    assert.ok("Mill Estate" in seen);
    assert.deepEqual(Object.values(seen).flat(), []);
  });

  await step(
    "the solicitor sees none of the assistant's conversations, and takes the memo away through Share",
    async () => {
      await lock(window);
      await unlock(window, SOLICITOR);
      await window.see("Your conversations will appear here.");
      await window.click("button", "Documents");
      await window.click("button", "Actions for memo.txt");
      await window.click("menuitem", "Share");
      await share(window, "Deny", "Read", "Denied reading this document");
    },
  );

  await step("Activity names the document that was changed, and none of the assistant's conversations", async () => {
    await window.click("button", "Activity");
    await window.find("row", /Set a rule[^]*memo\.txt/);
    assert.doesNotMatch(await window.source(), /settlement|81,500/);
  });

  await step("the assistant finds those answers withheld", async () => {
    await lock(window);
    await unlock(window, ASSISTANT);
    await window.click("button", /^What is the settlement offer/);
    await window.waitFor("both answers to be withheld", async () => (await count(WITHHELD)) === 2);
    assert.doesNotMatch(await window.source(), ANYTHING_OF_MEMO);
  });

  await step("removing the assistant locks their open window", async () => {
    await window.expectReload(() => desktop.carrel(SOLICITOR, "member", "remove", "Assistant", "--yes"));
    await window.see("This workspace is locked.");
    assert.doesNotMatch(await window.source(), /settlement/);
  });
});
