// Makes words from the key and parameters of an error or a warning.

import i18next from "i18next";
import type { Parameter, Words } from "../api/generated";
import { formatNumber } from "../kit/format";
import { t } from "./index";

const PLACEHOLDER = /\{\{(\w+)(, number)?\}\}/g;

function show(value: Parameter | undefined, isAmount: boolean): string {
  if (Array.isArray(value)) return value.map((item) => show(item, isAmount)).join(t("language.separator"));
  if (typeof value === "object") return inWords(value);
  return typeof value === "number" && isAmount ? formatNumber(value) : String(value ?? "…");
}

/** Plain text, in the language in use. */
export function inWords({ key, parameters }: Words): string {
  const count = typeof parameters.count === "number" ? parameters.count : undefined;
  // i18next fills placeholders one by one, and would take a placeholder in a file's name for the next of its own.
  const text: string = i18next.t(`errors.${key}`, { count, defaultValue: "", skipInterpolation: true });
  if (text) return text.replace(PLACEHOLDER, (_, name: string, format?: string) => show(parameters[name], !!format));
  // Another version stored it.
  return [key, ...Object.entries(parameters).map(([name, value]) => `${name}: ${show(value, false)}`)].join("; ");
}

/** Why a file was not added or attached. */
export const whyNot = ({ message_words: words }: { message_words: Words | null }) => (words ? inWords(words) : "");
