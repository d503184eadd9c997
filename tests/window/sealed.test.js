// Calls that carry a secret, under keys that the web view's own X25519 refuses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { prepareWorkspace, unlock } from "./support/steps.js";
import { Window } from "./support/window.js";

const ACCOUNT = { workspace: "Harbour", passphrase: "a long passphrase" };

/** Runs in the page. */
function drawZerosAtBothEnds() {
  const draw = crypto.getRandomValues.bind(crypto);
  window.keysDrawn = 0;
  crypto.getRandomValues = (bytes) => {
    if (bytes.byteLength !== 32) return draw(bytes);
    window.keysDrawn += 1;
    return draw(bytes).fill(0, 0, 1).fill(0, -1);
  };
}

test("a workspace unlocks when the page's keys begin and end with a zero byte", async (t) => {
  const desktop = await Desktop.start();
  t.after(() => desktop.stop());
  await prepareWorkspace(desktop, ACCOUNT);
  const window = await Window.open(desktop);
  await window.evaluate(drawZerosAtBothEnds);
  await unlock(window, ACCOUNT);
  assert.ok(await window.evaluate(() => window.keysDrawn >= 2));
});
