// Numbers and times in the user's own locale.

export function formatBytes(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ["gigabyte", 1e9] : bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  const value = bytes / size;
  const maximumFractionDigits = value < 10 ? 1 : 0;
  return new Intl.NumberFormat(undefined, { style: "unit", unit, maximumFractionDigits }).format(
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
  return new Intl.NumberFormat(undefined, { style: "unit", unit, unitDisplay: "long" }).format(value);
}

/** Ascending numbers with their runs joined, as in "2–5, 9". */
export function formatRanges(numbers: number[]): string {
  const firsts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const lasts = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return firsts.map((first, index) => (first === lasts[index] ? first : `${first}–${lasts[index]}`)).join(", ");
}

const date = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const minute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const second = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const formatDate = (time: string) => date.format(new Date(time));
export const formatMinute = (time: string) => minute.format(new Date(time));
export const formatSecond = (time: string) => second.format(new Date(time));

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
