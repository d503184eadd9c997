// Checks what the window shows against WCAG 2.2 AA and axe-core's own best practices.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const AXE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

/**
 * Runs in the page. Only colours depend on the theme, so the other rules run once. axe reads the page over many turns,
 * so what it says of one that changed meanwhile is no result, and this gives `null`.
 */
async function check() {
  if (document.querySelector(".loading, form[aria-busy=true]")) return null;
  // The markup tells of attributes and texts, and the observer of elements that were replaced by their like.
  const markup = document.body.outerHTML;
  let replaced = false;
  const observer = new MutationObserver(() => (replaced = true));
  observer.observe(document.body, { subtree: true, childList: true });

  const root = document.documentElement;
  const before = root.dataset.theme;
  const all = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
  const found = [];
  try {
    for (const [theme, runOnly] of Object.entries({ light: all, dark: ["color-contrast", "link-in-text-block"] })) {
      root.dataset.theme = theme;
      const { violations } = await globalThis.axe.run({ runOnly, preload: false, resultTypes: ["violations"] });
      for (const { id, nodes } of violations) {
        found.push(...nodes.map(({ html, failureSummary }) => `${theme} ${id}: ${html} ${failureSummary}`));
      }
    }
  } finally {
    root.dataset.theme = before;
    observer.disconnect();
  }
  return replaced || document.body.outerHTML !== markup ? null : found;
}

/** Gives a line for each violation, in the light theme and in the dark. */
export function violations(window) {
  return window.waitFor("the page to hold still for axe", async () => {
    if (await window.evaluate(() => !globalThis.axe)) await window.evaluate(readFileSync(AXE, "utf8"));
    return window.evaluate(check);
  });
}

/** Gives the controls that are cut off at the window's sides. A table may scroll sideways. */
export function cutOff(window) {
  return window.evaluate(() =>
    [...document.querySelectorAll("button, input, select, textarea")]
      .filter((control) => {
        const { left, right, width } = control.getBoundingClientRect();
        return width > 0 && (left < 0 || right > innerWidth) && !control.closest("table");
      })
      .map((control) => `cut off: ${control.outerHTML.slice(0, 200)}`),
  );
}
