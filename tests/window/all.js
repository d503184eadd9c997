// Runs the files side by side. `node --test` would start them by name, and leave a long one to run alone at the end.

import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { run } from "node:test";
import { spec } from "node:test/reporters";

const LONG = ["week", "accessibility", "traces", "sharing", "memory-scan", "first-answer"];
/** Each has a display, a web view and at times a model. */
const MOST_AT_ONCE = 6;

const names = [...LONG.map((name) => `${name}.test.js`), ...readdirSync(import.meta.dirname)];
const files = [...new Set(names)].filter((name) => name.endsWith(".test.js"));

run({
  files: files.map((name) => join(import.meta.dirname, name)),
  // A test spends part of its time waiting, so one more than there are cores keeps them busy.
  concurrency: Math.min(availableParallelism() + 1, MOST_AT_ONCE),
})
  .on("test:fail", () => (process.exitCode = 1))
  .compose(new spec())
  .pipe(process.stdout);
