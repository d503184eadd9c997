// What the model looked up on the way to an answer.

import { BookOpenText, CircleSlash, Files, History, Search, Table2 } from "lucide-react";
import type { ToolUse } from "../../api/generated";
import { t } from "../../locales";
import { describeUse } from "./describe";

const ICONS = {
  list_documents: Files,
  search_documents: Search,
  read_passage: BookOpenText,
  query_records: Table2,
  search_history: History,
  get_original: Files,
};

export function ToolCalls({ tools }: { tools: ToolUse[] }) {
  if (tools.length === 0) return null;
  return (
    <ol className="tool-calls" aria-label={t("tools.label")}>
      {tools.map((used, index) => {
        const Icon = used.tool ? ICONS[used.tool] : CircleSlash;
        const { what, outcome } = describeUse(used);
        return (
          <li key={index} className="remark">
            <Icon />
            <span className="grow">
              <bdi>{what}</bdi> · {outcome}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
