// axe-core looks at every view and the main dialogs, light and dark, and at the views again in a narrow window.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cutOff, violations } from "./support/axe.js";
import { Desktop } from "./support/desktop.js";
import { ModelServer } from "./support/model-server.js";
import { focusWindow } from "./support/native.js";
import { pdf } from "./support/pdf.js";
import { act, converse, lock, openSettings, search, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const FOUNDER = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const OWNER = { ...FOUNDER, member: "Solicitor" };
const CLAUSE = "The deposit for the boathouse is 4,350 pounds.";
const ANSWER = `${CLAUSE} It is paid in 12 parts.\n\n| A | B |\n|-|-|\n| 1 | 2 |\n\n\`\`\`js\nlet a = "b";\n\`\`\`\n\nThat is all.`;
const VIEWS = ["Search", "Documents", "Memory", "People", "Passes and guests", "Activity", "Trash", "Models"];

test("the window meets WCAG 2.2 AA as far as axe-core can tell", async (t) => {
  const step = story(t);
  const server = await ModelServer.start();
  t.after(() => server.stop());
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  const window = await Window.open(desktop);
  const faults = [];

  async function check(name) {
    const found = [...(await violations(window)), ...(await cutOff(window))];
    faults.push(...found.map((fault) => `${name}: ${fault}`));
    const folder = process.env.CARREL_SCREENSHOTS;
    if (folder) await window.screenshot(join(folder, `${name}.png`));
  }

  /** Checks the dialog that has just been asked for, and leaves it by the keyboard. */
  async function checkDialog(name) {
    await window.waitFor(name, () => window.evaluate(() => document.querySelector(".modal") !== null));
    await check(name);
    await window.press("Escape");
    await window.dialogGone();
  }

  async function open(button) {
    await window.click("button", button);
    await checkDialog(`dialog ${button}`);
  }

  await step("axe finds a button without a name, and text that is faint in one theme only", async () => {
    await window.see("Welcome to Carrel");
    await window.evaluate(() => {
      const planted = document
        .querySelector(".gate-card")
        .insertAdjacentElement("afterbegin", document.createElement("p"));
      planted.id = "planted";
      planted.style.color = "#333";
      planted.append("Faint in the dark", document.createElement("button"));
    });
    const found = (await violations(window)).join("\n");
    assert.match(found, /^light button-name/m);
    assert.match(found, /^dark color-contrast/m);
    await window.evaluate(() => document.getElementById("planted").remove());
  });

  await step("the first run", async () => {
    await check("welcome");
    await window.click("button", "Restore from a backup");
    await check("restore");
    await window.click("button", "Cancel");
    await window.click("button", "Skip for now");
    await window.paste("Workspace name", FOUNDER.workspace);
    await window.paste("Passphrase", FOUNDER.passphrase);
    await window.paste("Repeat passphrase", FOUNDER.passphrase);
    await check("create");
    await window.click("button", "Create workspace");
    await window.click("checkbox", "I have saved this key");
    await check("recovery key");
    await window.click("button", "Open workspace");
    await window.see("Try it with sample documents");
    await check("empty workspace");
  });

  await step("a conversation", async () => {
    await server.serve(desktop, FOUNDER);
    const files = [desktop.write("lease.pdf", await pdf(CLAUSE)), desktop.write("orders.csv", "order,total\nA-1,20\n")];
    await desktop.carrel(FOUNDER, "add", ...files, desktop.write("حوض.txt", "رسوم الحوض مئة جنيه."));
    await window.see("3 documents");
    await converse(window, server, "How much is the deposit?", CLAUSE);
    await window.click("button", "Answer again");
    (await server.nextReply()).finish(ANSWER);
    await window.see("The answer is ready.");
    await window.click("button", /^Citation 1/);
    await window.find("button", "Enlarge the page");
    await check("answer and page");
    await window.click("button", "Text");
    await check("answer and text");
    await open("What the model saw");
    await window.click("button", "Save as memory");
    await check("dialog Save as memory");
    await window.click("button", "Save");
    await window.click("button", /^Sources: /);
    await checkDialog("dialog Sources");
    await window.click("button", /^Switch workspace/);
    await check("switcher");
    await window.press("Escape");
    await window.press("ctrl+k");
    await checkDialog("palette");
    await act(window, "How much is the deposit?", "Export…");
    await checkDialog("dialog Export");
  });

  await step("right-to-left text runs from the right", async () => {
    await converse(window, server, "كم رسوم الحوض؟", "رسوم الحوض مئة جنيه.");
    await window.paste("Your question", "שלום");
    const direction = (role, name) => window.inspect(role, name, (element) => getComputedStyle(element).direction);
    assert.equal(await direction("article", "Question"), "rtl");
    assert.equal(await direction("field", "Your question"), "rtl");
    await check("right to left");
  });

  await step("the other views and their dialogs", async () => {
    await window.click("button", "Invite");
    await window.click("button", "Invite someone");
    await window.paste("Your name", OWNER.member);
    await window.paste("Their name", "Assistant");
    await window.paste("Temporary passphrase", "a temporary passphrase");
    await window.paste("Repeat passphrase", "a temporary passphrase");
    await check("dialog Invite");
    await window.click("button", "Invite");
    await window.see("Assistant can now unlock this workspace");
    await window.click("button", "Documents");
    await open("Share “All documents”");
    await act(window, "lease.pdf", "Versions");
    await checkDialog("dialog Versions");
    await act(window, "حوض.txt", "Delete");
    await act(window, "orders.csv", "Use as records…");
    await window.select("Key column", "order");
    await check("dialog Records");
    await window.click("button", "Use as records");
    await window.find("table", "Rows");
    await check("Records");
    await search(window, "deposit");
    for (const view of VIEWS) {
      await window.click("button", view);
      await check(view);
    }
    await open("Set up server");
    await window.click("button", "Passes and guests");
    await open("Issue a pass…");
    for (const part of ["General", "Backups", "Data"]) {
      await openSettings(window, part);
      await check(`Settings ${part}`);
    }
    await open("Delete workspace");
    await lock(window);
    await check("locked");
  });

  await step("zoom works, and in 420 pixels every view fits and is reached", async () => {
    const width = (pixels) => window.waitFor("the width", () => window.evaluate((w) => innerWidth === w, pixels));
    await desktop.run("xdotool", "windowsize", await focusWindow(desktop, "Carrel"), 840, 880);
    await width(840);
    await window.press(...Array(5).fill("ctrl+equal"));
    await width(420);
    await check("narrow locked");
    await window.press("ctrl+0");
    await width(840);
    await unlock(window, OWNER);
    await window.find("button", "Delete workspace");
    await desktop.run("xdotool", "windowsize", await focusWindow(desktop, "Carrel"), 420, 700);
    await width(420);
    await check("narrow Settings Data");
    for (const view of [...VIEWS, "Settings", "How much is the deposit?"]) {
      await window.click("button", "Sidebar");
      if (view === "Search") await check("narrow sidebar");
      await window.click("button", view);
      await check(`narrow ${view}`);
    }
    await window.click("button", /^Citation 1/);
    await check("narrow source");
    await window.press("Escape");
    await window.find("button", "Send");
  });

  await step("a guest's window", async () => {
    await window.click("button", "Sidebar");
    await window.click("button", "Passes and guests");
    await window.click("button", "Hand over to a guest…");
    await window.click("checkbox", "lease.pdf");
    await check("narrow dialog Hand over");
    await window.expectReload(() => window.click("button", "Hand over"));
    await window.see("Ask about the documents");
    await check("narrow guest");
  });

  assert.ok(faults.length === 0, faults.join("\n"));
});
