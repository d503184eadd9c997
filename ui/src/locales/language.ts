// Which language is in use, and how it is loaded.

import i18next from "i18next";
import type { Language } from "../api/generated";
import { createStore } from "../kit/store";
import "./index";

/** Each language by its own name, with the locale that it has unless the system names another region. */
export const LANGUAGES: Record<Language, { name: string; locale: string }> = {
  en: { name: "English", locale: "en" },
  de: { name: "Deutsch", locale: "de" },
  pt: { name: "Português (Brasil)", locale: "pt-BR" },
  zh: { name: "简体中文", locale: "zh-CN" },
};

const chunks = import.meta.glob<Record<string, object>>("./*/index.ts", { import: "default" });

const isLanguage = (code: string | undefined): code is Language => code !== undefined && Object.hasOwn(LANGUAGES, code);

/** The first of the system's languages that Carrel has. */
export function systemLanguage(): Language {
  return navigator.languages.map((tag) => tag.split(/[-_]/)[0]).find(isLanguage) ?? "en";
}

/** British English keeps its dates, and Swiss German its numbers. Other regions of Chinese have another script. */
function localeOf(language: Language): string {
  const regional = new RegExp(`^${language}-[a-z]{2}$`, "i");
  const system = language === "zh" ? undefined : navigator.languages.find((tag) => regional.test(tag));
  return system ?? LANGUAGES[language].locale;
}

export const languageStore = createStore<{ language: Language; locale: string }>({
  language: "en",
  locale: localeOf("en"),
});
void i18next.changeLanguage(languageStore.get().locale);

/** The locale for `Intl`. It changes while the page lives, so a formatter must not outlast a render. */
export const locale = (): string => languageStore.get().locale;

/** Portuguese counts 0 with 1 and has a form for millions. In writing, both take the ordinary plural. */
function withPlurals(words: object): object {
  const entries = Object.entries(words).map(([key, value]: [string, string | object]) => {
    return [key, typeof value === "string" ? value : withPlurals(value)] as const;
  });
  const plurals = entries.filter(([key]) => key.endsWith("_other"));
  const derived = ["zero", "many"].flatMap((form) => plurals.map(([key, text]) => [key.replace(/other$/, form), text]));
  return Object.fromEntries([...derived, ...entries]);
}

let latest: Language = "en";

/** Loads a language, and puts it in use. Whatever it lacks stays English. */
export async function setLanguage(language: Language): Promise<void> {
  latest = language;
  const files = (await chunks[`./${language}/index.ts`]?.().catch(() => undefined)) ?? {};
  if (language !== latest) return;
  for (const [path, words] of Object.entries(files)) {
    const feature = path.slice("./".length, -".json".length);
    i18next.addResourceBundle(language, "translation", { [feature]: withPlurals(words) });
  }
  const locale = localeOf(language);
  void i18next.changeLanguage(locale);
  document.documentElement.lang = locale;
  languageStore.set({ language, locale });
}
