// A finished answer: its text, its sources, and what has become of them.

import { Brain, Eraser, GitCompareArrows, Info, Pin, RotateCcw, ScanEye, TriangleAlert } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Message } from "../../api/generated";
import { Button, IconButton } from "../../kit/Button";
import { CopyButton } from "../../kit/CopyButton";
import { Notice } from "../../kit/states";
import { t } from "../../locales";
import { compare } from "../compare/versions";
import { focusComposer } from "../composer/focus";
import { useVisit } from "../guest/visit";
import { Markdown } from "../markdown/Markdown";
import { PinDialog } from "../notes/PinDialog";
import { useSource } from "../source/source";
import { ToolCalls } from "../tools/ToolCalls";
import { useAnswers } from "./answers";
import { Branches } from "./Branches";
import { copied, corrected, markOf } from "./checked";
import { hasText, useChat } from "./conversation";
import { MessageTime } from "./MessageTime";
import { Reasoning } from "./Reasoning";
import { Sources } from "./Sources";
import { Withheld } from "./Withheld";

export function StoredAnswer({ message }: { message: Message }) {
  const answers = useAnswers();
  const { id: conversation, busy, setTask } = useChat();
  const { source, show } = useSource();
  const open = source && "message" in source && source.message === message.id ? source.number : null;

  function onOpen(number: number) {
    const imported = message.citations.some((citation) => citation.number === number && citation.imported);
    show({ kind: imported ? "quote" : "citation", conversation, message: message.id, number });
  }

  function again() {
    answers.retry(conversation, message.id);
    focusComposer();
  }

  const anew = (
    <Button small icon={RotateCcw} disabled={busy} onClick={again}>
      {t("chat.withheld.again")}
    </Button>
  );

  return (
    <>
      <AnswerBody
        {...{ message, open, onOpen, anew }}
        onExplain={() => setTask({ kind: "explain", message: message.id })}
      />
      <Actions message={message} onAgain={again} />
    </>
  );
}

function Actions({ message, onAgain }: { message: Message; onAgain: () => void }) {
  const { id: conversation, temporary, busy, setTask } = useChat();
  const { id, text } = message;
  const [pinning, setPinning] = useState(false);
  const [old, latest] = !useVisit() && message.is_comparison ? message.searched : [];

  return (
    <div className="message-actions">
      <MessageTime message={message} />
      <Branches message={message} />
      {text && <CopyButton compact text={copied(message)} label={t("chat.copy")} />}
      <IconButton small icon={RotateCcw} label={t("chat.again")} disabled={busy} onClick={onAgain} />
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
      {hasText(message) && !temporary && (
        <IconButton small icon={Pin} label={t("desk.note.pin")} onClick={() => setPinning(true)} />
      )}
      {old && latest && (
        <Button
          small
          icon={GitCompareArrows}
          onClick={() => compare({ document: old.document_id }, { document: latest.document_id })}
        >
          {t("reader.compare.open")}
        </Button>
      )}
      {pinning && <PinDialog what={{ kind: "answer", conversation, message: id }} onClose={() => setPinning(false)} />}
    </div>
  );
}

interface BodyProps {
  message: Message;
  /** The number of the citation that the panel shows. */
  open: number | null;
  onOpen: (number: number) => void;
  onExplain?: () => void;
  /** The way to another answer, in place of one that cannot be shown. */
  anew?: ReactNode;
}

/** In a conversation, or pinned to a note. */
export function AnswerBody({ message, open, onOpen, onExplain, anew }: BodyProps) {
  const { standing, grounding, ending, citations, reasoning, left_out } = message;
  if (standing === "withheld" || standing === "erased") {
    return (
      <article className="answer" aria-label={t("chat.answer")}>
        {standing === "withheld" ? (
          <Withheld what={t("chat.standing.withheld")} action={anew} />
        ) : (
          <Notice icon={Eraser} action={anew}>
            {t("chat.standing.erased")}
          </Notice>
        )}
      </article>
    );
  }

  const listing = ending === "passages";
  const mark = markOf(message);
  const { folded, ...shown } = corrected(message);
  const remarks = [
    listing && grounding === "grounded" && t("chat.passagesOnly"),
    listing && grounding === "not_found" && citations.length > 0 && t("chat.mark.closest"),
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
      {mark && (
        <div className={mark.warns ? "answer-mark warns" : "answer-mark"} role="note">
          {mark.warns ? <TriangleAlert /> : <Info />}
          <p>
            <strong>{mark.title}</strong> {mark.details.join(" ")}
          </p>
        </div>
      )}
      {!listing && <Markdown {...shown} citing={{ citations, open, onOpen }} />}
      {folded.length > 0 && (
        <details className="folded">
          <summary>{t("chat.mark.folded")}</summary>
          {folded.map((sentence, index) => (
            <p key={index} dir="auto">
              {sentence}
            </p>
          ))}
        </details>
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
            {onExplain && (
              <button className="link" onClick={onExplain}>
                {t("chat.leftOutMore")}
              </button>
            )}
          </span>
        </p>
      )}
      <Sources
        citations={citations}
        whole={listing || grounding === "unsure" || (message.markers.length === 0 && grounding !== "unbacked")}
        open={open}
        onOpen={onOpen}
      />
    </article>
  );
}
