// Holds the catalogues of errors against the Rust sources that give their keys, and makes words from them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { Failure } from "../api/failure";
import type { Language, Words } from "../api/generated";
import { LANGUAGES, setLanguage } from "./language";
import { inWords } from "./words";

type Catalogue = Record<string, Record<string, string>>;

const files = import.meta.glob<Catalogue>("./*/errors.json", { eager: true, import: "default" });

function textsOf(language: string): Map<string, string> {
  const groups = Object.entries(files[`./${language}/errors.json`] ?? {});
  return new Map(groups.flatMap(([group, all]) => Object.entries(all).map(([key, text]) => [`${group}.${key}`, text])));
}

const CRATES = join(import.meta.dirname, "../../../src-tauri/crates");

/** The keys in what is shipped: no tests and no comments. */
const given = new Set(
  readdirSync(CRATES, { recursive: true, encoding: "utf8" })
    .filter((path) => /[\\/]src[\\/].*\.rs$/.test(path) && !/\btests\b/.test(path))
    .map((path) => readFileSync(join(CRATES, path), "utf8"))
    .map((rust) => rust.replace(/#\[cfg\(test\)\]\s*mod \w+ \{[^]*|^\s*\/\/.*/gm, ""))
    .flatMap((rust) => [...rust.matchAll(/\bwords!\(\s*(\w+\.\w+)/g)].map(([, key = ""]) => key)),
);

const english = textsOf("en");
const placeholders = (text = "") => [...new Set(text.match(/\{\{.*?\}\}|\{\{|\}\}/g))].sort().join();

function faults(language: string, texts: Map<string, string>): string[] {
  const hasOne = new Intl.PluralRules(language).resolvedOptions().pluralCategories.includes("one");
  const forms = hasOne ? ["_one", "_other"] : ["_other"];
  const wanted = [...given].flatMap((key) => (english.has(`${key}_other`) ? forms.map((form) => key + form) : key));
  const differs = (key: string) => placeholders(texts.get(key)) !== placeholders(english.get(key));
  return [
    ...wanted.filter((key) => !texts.get(key)).map((key) => `no words: ${key}`),
    ...wanted.filter((key) => texts.get(key) && differs(key)).map((key) => `other placeholders: ${key}`),
    ...[...texts.keys()].filter((key) => !wanted.includes(key)).map((key) => `unused: ${key}`),
  ];
}

test.each(Object.keys(LANGUAGES))("%s has words for every key, with its placeholders, and no other key", (language) => {
  expect(faults(language, textsOf(language))).toEqual([]);
});

test("a missing key, a missing plural form, a changed placeholder and an unused key are each caught", () => {
  const texts = textsOf("de");
  texts.delete("search.blank");
  texts.delete("warning.pages_unread_one");
  texts.set("file.open_quote", "Zeile {{line}}").set("file.spare", "Übrig.");
  expect(faults("de", texts).sort()).toEqual([
    "no words: search.blank",
    "no words: warning.pages_unread_one",
    "other placeholders: file.open_quote",
    "unused: file.spare",
  ]);
});

test("English has only the two kinds of placeholder that Rust and the page fill", () => {
  for (const [key, text] of english) expect(text.replace(/\{\{\w+(, number)?\}\}/g, ""), key).not.toMatch(/[{}]/);
});

describe("words", () => {
  const words = (key: string, parameters: Words["parameters"] = {}): Words => ({ key, parameters });
  const noText = words("file.no_text");
  const shown = (language: Language, what: Words) => setLanguage(language).then(() => inWords(what));
  afterEach(() => setLanguage("en"));

  test("have their nouns and amounts in the language, and their rows as they are", async () => {
    const tooLong = words("general.too_many_characters", { what: words("noun.question"), size: 12000, limit: 8000 });
    expect(await shown("en", tooLong)).toBe(
      "The question is too long: it has 12,000 characters, and the most is 8,000.",
    );
    expect(await shown("de", tooLong)).toBe("Zu lang: Frage mit 12.000 Zeichen. Erlaubt sind höchstens 8.000.");
    const rows = words("rows.and_more", { rows: [7, 1200], more: 3400 });
    expect(await shown("de", rows)).toBe("Zeilen 7, 1200 und 3.400 weitere");
    expect(await shown("zh", rows)).toBe("第 7，1200 行，以及另外 3,400 行");
  });

  test("take the plural form of their count", async () => {
    const unread = (count: number) => words("warning.pages_unread", { count, cause: noText });
    expect(await shown("de", unread(1))).toBe("1 Seite wurde nicht gelesen. Die Datei enthält keinen Text.");
    expect(await shown("pt", unread(1200))).toMatch(/^1\.200 páginas não foram lidas\. /);
    expect(await shown("zh", unread(1))).toMatch(/^有 1 页未读取。/);
  });

  test.each(["noun.document", "{{cause}} $& $t(common.save)", "<b>a.pdf</b>: b\nc"])(
    "leave the name %j as it is",
    async (name) => {
      expect(await shown("de", words("warning.attachment_unread", { name, cause: noText }))).toBe(
        `Der Anhang „${name}“ wurde nicht gelesen. Die Datei enthält keinen Text.`,
      );
    },
  );

  test("keep a sentence that was stored in English, and a cause that the system wrote", async () => {
    const plain = (text: string) => words("general.plain", { text });
    expect(await shown("de", plain("The file holds no text."))).toBe("The file holds no text.");
    expect(await shown("de", words("general.read", { cause: plain("Bad address") }))).toBe(
      "Die Datei konnte nicht gelesen werden: Bad address",
    );
  });

  test("show a key that is not known with its parameters", async () => {
    expect(await shown("de", words("warning.later", { name: "a.pdf", page: 3 }))).toBe(
      "warning.later; name: a.pdf; page: 3",
    );
  });

  test("of a failure come from its key, whatever its message says", async () => {
    await setLanguage("de");
    const error = {
      code: "not_found",
      message: "Gone.",
      ...words("general.not_found", { what: words("noun.folder") }),
    };
    expect(Failure.from(error)).toMatchObject({ code: "not_found", message: "Nicht gefunden: Ordner." });
  });
});
