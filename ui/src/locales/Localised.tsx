// Puts the language of the preferences in use for all that is inside.

import { useEffect, type ReactNode } from "react";
import { I18nProvider } from "react-aria-components";
import { useAppRead } from "../api/client";
import { useStore } from "../kit/store";
import { languageStore, setLanguage, systemLanguage } from "./language";

export function Localised({ children }: { children: ReactNode }) {
  const preferences = useAppRead("get_preferences");
  const { language, locale } = useStore(languageStore);
  const wanted = preferences.isFetched ? (preferences.data?.language ?? systemLanguage()) : language;
  useEffect(() => void setLanguage(wanted), [wanted]);
  // Nothing shows while a language loads, so no word of the last one outlives it in a component's state.
  return wanted === language && <I18nProvider locale={locale}>{children}</I18nProvider>;
}
