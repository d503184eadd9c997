// A finished answer: its text, its sources, and what has become of them.

import { Brain, Eraser, EyeOff, Info, RotateCcw, ScanEye, TriangleAlert } from "lucide-react";
import type { Citation, Message } from "../../api/generated";
import { IconButton } from "../../kit/Button";
import { CopyButton } from "../../kit/CopyButton";
import { Badge, Notice } from "../../kit/states";
import { t } from "../../locales";
import { focusComposer } from "../composer/focus";
import { Markdown } from "../markdown/Markdown";
import { sourceName, useSource } from "../source/source";
import { ToolCalls } from "../tools/ToolCalls";
import { useAnswers } from "./answers";
import { Branches } from "./Branches";
import { hasText, useChat } from "./conversation";
import { Reasoning } from "./Reasoning";

export function StoredAnswer({ message }: { message: Message }) {
  return (
    <>
      <Body message={message} />
      <Actions message={message} />
    </>
  );
}

function Actions({ message }: { message: Message }) {
  const answers = useAnswers();
  const { id: conversation, temporary, busy, setTask } = useChat();
  const { id, text } = message;

  function again() {
    answers.retry(conversation, id);
    focusComposer();
  }

  return (
    <div className="message-actions">
      <Branches message={message} />
      {text && <CopyButton compact text={text} label={t("chat.copy")} />}
      <IconButton small icon={RotateCcw} label={t("chat.again")} disabled={busy} onClick={again} />
      {hasText(message) && (
        <IconButton
          small
          icon={ScanEye}
          label={t("context.saw.title")}
          onClick={() => setTask({ kind: "explain", message: id })}
        />
      )}
      {text && !temporary && (
        <IconButton
          small
          icon={Brain}
          label={t("memory.saveAs")}
          onClick={() => setTask({ kind: "remember", message: id })}
        />
      )}
    </div>
  );
}

function Body({ message }: { message: Message }) {
  const { id: conversation, setTask } = useChat();
  const { source, show } = useSource();
  const { text, standing, grounding, ending, citations, markers, unverified, reasoning, left_out } = message;
  const open = source && source.kind !== "document" && source.message === message.id ? source.number : null;

  function onOpen(number: number) {
    const imported = citations.some((citation) => citation.number === number && citation.imported);
    show({ kind: imported ? "quote" : "citation", conversation, message: message.id, number });
  }

  if (standing === "withheld" || standing === "erased") {
    return (
      <article className="answer" aria-label={t("chat.answer")}>
        <Notice icon={standing === "withheld" ? EyeOff : Eraser}>{t(`chat.standing.${standing}`)}</Notice>
      </article>
    );
  }

  const listing = ending === "passages";
  const remarks = [
    listing && citations.length > 0 && t("chat.passagesOnly"),
    grounding === "unrelated" &&
      t(listing ? "chat.noPassages" : citations.length > 0 ? "chat.loose" : "chat.unrelated"),
    grounding === "unbacked" && unverified.length === 0 && !listing && t("chat.unbacked"),
    unverified.length > 0 && t("chat.unverified"),
    (ending === "stopped" || ending === "length") && t(`chat.ending.${ending}`),
  ].filter((remark) => remark !== false);

  return (
    <article className="answer" aria-label={t("chat.answer")}>
      {standing !== "current" && (
        <p className="remark outdated" role="note">
          <TriangleAlert />
          {t(`chat.standing.${standing}`)}
        </p>
      )}
      <ToolCalls tools={message.tools} />
      {reasoning && <Reasoning key={message.id} text={reasoning} />}
      {!listing && (
        <Markdown text={text} markers={markers} unverified={unverified} citing={{ citations, open, onOpen }} />
      )}
      {remarks.map((remark) => (
        <p key={remark} className="remark" role="note">
          <Info />
          {remark}
        </p>
      ))}
      {left_out && (
        <p className="remark" role="note">
          <Info />
          <span>
            {t("chat.leftOut")}{" "}
            <button className="link" onClick={() => setTask({ kind: "explain", message: message.id })}>
              {t("chat.leftOutMore")}
            </button>
          </span>
        </p>
      )}
      {citations.length > 0 && (
        <ol className={listing ? "sources whole" : "sources"} aria-label={t("chat.sources")}>
          {citations.map((citation) => (
            <li key={citation.number}>
              <SourceButton citation={citation} open={citation.number === open} onOpen={onOpen} />
            </li>
          ))}
        </ol>
      )}
    </article>
  );
}

function SourceButton({ citation, open, onOpen }: { citation: Citation; open: boolean; onOpen: (n: number) => void }) {
  return (
    <button className="source-card" aria-expanded={open} onClick={() => onOpen(citation.number)}>
      <span className="marker">{citation.number}</span>
      <span className="grow">
        <span className="row">
          <strong className="clip">{sourceName(citation)}</strong>
          <StandingBadge citation={citation} />
        </span>
        <span className="source-quote" dir="auto">
          {citation.quote}
        </span>
      </span>
    </button>
  );
}

function StandingBadge({ citation: { standing, imported } }: { citation: Citation }) {
  if (imported) return <Badge>{t("chat.badge.imported")}</Badge>;
  if (standing !== "changed" && standing !== "removed") return null;
  return <Badge tone="warning">{t(`chat.badge.${standing}`)}</Badge>;
}
