// A folder of good and bad files, from its report to a citation on the drawn page.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { pdf } from "./support/pdf.js";
import { ask, lock, newConversation, prepareWorkspace, story, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour Lettings", passphrase: "tide table pencil" };
const CLAUSE = "The deposit for the boathouse is 4,350 pounds.";

/** Runs in the page. Counts the canvas's dark pixels, and those of them that a highlight covers. */
function countInk(page) {
  const canvas = page.querySelector("canvas");
  const frame = canvas.getBoundingClientRect();
  const scale = canvas.width / frame.width;
  const ink = ({ x, y, width, height }) => {
    const area = [x - frame.x, y - frame.y, width, height].map((length) => Math.round(length * scale));
    const { data } = canvas.getContext("2d").getImageData(...area);
    return data.filter((red, index) => index % 4 === 0 && red < 128 && data[index + 3] > 0).length;
  };
  const marks = [...page.querySelectorAll("mark")].map((mark) => ink(mark.getBoundingClientRect()));
  return { all: ink(frame), highlighted: marks.reduce((sum, count) => sum + count, 0) };
}

test("a folder's report gives each bad file's cause, and a PDF's citation shows its page as drawn", async (t) => {
  const step = story(t);
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareWorkspace(desktop, ACCOUNT);
  await desktop.carrel(ACCOUNT, "model", "use", "none");
  const window = await Window.open(desktop);
  await unlock(window, ACCOUNT);
  const problems = () => window.read("list", "What could not be read");

  await step("a dropped folder is read, and its report outlasts a lock", async () => {
    desktop.write("Quay/lease.pdf", await pdf("This lease runs for five years.", CLAUSE));
    desktop.write("Quay/rents.csv", "Berth,Rent\nNorth,900\n");
    desktop.write("Quay/torn.pdf", "%PDF-1.7\n");
    desktop.write("Quay/blank.txt", "");
    const menu = desktop.write("Quay/menu.txt", Buffer.from("Le café ouvre à huit heures.", "latin1"));
    await window.drop([dirname(menu)], "Drop to add");
    await window.click("button", "Add to Documents");
    await window.see("2 documents added · 3 files could not be added");

    await lock(window);
    await unlock(window, ACCOUNT);
    await window.click("button", "Documents");
    await window.see("torn.pdf");
    const report = await problems();
    assert.match(report, /blank\.txt\s+.*empty/);
    assert.match(report, /menu\.txt\s+.*encoding/);
    assert.match(report, /torn\.pdf\s+.*damaged/);
  });

  await step("a file is read again in the encoding that the user chooses", async () => {
    await window.click("button", "Choose encoding");
    await window.select("Encoding", "Western European (Windows-1252)");
    await window.click("button", "Try again");
    await window.see("3 documents added · 2 files could not be added");
    await window.click("button", "menu.txt");
    await window.see("Le café ouvre à huit heures.");
  });

  await step("the citation's highlight covers the words on the drawn page", async () => {
    await newConversation(window);
    await ask(window, "deposit for the boathouse");
    await window.click("button", /lease\.pdf, page 2/);
    const { all, highlighted } = await window.waitFor("the page to be painted", async () => {
      const ink = await window.inspect("img", "The page, with the excerpt highlighted", countInk);
      return ink.all > 0 && ink;
    });
    assert.ok(highlighted > all * 0.9, `${highlighted} of ${all} dark pixels are highlighted`);
  });
});
