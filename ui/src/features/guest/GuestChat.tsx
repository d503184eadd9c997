// A guest's chat. Core keeps it temporary, and within the pass.

import { ArrowUp, MessageSquareDashed, MessagesSquare, Square, SquarePen } from "lucide-react";
import { useState } from "react";
import type { ConversationId, MessageId } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { GrowingText } from "../../kit/fields";
import { PageHeader } from "../../kit/Page";
import { Empty, Loaded, Notice } from "../../kit/states";
import { useStore } from "../../kit/store";
import { useToasts } from "../../kit/Toasts";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";
import { useAnswers } from "../chat/answers";
import { ChatContext, useConversation, type Task } from "../chat/conversation";
import { useDraft, useDrafts } from "../chat/drafts";
import { Transcript } from "../chat/Transcript";
import { COMPOSER_ID, focusComposer } from "../composer/focus";
import { ModelChip } from "../composer/ModelChip";
import { ExplanationDialog } from "../context/ExplanationDialog";

interface Props {
  /** `null` until the first question. */
  id: ConversationId | null;
  onChange: (id: ConversationId | null) => void;
}

export function GuestChat({ id, onChange }: Props) {
  if (id) return <OpenChat id={id} onChange={onChange} />;
  return (
    <>
      <PageHeader title={t("guest.views.chat")} />
      <div className="chat-start">
        <Empty icon={MessagesSquare} title={t("guest.chat.start")} text={t("guest.chat.startText")} />
      </div>
      <Asking id={null} onChange={onChange} busy={false} />
    </>
  );
}

function OpenChat({ id, onChange }: Props & { id: ConversationId }) {
  const client = useClient();
  const answers = useAnswers();
  const toasts = useToasts();
  const { read, loadEarlier, reachThrough } = useConversation(id);
  const busy = useStore(answers.live, (live) => live[id]?.state === "writing");
  const [task, setTask] = useState<Task | null>(null);
  const switchTo = (message: MessageId) =>
    toasts.attempt(answers.switchBranch(id, message).then(() => reachThrough(message)));

  function startOver() {
    onChange(null);
    // Should this fail, the chat still goes with the session.
    client.call("delete_conversation", { conversation: id }).catch(() => {});
  }

  const again = (
    <Button look="quiet" icon={SquarePen} onClick={startOver}>
      {t("guest.chat.startOver")}
    </Button>
  );
  return (
    <ChatContext value={{ id, temporary: true, busy, task, setTask, switchTo }}>
      <PageHeader title={t("guest.views.chat")} actions={again} />
      <Loaded read={read}>
        {(conversation) => <Transcript conversation={conversation} onNearTop={loadEarlier} />}
      </Loaded>
      <Asking id={id} onChange={onChange} busy={busy} />
      {task?.kind === "explain" && (
        <ExplanationDialog conversation={id} message={task.message} onClose={() => setTask(null)} />
      )}
    </ChatContext>
  );
}

/** A composer with no way to files, other sources or the choice of model. */
function Asking({ id, onChange, busy }: Props & { busy: boolean }) {
  const answers = useAnswers();
  const drafts = useDrafts();
  const toasts = useToasts();
  const model = useRead("describe_model", {}).data;
  const { text } = useDraft(null);
  // The text stays until the question is stored, so a refusal loses nothing.
  const ask = useAction(async () => {
    focusComposer();
    const asked = await answers.ask({ question: text, conversation: id });
    const typed = drafts.text(null);
    drafts.write(null, typed.startsWith(text) ? typed.slice(text.length) : typed, false);
    onChange(asked);
  });
  const ready = text.trim() !== "" && !busy && !ask.pending;
  const send = () => ready && ask.run();
  const stop = () => id && toasts.attempt(answers.stop(id));

  return (
    <div className="composer-area">
      {ask.failure && <Notice tone="danger">{ask.failure.message}</Notice>}
      <div className="composer">
        <GrowingText
          id={COMPOSER_ID}
          autoFocus
          aria-label={t("chat.composer.label")}
          placeholder={t("guest.chat.placeholder")}
          value={text}
          onChange={(event) => drafts.write(null, event.target.value, false)}
          onEnter={send}
          onKeyDown={({ key }) => key === "Escape" && busy && stop()}
        />
        <div className="composer-bar">
          {model && <ModelChip model={model} leads={false} />}
          <IconButton
            look="primary"
            className={busy ? "send stop" : "send"}
            icon={busy ? Square : ArrowUp}
            label={t(busy ? "chat.composer.stop" : "chat.composer.send")}
            disabled={!busy && !ready}
            onClick={busy ? stop : send}
          />
        </div>
      </div>
      <p className="remark temporary-remark" role="note">
        <MessageSquareDashed />
        {t("guest.chat.remark")}
      </p>
    </div>
  );
}
