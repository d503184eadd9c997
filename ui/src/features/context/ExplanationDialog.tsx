// "What the model saw": the pieces of an answer's prompt and what was left out, as the member may see them today.

import { ChevronRight, EyeOff } from "lucide-react";
import type { ConversationId, Explanation, MessageId, PromptItem, PromptItemKind } from "../../api/generated";
import { useRead } from "../../api/session";
import { Dialog } from "../../kit/Dialog";
import { formatNumber } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Badge, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { hasText } from "../chat/conversation";
import { sourceName } from "../source/source";

const SHARES = ["instructions", "memories", "history", "documents", "question"] as const;

const SHARE_OF: Record<PromptItemKind, (typeof SHARES)[number]> = {
  instructions: "instructions",
  memory: "memories",
  summary: "history",
  earlier_question: "history",
  earlier_answer: "history",
  passage: "documents",
  whole_document: "documents",
  question: "question",
  tools: "instructions",
};

interface Props {
  conversation: ConversationId;
  message: MessageId;
  onClose: () => void;
}

export function ExplanationDialog({ conversation, message, onClose }: Props) {
  const read = useRead("explain_answer", { conversation, message });
  return (
    <Dialog wide title={t("context.saw.title")} onClose={onClose}>
      <Loaded read={read}>
        {(explanation) => (
          <>
            <Room explanation={explanation} />
            <Items title={t("context.saw.included")} items={explanation.items.filter(({ omitted }) => !omitted)} />
            <Items title={t("context.saw.leftOut")} items={explanation.items.filter(({ omitted }) => omitted)} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

/** How much of the model's room the prompt took, and what for. */
function Room({ explanation: { model, context_tokens, prompt_tokens, items } }: { explanation: Explanation }) {
  if (model === null) return <p className="hint">{t("context.saw.noModel")}</p>;
  const pieces = SHARES.map((share) => {
    const own = items.filter(({ kind, omitted }) => !omitted && SHARE_OF[kind] === share);
    return { share, count: own.reduce((sum, { tokens }) => sum + tokens, 0) };
  });
  const wording = prompt_tokens - pieces.reduce((sum, { count }) => sum + count, 0);
  const shares = [{ share: "wording", count: wording } as const, ...pieces].filter(({ count }) => count > 0);
  return (
    <div className="room">
      <p>{t("context.saw.size", { model, used: prompt_tokens, room: context_tokens })}</p>
      <div className="room-bar" aria-hidden>
        {shares.map(({ share, count }) => (
          <span key={share} data-share={share} style={{ width: `${(100 * count) / context_tokens}%` }} />
        ))}
      </div>
      <ul className="row wrap hint">
        {shares.map(({ share, count }) => (
          <li key={share} data-share={share}>
            {t(`context.saw.shares.${share}`)} {formatNumber(count)}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Items({ title, items }: { title: string; items: PromptItem[] }) {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="card prompt-items">
        {items.map((item, index) => (
          <li key={index}>
            <Piece item={item} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Piece({ item }: { item: PromptItem }) {
  const { kind, tokens, omitted, standing, text, name, page } = item;
  const line = (
    <>
      <strong>{t(`context.saw.kinds.${kind}`)}</strong>
      <span className="grow clip hint" dir="auto">
        {!hasText(item) ? t("context.saw.unavailable") : name ? sourceName({ name, page }) : text.slice(0, 200)}
      </span>
      {(standing === "changed" || standing === "removed") && (
        <Badge tone="warning">{t(`context.saw.${standing}`)}</Badge>
      )}
      {omitted && <Badge>{t(`context.saw.omitted.${omitted}`)}</Badge>}
      {tokens > 0 && <span className="hint tokens">{t("context.saw.tokens", { count: tokens })}</span>}
    </>
  );
  if (!text) {
    return (
      <div className="row">
        {hasText(item) ? <span className="no-sign" /> : <EyeOff />}
        {line}
      </div>
    );
  }
  return (
    <details className="fold">
      <summary>
        <ChevronRight className="fold-sign" />
        {line}
      </summary>
      <p dir="auto">{text}</p>
    </details>
  );
}
