// One of the member's questions, which they can edit and send again.

import { BookOpenText, Brain, Pencil } from "lucide-react";
import { useState } from "react";
import { Failure } from "../../api/failure";
import type { Attachment, DocumentId, Message } from "../../api/generated";
import { Button, IconButton } from "../../kit/Button";
import { CopyButton } from "../../kit/CopyButton";
import { GrowingText } from "../../kit/fields";
import { Notice } from "../../kit/states";
import { t } from "../../locales";
import { focusComposer } from "../composer/focus";
import { useDocumentName } from "../context/sources";
import { useAnswers } from "./answers";
import { Branches } from "./Branches";
import { useChat } from "./conversation";
import { useDrafts } from "./drafts";
import { MessageTime } from "./MessageTime";

export function Question({ message, attachments }: { message: Message; attachments: Attachment[] }) {
  const { temporary, busy, task, setTask } = useChat();
  const { id, text, read_all } = message;
  if (task?.kind === "edit" && task.message === id) return <Editor message={message} text={task.text} />;
  return (
    <>
      {read_all && <ReadWhole document={read_all} attachments={attachments} />}
      <article className="question" aria-label={t("chat.question")} dir="auto">
        {text}
      </article>
      <div className="message-actions of-question">
        {!temporary && (
          <IconButton
            small
            icon={Brain}
            label={t("memory.saveAs")}
            onClick={() => setTask({ kind: "remember", message: id })}
          />
        )}
        <CopyButton compact text={text} label={t("chat.copyQuestion")} />
        <IconButton
          small
          icon={Pencil}
          label={t("chat.edit.action")}
          disabled={busy}
          onClick={() => setTask({ kind: "edit", message: id, text })}
        />
        <Branches message={message} />
        <MessageTime message={message} />
      </div>
    </>
  );
}

function ReadWhole({ document, attachments }: { document: DocumentId; attachments: Attachment[] }) {
  const name = useDocumentName(document, attachments);
  return (
    <p className="remark of-question">
      <BookOpenText />
      {name ? t("context.readAll.named", { name }) : t("context.readAll.unnamed")}
    </p>
  );
}

function Editor({ message: { id, read_all }, text }: { message: Message; text: string }) {
  const answers = useAnswers();
  const drafts = useDrafts();
  const { id: conversation, temporary, busy, setTask } = useChat();
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState<Failure | null>(null);
  const ready = text.trim() !== "" && !sending && !busy;

  function close() {
    setTask(null);
    focusComposer();
  }

  // The editor stays until the question is stored, so a refusal loses nothing.
  async function send() {
    if (!ready) return;
    setSending(true);
    setFailure(null);
    try {
      await answers.ask({ question: text, conversation, replaces: id, read_all });
      // Asking removes the kept draft, which was not what was sent.
      drafts.write(conversation, drafts.text(conversation), !temporary);
      close();
    } catch (error) {
      setFailure(Failure.from(error));
      setSending(false);
    }
  }

  return (
    <div className="stack">
      <div className="composer">
        <GrowingText
          autoFocus
          aria-label={t("chat.edit.label")}
          value={text}
          onChange={(event) => setTask({ kind: "edit", message: id, text: event.target.value })}
          onKeyDown={({ key }) => key === "Escape" && close()}
          onEnter={send}
        />
        <div className="row editor-bar">
          <span className="hint grow">{t("chat.edit.hint")}</span>
          <Button small onClick={close}>
            {t("common.cancel")}
          </Button>
          <Button small look="primary" disabled={!ready} onClick={send}>
            {t("chat.edit.send")}
          </Button>
        </div>
      </div>
      {failure && <Notice tone="danger">{failure.message}</Notice>}
    </div>
  );
}
