// Numbers and times in the language in use.

import { t } from "../locales";
import { locale } from "../locales/language";

export const formatNumber = (value: number, options?: Intl.NumberFormatOptions) =>
  value.toLocaleString(locale(), options);

/** Items with the language's own comma between them. */
export const formatList = (items: unknown[]) => items.filter(Boolean).join(t("language.separator"));

/** Short facts on one line, without those that are missing. */
export const formatFacts = (facts: unknown[]) => facts.filter(Boolean).join(" · ");

/** The order of names in the language in use, with "Case 2" before "Case 10". */
export const nameOrder = () => new Intl.Collator(locale(), { numeric: true }).compare;

export function formatBytes(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["gigabyte", 1e9] : bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  const value = bytes / size;
  const maximumFractionDigits = value < 10 ? 1 : 0;
  return new Intl.NumberFormat(locale(), { style: "unit", unit, maximumFractionDigits }).format(
    bytes > 0 ? Math.max(value, 0.1) : 0,
  );
}

/** Memory is sold in powers of two, and called gigabytes all the same. */
export const formatMemory = (bytes: number) => formatBytes(Math.max(1, Math.round(bytes / 2 ** 30)) * 1e9);

/** An estimate, so it keeps to one unit and to round numbers. */
export function formatDuration(seconds: number): string {
  const [unit, value] =
    seconds > 5400
      ? ["hour", Math.round(seconds / 1800) / 2]
      : seconds > 55
        ? ["minute", Math.round(seconds / 60)]
        : ["second", Math.max(5, Math.ceil(seconds / 5) * 5)];
  return new Intl.NumberFormat(locale(), { style: "unit", unit, unitDisplay: "long" }).format(value);
}

/** Ascending numbers with their runs joined, as in "2–5, 9". */
export function formatRanges(numbers: number[]): string {
  const firsts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const lasts = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return formatList(firsts.map((first, index) => (first === lasts[index] ? `${first}` : `${first}–${lasts[index]}`)));
}

/** Making a formatter is slow beside using it, and a list has many dates. */
function dateFormat(options: Intl.DateTimeFormatOptions) {
  const made: Record<string, Intl.DateTimeFormat> = {};
  return (time: string) => (made[locale()] ??= new Intl.DateTimeFormat(locale(), options)).format(new Date(time));
}

export const formatMonth = dateFormat({ month: "long", year: "numeric" });
export const formatDate = dateFormat({ dateStyle: "medium" });
export const formatMinute = dateFormat({ dateStyle: "medium", timeStyle: "short" });
export const formatSecond = dateFormat({ dateStyle: "medium", timeStyle: "medium" });
/** With the time zone, for someone who reads it elsewhere. */
export const formatMoment = dateFormat({ dateStyle: "long", timeStyle: "long" });

/** What is typed, as core takes it: a number in the language's own form becomes one such as 1234.5. */
export function plainNumber(typed: string, language = locale()): string {
  const parts = new Intl.NumberFormat(language).formatToParts(11111.1);
  const [group, decimal] = ["group", "decimal"].map((type) => parts.find((part) => part.type === type)?.value);
  const number = new RegExp(`^(-?(?:\\d+|[1-9]\\d{0,2}(?:[${group}\\s]\\d{3})+))(?:[${decimal}](\\d+))?$`);
  const [, whole, fraction] = number.exec(typed.trim()) ?? [];
  return whole === undefined ? typed : whole.replace(/[^\d-]/g, "") + (fraction ? `.${fraction}` : "");
}

/** A passage's place as core gives it: the document's own names and headings, with a few words in English. */
export const formatPlace = (place: string | null) =>
  place
    ?.replace(/(?<=^|, )rows? (\d+)(?:–(\d+))?$/, (_, first: string, last?: string) =>
      last ? t("language.rows", { first, last }) : t("language.row", { first }),
    )
    .replace(/(?<=, )page (\d+)(?=$|, )/, (_, page: string) => t("language.page", { page }))
    .replace(/(?<=^|, )cl\. (\S+)/, (_, number: string) => t("language.clause", { number })) ?? null;

/** Today as a file's name gives it, so that names sort by date. */
export function dateStamp(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

const fold = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** Whether a name holds what was typed into a filter, whatever its case and accents. */
export const matches = (name: string, filter: string) => fold(name).includes(fold(filter.trim()));
