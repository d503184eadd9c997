// A shop keeps its orders in a CSV file, and each buyer gets their own rows, in the table and through the model.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  act,
  answer,
  ask,
  lock,
  newConversation,
  openWithServer,
  replacePassphrase,
  story,
  unlock,
} from "./support/steps.js";

const FOUNDER = { workspace: "Corner Shop", passphrase: "the keeper's passphrase" };
const KEEPER = { ...FOUNDER, member: "Keeper" };
const INVITED = { workspace: "Corner Shop", member: "Buyer", passphrase: "a temporary passphrase" };
const BUYER = { ...INVITED, passphrase: "the buyer's own passphrase" };

const ORDERS = [
  "order,customer,item,status,total",
  "A-1001,Buyer,Teapot,shipped,24.50",
  "A-1002,Courier,Zither,packed,310",
  "A-1003,Buyer,Kettle,packed,40",
  ...Array.from({ length: 57 }, (_, index) => `B-${2000 + index},Keeper,Napkins,delivered,${index ? 2 : "free"}`),
].join("\n");
const OTHERS = /Zither|Napkins|Courier/;

test("a member reaches only their own rows, and sees what the model looked up", async (t) => {
  const step = story(t);
  const { desktop, server, window } = await openWithServer(t, FOUNDER, { "Shop/orders.csv": ORDERS });
  const invite = (name) =>
    desktop.carrel(KEEPER, "member", "add", name, "--new-passphrase-file", desktop.secretFile(INVITED.passphrase));
  const rows = () => window.read("table", "Rows");

  async function lookUp(key) {
    await window.fill("Look up by order", key);
    await window.click("button", "Find rows");
  }

  await step("the keeper names the owner column, and hears of an owner who is no member", async () => {
    const { member } = await window.call("describe_session");
    await window.call("update_member", { member, name: KEEPER.member });
    await invite(BUYER.member);
    await desktop.carrel(KEEPER, "access", "allow", "member:Buyer", "folder:Shop");
    await window.click("button", "Documents");
    await act(window, "orders.csv", "Use as records…");
    await window.select("Key column", "order");
    await window.select("Owner column", "customer");
    await window.see("Each member reaches only their own rows");
    await window.click("button", "Use as records");
    await window.see("60 rows");
    assert.equal(await window.read("list", "Owners that match no member"), "Courier 1 row");
    await invite("Courier");
    await window.click("button", "Match again");
    await window.gone("These owners match no member");
  });

  await step("the keeper pages, filters and sums every row", async () => {
    assert.match(await rows(), OTHERS);
    assert.ok(!(await window.shows("Only your rows")));
    // The news of the last step may come late. Rows that are slow to be confirmed then go, and return at the first page.
    const secondPage = await window.waitFor("the second page", async () => {
      const next = await window.find("button", "Next rows");
      if ((await next.getAttribute("aria-disabled")) !== "true") await window.click("button", "Next rows");
      const shown = await rows();
      return shown.includes("B-2056") && shown;
    });
    assert.doesNotMatch(secondPage, /Teapot/);
    await window.click("button", "Add a filter");
    await window.select("Column", "status");
    await window.fill("Value", "packed");
    await window.select("Column to add up", "Sum of total");
    await window.see(/2 rows\s+Sum of total: 350/);
    await window.select("Column", "total");
    await window.select("Comparison", "is more than");
    await window.fill("Value", "100");
    await window.see("Choose “Find rows” to count and add up");
    assert.ok(!(await window.shows("Sum of total: ")), "a changed filter shows no old sum");
    await window.click("button", "Find rows");
    await window.see(/1 row\s+Sum of total: 310\s+1 row is left out/);
    await window.click("button", "Back to documents");
    await window.see(/orders\.csv\s+Records/);
  });

  await step("a tool gives the keeper any row, and its call shows while the answer is written", async () => {
    await newConversation(window);
    await ask(window, "What does the courier wait for?");
    (await server.nextReply()).callTool("query_records", { key: "A-1002" });
    const reply = await server.nextReply();
    assert.match(reply.request.messages.at(-1).content, /Zither/);
    await window.see("Looked up “A-1002” in the records · 1 row");
    assert.match(await window.read("article", "Answer being written"), /Looked up “A-1002”/);
    reply.finish("The Zither is packed.");
    assert.match(await window.read("article", "Answer"), /^Looked up “A-1002” in the records · 1 row/);
  });

  await step("the buyer's table holds their own rows, although they may read the folder", async () => {
    await lock(window);
    await unlock(window, INVITED);
    await window.fill("Current passphrase", INVITED.passphrase);
    await window.fill("New passphrase", BUYER.passphrase);
    await window.fill("Repeat passphrase", BUYER.passphrase);
    await replacePassphrase(window);
    await window.click("button", "Documents");
    await window.click("button", "orders.csv");
    await window.select("Column to add up", "Sum of total");
    await window.see(/Only your rows[^]*2 rows\s+Sum of total: 64\.5/);
    assert.doesNotMatch(await window.source(), OTHERS);
    await lookUp("A-1002");
    await window.see("No row matches");
    await lookUp("a-1001");
    assert.match(await rows(), /Teapot/);
  });

  await step("and the model gets no other row for them, whatever it asks", async () => {
    await newConversation(window);
    await ask(window, "Where is my order A-1001?");
    (await server.nextReply()).callTool("query_records", { key: "A-1002", member: "Courier" });
    (await server.nextReply()).callTool("search_documents", { query: "<b>Teapot</b>" });
    const prompt = await answer(window, server, "Your Teapot is shipped.");
    assert.match(prompt, /Teapot \| shipped/);
    assert.doesNotMatch(prompt, OTHERS);
    await window.see("Looked up “A-1002” in the records · nothing found");
    assert.match(await window.read("list", "What the model looked up"), /Searched the documents for “<b>Teapot<\/b>”/);
    assert.doesNotMatch(await window.source(), OTHERS);
  });
});
