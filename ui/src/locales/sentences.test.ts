// Holds the catalogues of sentences against the Rust sources that write them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { translator } from "./sentences";

/** A new sentence may ship before its translations, as it is then shown in English, but only this share of them. */
const MOST_MISSING = 0.05;

const CRATES = ["core", "vault", "extract", "models", "exchange", "system"];
const SENTENCE = /(?:#\[error|Fault::Invalid)\(\s*"((?:[^"\\]|\\.)*)"/gs;

const catalogues = import.meta.glob<Record<string, string>>("./*/sentences.json", { eager: true, import: "default" });

/** All the Rust, with its strings as they are printed. */
const rust = CRATES.map((crate) => join(import.meta.dirname, "../../../src-tauri/crates", crate, "src"))
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".rs"))
  .map((path) => readFileSync(path, "utf8").replace(/\\\r?\n\s*/g, ""))
  .join("\n");

const shape = (text: string) => text.replace(/\{+[^{}]*\}+/g, "{}").replaceAll('\\"', '"');
const names = (text: string) => [...text.matchAll(/\{\{(\w+)/g)].map(([, name]) => name).sort();

const sentences = [...new Set([...rust.matchAll(SENTENCE)].map(([, text = ""]) => shape(text)))].filter((text) =>
  /[a-z]/.test(text),
);

describe.each(Object.entries(catalogues))("%s", (_, catalogue) => {
  const keys = Object.keys(catalogue);

  test("has the sentences of the Rust sources", async ({ annotate }) => {
    expect(sentences).toContain("There is no such {}.");
    expect(sentences).toContain("Type something to search for.");
    const known = new Set(keys.map(shape));
    const missing = sentences.filter((sentence) => !known.has(sentence));
    if (missing.length > 0) await annotate(`Not translated:\n${missing.join("\n")}`);
    expect(missing.length / sentences.length, missing.join("\n")).toBeLessThan(MOST_MISSING);
  });

  test("has the same keys as the others, and each key's placeholders", () => {
    expect(keys).toEqual(Object.keys(catalogues["./de/sentences.json"] ?? {}));
    for (const [key, text] of Object.entries(catalogue)) expect(names(text), key).toEqual(names(key));
  });

  test("has no key that takes another's sentences", () => {
    const translate = translator(Object.fromEntries(keys.map((key) => [key, `<${key}>`])), "en");
    const fill = (key: string, words: string) => key.replace(/\{\{\w+, words\}\}/g, words).replace(/\{\{.*?\}\}/g, "7");
    for (const key of keys) expect(translate(fill(key, "file"))).toBe(`<${fill(key, "<file>")}>`);
  });
});

describe("a sentence in German", () => {
  const translate = translator(catalogues["./de/sentences.json"] ?? {}, "de");

  test("has its causes and numbers translated", () => {
    expect(translate("The model server refused the API key (HTTP 401). Check the key.")).toBe(
      "Der Modellserver hat den API-Schlüssel abgelehnt (HTTP 401). Prüfen Sie den Schlüssel.",
    );
    expect(translate("The question is too long: it has 12000 characters, and the most is 8000.")).toBe(
      "Zu lang: Frage mit 12.000 Zeichen. Erlaubt sind höchstens 8.000.",
    );
  });

  test.each(["document", "{{cause}} $& $t(common.save)", "a.pdf: b\nc"])("leaves the name %j as it is", (name) => {
    expect(translate(`The attachment “${name}” was not read. The file holds no text.`)).toBe(
      `Der Anhang „${name}“ wurde nicht gelesen. Die Datei enthält keinen Text.`,
    );
  });

  test("keeps a cause that the system wrote", () => {
    expect(translate("The file could not be read: Bad address")).toBe(
      "Die Datei konnte nicht gelesen werden: Bad address",
    );
  });

  test.each(["Something new: it broke; try again", "constructor", ""])("is not made up for %j", (sentence) => {
    expect(translate(sentence)).toBeUndefined();
  });
});
