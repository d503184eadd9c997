// The words for a tool call. Its arguments are a model's text, of any shape, and are only ever quoted.

import type { ToolUse } from "../../api/generated";
import { formatList } from "../../kit/format";
import { t } from "../../locales";
import { COMPARISONS } from "../records/QueryForm";

const LONGEST = 120;

const fields = (value: unknown) => (typeof value === "object" && value ? value : {}) as Record<string, unknown>;

function parsed(json: string) {
  try {
    return fields(JSON.parse(json));
  } catch {
    return {};
  }
}

/** It is empty for what is neither text nor a number. */
function quoted(value: unknown): string {
  const letters = typeof value === "string" || typeof value === "number" ? [...String(value).trim()] : [];
  if (letters.length === 0) return "";
  const text = letters.slice(0, LONGEST).join("") + (letters.length > LONGEST ? "…" : "");
  return t("tools.quoted", { text });
}

function condition(filter: unknown): string {
  const { column, comparison, value } = fields(filter);
  const known = COMPARISONS.find((each) => each === comparison) ?? "equals";
  const [left, right] = [quoted(column), quoted(value) || t("tools.blank")];
  return left && t("tools.records.where", { left, comparison: t(`records.comparisons.${known}`), right });
}

function recordQuery({ table, key, filters, sum }: Record<string, unknown>): string {
  const where = quoted(table) || t("tools.records.all");
  return formatList([
    quoted(key) ? t("tools.records.key", { key: quoted(key), where }) : t("tools.records.read", { where }),
    ...(Array.isArray(filters) ? filters.map(condition) : []),
    quoted(sum) && t("tools.records.sum", { column: quoted(sum) }),
  ]);
}

/** What was looked for, and how much was found. */
export function describeUse({ tool, arguments: json, found }: ToolUse): { what: string; outcome: string } {
  if (tool === null) return { what: t("tools.unknown"), outcome: t("tools.nothing") };
  const given = parsed(json);
  const outcome = found === 0 ? t("tools.nothing") : t(`tools.found.${tool}`, { count: found });
  if (tool === "query_records") return { what: recordQuery(given), outcome };
  const query = quoted(given.query);
  const searched = query && (tool === "search_documents" || tool === "search_history");
  return { what: searched ? t(`tools.searched.${tool}`, { query }) : t(`tools.plain.${tool}`), outcome };
}
