// A tool call is put in plain words, whatever the model wrote as its arguments.

import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Tool } from "../../api/generated";
import { ToolCalls } from "./ToolCalls";

test.each<[Tool | null, string, number, string]>([
  ["search_documents", '{"query":"rent"}', 3, "Searched the documents for “rent” · 3 excerpts"],
  ["search_history", '{"query":"rent"}', 1, "Searched your conversations for “rent” · 1 message"],
  ["query_records", '{"key":1042,"table":""}', 0, "Looked up “1042” in the records · nothing found"],
  [
    "query_records",
    '{"table":"orders","filters":[{"column":"total","comparison":"greater","value":5},7],"sum":"total"}',
    2,
    "Looked through “orders”, where “total” is more than “5”, adding up “total” · 2 rows",
  ],
  ["search_documents", '{"query":{"deep":1}}', 0, "Searched the documents · nothing found"],
  ["search_documents", "null", 0, "Searched the documents · nothing found"],
  ["query_records", "{not JSON", 0, "Looked through the records · nothing found"],
  [null, "{}", 0, "Asked for a tool that does not exist · nothing found"],
  ["search_documents", '{"query":"<img src=x>"}', 1, "Searched the documents for “<img src=x>” · 1 excerpt"],
  [
    "search_documents",
    '{"query":"$t(common.close) {{query}}"}',
    1,
    "Searched the documents for “$t(common.close) {{query}}” · 1 excerpt",
  ],
  ["query_records", '{"key":"{{where}}","table":"{{key}}"}', 1, "Looked up “{{where}}” in “{{key}}” · 1 row"],
  [
    "search_documents",
    JSON.stringify({ query: "😀".repeat(500) }),
    1,
    `Searched the documents for “${"😀".repeat(120)}…” · 1 excerpt`,
  ],
])("%s with %s", (tool, json, found, words) => {
  render(<ToolCalls tools={[{ tool, arguments: json, found }]} />);
  expect(screen.getByRole("listitem").textContent).toBe(words);
});
