// Prints the licences and notices of all that Carrel is built from on this system, each text once.
// Run it at the top of the checkout, with the arguments that select the packages and features for cargo.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const NOTICE = /(^|_)(licen[cs]e|unlicense|copying|copyright|notice|ofl)([-_][\w.-]+|\.(md|txt|mit|apache2?))?$/i;
const NOT_SHIPPED = new Set(["node_modules", "tests", "examples", "benches"]);

const cargo = (...args) => execFileSync(process.env.CARGO ?? "cargo", args, { encoding: "utf8", maxBuffer: 1 << 28 });
const read = (path) => readFileSync(path, "utf8");

/** Bundled C libraries and fonts have theirs further down. */
function textsBelow(folder, depth = 4) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return depth > 0 && !NOT_SHIPPED.has(entry.name) ? textsBelow(path, depth - 1) : [];
    return NOTICE.test(entry.name) ? [read(path)] : [];
  });
}

function crates(selection) {
  const host = cargo("-vV").match(/^host: (\S+)/m)[1];
  const tree = cargo("tree", "--locked", "--edges=normal,build", "--prefix=none", ...selection);
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ").trim()));
  const { packages } = JSON.parse(cargo("metadata", "--locked", "--format-version=1", "--filter-platform", host));
  return packages
    .filter(({ name, version, source }) => source && used.has(`${name} v${version}`))
    .map(({ name, version, license, manifest_path }) => ({
      name: `${name} ${version}`,
      license,
      texts: textsBelow(dirname(manifest_path)),
    }));
}

function npmPackages() {
  return Object.entries(JSON.parse(read("ui/package-lock.json")).packages)
    .filter(([path, { dev }]) => path && !dev && existsSync(join("ui", path)))
    .map(([path, { version, license }]) => ({
      name: `${path.split("node_modules/").at(-1)} ${version}`,
      license,
      texts: textsBelow(join("ui", path)),
    }));
}

const parts = [...crates(process.argv.slice(2)), ...npmPackages()];
const users = new Map();
for (const { name, texts } of parts) {
  for (const text of texts.map((text) => text.replaceAll("\r", "").trim())) {
    users.set(text, (users.get(text) ?? new Set()).add(name));
  }
}

console.log("Carrel is under the MIT or Apache-2.0 licence, at your choice. It is built from these works, whose");
console.log("unchanged sources are published under these names for Cargo and npm. Their notices follow the list.\n");
for (const { name, license } of parts) console.log(`${name}: ${license ?? "see its notice"}`);
if (process.argv.some((argument) => /^--features=.*\bvulkan\b/.test(argument))) {
  console.log("\nThe back end for Vulkan is compiled with Vulkan-Headers (Apache-2.0) and SPIRV-Headers (MIT),");
  console.log("which are copyright The Khronos Group Inc.");
}
for (const [text, names] of users) console.log(`\n${"=".repeat(80)}\n${[...names].join("\n")}\n\n${text}`);
