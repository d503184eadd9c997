// The choice of the window's language.

import { useEffect, useRef } from "react";
import type { Language } from "../../api/generated";
import { Select } from "../../kit/fields";
import { createStore } from "../../kit/store";
import { t } from "../../locales";
import { LANGUAGES, languageStore, systemLanguage } from "../../locales/language";
import { Setting } from "./Setting";

/** A new language replaces the whole view, and the new list takes the focus that the old one had. */
const choosing = createStore(false);

interface Props {
  /** `null` for the system's. */
  language: Language | null;
  onChange: (language: Language | null) => void;
}

export function LanguageSetting({ language, onChange }: Props) {
  const list = useRef<HTMLSelectElement>(null);
  useEffect(() => {
    if (!choosing.get()) return;
    choosing.set(false);
    list.current?.focus();
  }, []);

  return (
    <Setting title={t("language.title")} text={t("language.text")}>
      <Select
        ref={list}
        unlabelled
        label={t("language.title")}
        value={language ?? ""}
        onChange={(e) => {
          const chosen = (e.target.value || null) as Language | null;
          choosing.set((chosen ?? systemLanguage()) !== languageStore.get().language);
          onChange(chosen);
        }}
      >
        <option value="">{t("language.system")}</option>
        {Object.entries(LANGUAGES).map(([code, { name, locale }]) => (
          <option key={code} value={code} lang={locale}>
            {name}
          </option>
        ))}
      </Select>
    </Setting>
  );
}
