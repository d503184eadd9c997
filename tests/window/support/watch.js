// Watches the page for words that must not appear. It looks after every change, so nothing can be painted unseen.

/** Runs in the page. Its notes are kept in session storage, which outlives a reload. */
function observe(source) {
  const look = () => {
    const switcher = document.querySelector("[aria-label^='Switch workspace']")?.getAttribute("aria-label");
    const locked = document.body.textContent.includes("This workspace is locked.");
    const view = locked ? "locked" : (switcher?.match(/now (.*?)( ·|$)/)[1] ?? "no workspace");
    const notes = JSON.parse(sessionStorage.sightings ?? "{}");
    const words = document.documentElement.outerHTML.match(new RegExp(source, "g")) ?? [];
    notes[view] = [...new Set([...(notes[view] ?? []), ...words])].sort();
    sessionStorage.sightings = JSON.stringify(notes);
  };
  new MutationObserver(look).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
  look();
}

/** Starts to note the matches of a pattern. A reload ends that, so call it again after one. */
export function watch(window, pattern) {
  return window.evaluate(observe, pattern.source);
}

/** The words that were seen in each view: a workspace's name, `locked` or `no workspace`. */
export function sightings(window) {
  return window.waitFor("the page", () => window.evaluate(() => JSON.parse(sessionStorage.sightings)));
}
