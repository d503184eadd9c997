// Small pictures of a part of the window, for the manual.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import upng from "@pdf-lib/upng";

const UPNG = upng.default;
const COLOURS = 128;

/** Runs in the page. Gives the box around all that `selector` matches, and takes the test's own folder out of sight. */
function frame(selector, folder) {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replaceAll(folder, "/home/office");
  const boxes = [...document.querySelectorAll(selector)].map((element) => element.getBoundingClientRect());
  const edge = (side, outermost) => Math.round(outermost(...boxes.map((box) => box[side])));
  const [left, top] = [edge("left", Math.min), edge("top", Math.min)];
  return { left, top, right: edge("right", Math.max), bottom: edge("bottom", Math.max) };
}

/** Writes a PNG of what `selector` matches, cut off below `height`. */
export async function writePicture(window, path, selector, height = Infinity) {
  const { left, top, right, bottom } = await window.evaluate(frame, selector, window.desktop.files);
  const whole = join(window.desktop.scratch, "window.png");
  await window.screenshot(whole);
  const image = UPNG.decode(readFileSync(whole));
  const pixels = new Uint32Array(UPNG.toRGBA8(image)[0]);
  const [columns, rows] = [right - left, Math.min(bottom - top, height, image.height - top)];
  const part = new Uint32Array(columns * rows);
  for (let row = 0; row < rows; row++) {
    const start = (top + row) * image.width + left;
    part.set(pixels.subarray(start, start + columns), row * columns);
  }
  writeFileSync(path, new Uint8Array(UPNG.encode([part.buffer], columns, rows, COLOURS)));
}
