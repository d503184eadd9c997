// Holds each translation against English, and tries a change of language.

import { afterEach, describe, expect, test, vi } from "vitest";
import { formatBytes, formatDate, formatDuration, formatPlace } from "../kit/format";
import { t } from "./index";
import { LANGUAGES, locale, setLanguage, systemLanguage } from "./language";

/** New English may ship before its translations, which fall back to it, but only this share of it. */
const MOST_MISSING = 0.05;

const files = import.meta.glob<object>("./*/*.json", { eager: true, import: "default" });

function flatten(words: object, prefix: string): [string, string][] {
  return Object.entries(words).flatMap(([key, value]): [string, string][] =>
    typeof value === "string" ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
}

function wordsOf(language: string): Map<string, string> {
  const own = Object.entries(files).filter(([path]) => path.startsWith(`./${language}/`));
  return new Map(own.flatMap(([path, words]) => flatten(words, path.replace(/^.*\/|json$/g, ""))));
}

/** The placeholders and tags of a text. A plural form may spell its count out. */
function marks(key: string, text = ""): string[] {
  const found = [...text.matchAll(/\{\{(\w+)(?:, \w+)?\}\}|<\/?\w+>|\{\{|\}\}/g)].map(([all, name]) => name ?? all);
  return [...new Set(found)].filter((name) => name !== "count" || !/_(zero|one)$/.test(key)).sort();
}

const english = wordsOf("en");

describe.each(Object.keys(LANGUAGES).filter((language) => language !== "en"))("%s", (language) => {
  const words = wordsOf(language);
  const forms: string[] = new Intl.PluralRules(language).resolvedOptions().pluralCategories;
  const wanted = [...english.keys()].filter((key) => forms.includes("one") || !key.endsWith("_one"));

  test("has English's keys, and no others", async ({ annotate }) => {
    expect([...words.keys()].filter((key) => !wanted.includes(key))).toEqual([]);
    const missing = wanted.filter((key) => !words.has(key));
    if (missing.length > 0) await annotate(`Not translated: ${missing.join(", ")}`);
    expect(missing.length / wanted.length, missing.join("\n")).toBeLessThan(MOST_MISSING);
  });

  test("has English's placeholders and tags", () => {
    for (const [key, text] of words) expect(marks(key, text), key).toEqual(marks(key, english.get(key)));
  });

  test("has each of its own plural forms", async () => {
    await setLanguage(language as keyof typeof LANGUAGES);
    const stems = [...words.keys()]
      .filter((key) => /_(one|other)$/.test(key))
      .map((key) => key.replace(/_[a-z]+$/, ""));
    expect(stems.length).toBeGreaterThan(0);
    for (const stem of stems) {
      for (const count of [0, 1, 2, 1_000_000]) {
        const { usedLng } = t(stem as "common.more", { count, returnDetails: true });
        expect(usedLng, `${stem} with ${count}`).toBe(language);
      }
    }
  });
});

test("English has a client's words, and not those of the code", () => {
  const jargon = /\b(passage|revis(ion|ed)|embed|grant|index|rerank|chunk|vector|provenance)/i;
  const speaksJargon = (text: string) => jargon.test(text.replace(/\{\{.*?\}\}/g, ""));
  expect(["The best passages", "Version {{revision}}"].map(speaksJargon)).toEqual([true, false]);
  expect([...english].filter(([, text]) => speaksJargon(text))).toEqual([]);
});

afterEach(async () => {
  vi.restoreAllMocks();
  await setLanguage("en");
});

const systemSpeaks = (...tags: string[]) => vi.spyOn(navigator, "languages", "get").mockReturnValue(tags);

test("words, numbers, dates and places follow the language", async () => {
  await setLanguage("de");
  expect(document.documentElement.lang).toBe("de");
  expect(t("documents.pages", { count: 1200 })).toBe("1.200 Seiten");
  expect(formatDate("2025-03-04T12:00:00")).toBe("04.03.2025");
  expect(formatBytes(1_500_000)).toMatch(/^1,5\sMB$/);
  expect(formatDuration(120)).toBe("2 Minuten");
  expect(formatPlace("Orders, rows 2–5")).toBe("Orders, Zeilen 2–5");
  expect(formatPlace("The front row 7")).toBe("The front row 7");

  await setLanguage("zh");
  expect(formatDate("2025-03-04T12:00:00")).toBe("2025年3月4日");
  expect(t("documents.pages", { count: 1 })).toBe("1 页");

  await setLanguage("pt");
  expect([0, 1, 2].map((count) => t("documents.pages", { count }))).toEqual(["0 páginas", "1 página", "2 páginas"]);
});

test("the system gives the language, and the region of that language", async () => {
  systemSpeaks("fr-FR", "de-CH", "en-GB");
  expect(systemLanguage()).toBe("de");
  await setLanguage("en");
  expect(locale()).toBe("en-GB");
  await setLanguage("pt");
  expect(locale()).toBe("pt-BR");
  systemSpeaks("C");
  expect(systemLanguage()).toBe("en");
});
