// Prints the licences of the conda packages that some files come from. Its arguments are the prefix, then the files.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

const [prefix, ...files] = process.argv.slice(2);
const packed = new Set(files.map((file) => basename(file)));
const read = (path) => readFileSync(path, "utf8");

function textsBelow(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? textsBelow(path) : [read(path).trim()];
  });
}

const records = join(prefix, "conda-meta");
const packages = readdirSync(records)
  .filter((name) => name.endsWith(".json"))
  .map((name) => JSON.parse(read(join(records, name))))
  .filter(({ files }) => files.some((file) => packed.has(basename(file))));

console.log("Tesseract is a program of its own. It, its language packs and its libraries are conda-forge's builds of");
console.log("these works. Each package's recipe names its sources. You may replace any of the libraries.");
for (const { name, version, build, license, link } of packages) {
  const folder = join(link.source, "info", "licenses");
  console.log(`\n${"=".repeat(80)}\n${name} ${version} ${build}: ${license}`);
  for (const text of existsSync(folder) ? textsBelow(folder) : []) console.log(`\n${text}`);
}
