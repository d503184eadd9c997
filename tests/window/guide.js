// Follows the steps of `docs/guide` as a new user would. With CARREL_PICTURES=1, it writes the guide's pictures.
// The tests cover the same ground, so this is run by hand, after a change to a view that the guide shows.

import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { chooseInDialog } from "./support/native.js";
import { pdf } from "./support/pdf.js";
import { writePicture } from "./support/picture.js";
import * as user from "./support/steps.js";
import { Window } from "./support/window.js";

const PICTURES = join(import.meta.dirname, "../../docs/guide/pictures");

const OTHERS = [
  { workspace: "Mill Estate", passphrase: "water wheel flour" },
  { workspace: "Orchard Trust", passphrase: "pear crate ladder" },
];
const INVITED = { member: "Assistant", passphrase: "gravel kettle monday" };

const lease = (premises, rent, ...clauses) =>
  pdf(
    [
      `Lease of the ${premises} premises`,
      `1. Term\nHarbour Lettings Ltd lets the ${premises} premises to the Tenant for five years from 1 March 2026.`,
      `2. Rent\nThe rent is ${rent} pounds a year. It is due quarterly in advance, on the first day of each quarter.`,
      "3. Repairs\nThe Tenant must keep the interior in good repair. The Landlord must repair the roof and the walls.",
      ...clauses.map((clause, at) => `${at + 4}. ${clause}`),
    ].join("\n\n"),
  );
const deposit = (amount) => `Deposit\nThe Tenant must pay a deposit of ${amount} pounds before taking the keys.`;
const notice = (months) => `Break\nThe Tenant may end this lease early by giving ${months} months' written notice.`;

test("the guide, from its first page to its last", async (t) => {
  const step = user.story(t);
  const desktop = await Desktop.start({ models: true });
  t.after(() => desktop.stop());
  const first = desktop.write("Quayside lease.pdf", await lease("Quayside", "18,000", deposit("4,500"), notice("six")));
  const leases = dirname(desktop.write("Leases/Boatyard.pdf", await lease("Boatyard", "26,400", deposit("6,600"))));
  desktop.write("Leases/Chandlery.pdf", await lease("Chandlery", "12,500", deposit("3,125"), notice("three")));
  desktop.write("Leases/Sail loft.pdf", await lease("Sail loft", "9,600", notice("two")));
  const backups = join(desktop.files, "Backups");
  mkdirSync(backups);
  let window = await Window.open(desktop);
  const harbour = { workspace: "Harbour Lettings" };
  let recoveryKey;

  const picture = async (name, ...part) =>
    process.env.CARREL_PICTURES && writePicture(window, join(PICTURES, `${name}.png`), ...part);
  const textOf = (selector) =>
    window.waitFor(selector, () =>
      window.evaluate((selector) => document.querySelector(selector)?.innerText, selector),
    );
  const shown = (selector) =>
    window.waitFor(selector, () => window.evaluate((selector) => document.querySelector(selector), selector));
  async function choose(...labels) {
    for (const label of labels) await window.click("button", label);
  }
  async function fill(fields) {
    for (const [label, text] of Object.entries(fields)) await window.paste(label, text);
  }
  /** It locks everything, and leaves the window on the workspace that was used last. */
  async function restart() {
    const last = await window.evaluate(() => new URLSearchParams(location.hash.slice(1)).get("workspace"));
    await desktop.savedPreference("last_workspace", last);
    await window.close();
    window = await Window.open(desktop);
    await window.see("This workspace is locked.");
  }
  async function keepKey(submit) {
    await window.find("button", "Print recovery sheet");
    await window.click("checkbox", "I have saved this key");
    await choose(submit);
  }

  await step("Your first answer", async () => {
    await fill({ "Workspace name": harbour.workspace });
    await choose("Suggest one");
    harbour.passphrase = await textOf(".suggested strong");
    await fill({ "Repeat passphrase": harbour.passphrase });
    await window.see("Very hard to guess");
    // The whole form is taller than the window.
    const { y, height } = await (await window.find("button", "Suggest one")).getRect();
    const top = (await (await shown(".gate-card")).getRect()).y;
    await picture("new-workspace", ".gate-card", Math.round(y + height - top) + 12);
    await choose("Create workspace");
    recoveryKey = await textOf(".recovery-key output");
    await keepKey("Open workspace");

    await choose("Documents", "Add documents");
    await chooseInDialog(desktop, "Add documents", first);
    await window.see("1 document added");
    await choose("Dismiss");
    await user.newConversation(window);
    await user.ask(window, "How much is the deposit under the Quayside lease?");
    await window.find("button", "Copy answer");
    await choose(/^Citation 1/);
    await window.find("img", "The page, with the excerpt highlighted");
    await window.find("button", "Copy with reference");
    await picture("answer", "main, main ~ *", 420);
    await choose("Close source");
  });

  await step("Reviewing contracts", async () => {
    await choose("Documents", "Import a folder");
    await chooseInDialog(desktop, "Add a folder", leases);
    await window.see("3 documents added");
    await choose("Dismiss", "Desk", /^New review table/);
    await window.click("checkbox", "All documents");
    await window.click("checkbox", /^Leases/);
    await fill({ Name: "Lease review", "Label 1": "Deposit", "Question 1": "How much is the deposit?" });
    await choose("Another question");
    await fill({ "Label 2": "Break", "Question 2": "What notice must the tenant give to end the lease early?" });
    await choose("Create");
    await window.see("0 of 6 checked by you");
    await picture("review-table", "main", 426);
    await window.click("gridcell", /6,600/);
    await shown(".reader-scroll mark");
    await picture("review-cell", "main ~ *", 560);
    await choose("Confirm");
    await window.see("1 of 6 checked by you");
    await choose("Close source");
    await window.select("Any state", "Not checked by you");
    await choose("Export");
    await window.click("radio", "Excel workbook");
    await choose("Export");
    await chooseInDialog(desktop, "Save an unencrypted copy", join(desktop.files, "Lease review.xlsx"));
    await window.see("Exported.");
  });

  await step("Serving several clients", async () => {
    for (const other of OTHERS) {
      await user.chooseInSwitcher(window, "New workspace");
      await user.createWorkspace(window, other);
    }
    await user.switchTo(window, harbour);
    await choose("Settings", "Link workspaces");
    await fill({ [`Passphrase for this workspace, ${harbour.workspace}`]: harbour.passphrase });
    for (const { workspace, passphrase } of OTHERS) await fill({ [`Passphrase for ${workspace}`]: passphrase });
    await picture("linking", ".modal");
    await choose("Link");
    await window.find("button", "Backup schedule");
    await restart();
    await user.unlock(window, harbour);
    await choose(/^Switch workspace/);
    await window.find("menuitem", /^Orchard Trust.*Unlocked/);
    await picture("switcher", ".switcher, .switcher-popover");
    await window.press("Escape");
  });

  await step("Backing up", async () => {
    await choose("Settings", "Backups", "Set a schedule", "Choose a folder");
    await chooseInDialog(desktop, "Choose a folder for backups", backups);
    await window.find("list", "Known backups");
    await picture("backups", ".page", 440);
    await user.chooseInSwitcher(window, "Restore from a backup");
    await choose("Choose a backup");
    await chooseInDialog(
      desktop,
      "Choose a backup",
      join(
        backups,
        readdirSync(backups).find((name) => name.endsWith(".carrel-backup")),
      ),
    );
    await fill({ Passphrase: harbour.passphrase, "Workspace name": "Harbour Lettings, restored" });
    await picture("restore", ".gate-card");
    await choose("Restore");
    await window.see("Ask in Harbour Lettings, restored");
    await choose(/^Switch workspace/);
    await window.click("menuitem", /^Harbour Lettings(?!,)/);
    await window.find("button", "Switch workspace, now Harbour Lettings");
  });

  await step("A forgotten passphrase", async () => {
    await restart();
    await choose("Forgot passphrase");
    harbour.passphrase = "mooring rope lantern";
    await fill({ "Recovery key": recoveryKey, "New passphrase": harbour.passphrase });
    await fill({ "Repeat passphrase": harbour.passphrase });
    await window.see("Very hard to guess");
    await picture("recover", ".gate-card");
    await choose("Set new passphrase", "Settings", "General", "Replace recovery key");
    await fill({ "Current passphrase": harbour.passphrase });
    await choose("Replace recovery key");
    await keepKey("Done");
  });

  await step("Sharing with an assistant", async () => {
    harbour.member = "Solicitor";
    await choose("Invite", "Invite someone");
    await fill({ "Your name": harbour.member, "Their name": INVITED.member });
    await fill({ "Temporary passphrase": INVITED.passphrase, "Repeat passphrase": INVITED.passphrase });
    await window.see("Very hard to guess");
    await picture("invite", ".modal");
    await choose("Invite");
    await window.see("Assistant can now unlock this workspace");
    await choose("Documents", "Leases", "Share “Leases”");
    await window.select("Who", INVITED.member);
    await choose("Allow");
    await window.see("Can read");
    await picture("share", ".modal");
    await choose("Close");
    await user.act(window, "Boatyard.pdf", "Share");
    await window.click("checkbox", "Confidential");
    await window.see("No access");
    await choose("Close");

    await restart();
    await user.unlock(window, INVITED);
    await fill({ "Current passphrase": INVITED.passphrase, "New passphrase": "the assistant's own choice" });
    await fill({ "Repeat passphrase": "the assistant's own choice" });
    await choose("Replace passphrase");
    await keepKey("Done");
    await choose("Documents");
    await window.see("Chandlery.pdf");
    await restart();
    await user.unlock(window, harbour);
  });

  await step("Closing a matter", async () => {
    await choose("Settings", "General", "Change your name");
    await window.fill("Name", "The solicitor");
    await choose("Rename");
    await window.see("call you “The solicitor”");
    await choose("Data", "Export workspace", "Export");
    await chooseInDialog(desktop, "Save an unencrypted copy", join(desktop.files, "Harbour Lettings.zip"));
    await window.see("Exported 1 conversation");
    await choose("Documents");
    await user.act(window, "Quayside lease.pdf", "Delete");
    await choose("Trash", "Erase Quayside lease.pdf");
    await window.click("checkbox", "Also erase what came from it");
    await window.see("1 answer or summary");
    await choose("Erase for good");
    await window.find("button", "Print receipt");
    await picture("receipt", ".modal");
    await choose("Done", "Settings", "Data", "Delete workspace");
    await fill({ "Workspace name": harbour.workspace, Passphrase: harbour.passphrase });
    await window.see("Its backups are not deleted.");
    await picture("delete-workspace", ".modal");
    const receipt = join(desktop.files, "Receipt.html");
    await choose("Delete for good");
    await chooseInDialog(desktop, "Save the receipt", receipt);
    await window.waitFor("the receipt", () => existsSync(receipt));
  });
});
