// The summary that stands for a conversation's older turns in its prompts.

import { Eraser, ScrollText } from "lucide-react";
import type { ConversationId, Summary } from "../../api/generated";
import { useRead } from "../../api/session";
import { Dialog } from "../../kit/Dialog";
import { formatMinute } from "../../kit/format";
import { Empty, Loaded, Notice } from "../../kit/states";
import { t } from "../../locales";
import { hasText } from "../chat/conversation";
import { Withheld } from "../chat/Withheld";
import { Markdown } from "../markdown/Markdown";

export function SummaryDialog({ conversation, onClose }: { conversation: ConversationId; onClose: () => void }) {
  const read = useRead("read_summary", { conversation });
  return (
    <Dialog wide title={t("context.summary.title")} onClose={onClose}>
      <Loaded read={read}>
        {(summary) =>
          summary ? <Shown summary={summary} /> : <Empty icon={ScrollText} title={t("context.summary.none")} />
        }
      </Loaded>
    </Dialog>
  );
}

function Shown({ summary }: { summary: Summary }) {
  const { text, turns, created_at, outdated, documents } = summary;
  return (
    <>
      <p className="hint">{t("context.summary.covers", { count: turns, time: formatMinute(created_at) })}</p>
      {hasText(summary) ? (
        <Markdown text={text} />
      ) : summary.standing === "withheld" ? (
        <Withheld what={t("context.summary.withheld")} />
      ) : (
        <Notice icon={Eraser}>{t("context.summary.erased")}</Notice>
      )}
      {outdated && <Notice>{t("context.summary.outdated")}</Notice>}
      {documents.length > 0 && <p className="hint">{t("context.summary.documents", { documents })}</p>}
    </>
  );
}
