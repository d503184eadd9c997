// Scrolls a review table of 500 rows and a PDF of 1,000 pages in the real window, each against a tenth of that size.
// Run: node bench-scroll.js

import { Desktop } from "./support/desktop.js";
import { pdf } from "./support/pdf.js";
import { prepareWorkspace, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Benchmark", passphrase: "a long passphrase" };
const [ROWS, COLUMNS, PAGES, FRAMES] = [500, 20, 1000, 120];

/** Runs in the page. From the middle on, it scrolls as a wheel does, and notes each frame and the most that is laid out. */
async function scroll(scroller, item, frames) {
  const element = document.querySelector(scroller);
  const frame = () => new Promise(requestAnimationFrame);
  element.scrollTop = element.scrollHeight / 3;
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const times = [];
  let [before, most] = [await frame(), 0];
  while (times.length < frames) {
    element.scrollBy(0, 20);
    const now = await frame();
    times.push(now - before);
    [before, most] = [now, Math.max(most, element.querySelectorAll(item).length)];
  }
  times.sort((a, b) => a - b);
  return { p50: times[frames >> 1], p95: times[Math.floor(frames * 0.95)], most };
}

const lease = (at) => `The rent of unit ${at} is ${900 + at} pounds a month, payable in advance.`;
const page = (at) => `Mooring ${at} is let to its holder for the season. `.repeat(50);
const some = (count, make) => Array.from({ length: count }, (_, at) => make(at));

const desktop = await Desktop.start();
try {
  await prepareWorkspace(desktop, ACCOUNT);
  const carrel = (...args) => desktop.carrel(ACCOUNT, ...args);
  const columns = some(COLUMNS, (at) => `--column=Rent ${at}=How much is the rent?`);
  for (const rows of [ROWS / 10, ROWS]) {
    const files = some(rows, (at) => desktop.write(`${rows}/lease ${at}.txt`, lease(rows + at)));
    for (let at = 0; at < rows; at += 50)
      await carrel("add", ...files.slice(at, at + 50), "--folder", `leases ${rows}`);
  }
  for (const pages of [PAGES / 10, PAGES]) {
    const text = `The survey of ${pages} pages.`;
    await carrel("add", desktop.write(`survey ${pages}.pdf`, await pdf(text, ...some(pages - 1, page))));
  }
  const window = await Window.open(desktop);
  await unlock(window, ACCOUNT);
  const measure = async (work, scroller, item) => {
    await window.waitFor(work, () => window.evaluate((item) => document.querySelector(item) !== null, item));
    const { p50, p95, most } = await window.evaluate(scroll, scroller, item, FRAMES);
    console.log(`${work}: a frame takes ${p50.toFixed(0)} ms, p95 ${p95.toFixed(0)} ms; at most ${most} are laid out`);
  };

  for (const rows of [ROWS / 10, ROWS]) {
    const { id } = await carrel("review", "create", `${rows} leases`, "--folder", `leases ${rows}`, ...columns);
    await window.call("control_review", { review: id, running: true });
    const open = async () => (await window.call("list_review_rows", { review: id, order: null, filter: null })).open;
    while ((await open()) > 0) await new Promise((resolve) => setTimeout(resolve, 5000));
    await window.click("button", "Search");
    await window.click("button", "Desk");
    await window.click("button", new RegExp(`^${rows} leases`));
    await measure(`Cells of ${rows} rows`, ".review-grid", "[role=gridcell]");
  }
  await window.click("button", "Search");
  await window.click("button", "Every occurrence");
  for (const pages of [PAGES / 10, PAGES]) {
    await window.fill("Search your documents", `survey of ${pages} pages`);
    await window.click("button", "Find matches");
    await window.see(`survey ${pages}.pdf`);
    await window.click("button", "Next match");
    await measure(`Pages of ${pages}`, ".reader-scroll", ".reader-page");
    await window.click("button", "Close source");
  }
} finally {
  await desktop.stop();
}
