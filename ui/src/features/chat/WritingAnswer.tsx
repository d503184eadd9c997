// The answer that is being written, or the work that comes before its first word.

import type { ToolUse } from "../../api/generated";
import { Spinner } from "../../kit/states";
import { t } from "../../locales";
import { Markdown } from "../markdown/Markdown";
import { ToolCalls } from "../tools/ToolCalls";
import type { Evidence, News } from "./answers";
import { Reasoning } from "./Reasoning";
import { Sources } from "./Sources";

export function WritingAnswer({ news, tools, evidence }: { news: News; tools: ToolUse[]; evidence?: Evidence }) {
  const { text = "", reasoning = "" } = news?.kind === "answer" ? news : {};
  return (
    <article className="message answer" aria-label={t("chat.writing")}>
      <ToolCalls tools={tools} />
      {reasoning && <Reasoning text={reasoning} thinking={!text} />}
      {text && <Markdown writing text={text} />}
      {!text && !reasoning && <Waiting work={news?.kind === "answer" ? null : news} />}
      {evidence && !evidence.found && <p className="remark">{t("chat.mark.closest")}</p>}
      {evidence && <Sources whole citations={evidence.citations} />}
    </article>
  );
}

function Waiting({ work }: { work: Exclude<News, { kind: "answer" }> }) {
  const counted = work && work.total > 1 ? { part: Math.min(work.done + 1, work.total), total: work.total } : null;
  const label = t(work ? `chat.${work.kind}` : "chat.thinking");
  return (
    <div className="waiting">
      <p className="row">
        <Spinner />
        {label}
        {counted && <span className="hint">{t("chat.part", counted)}</span>}
      </p>
      {work && counted && <progress aria-label={label} value={work.done} max={work.total} />}
    </div>
  );
}
