// The middle column while a conversation is open, or about to begin.

import "./chat.css";

import { MessageSquareDashed, MessageSquareOff, ScrollText } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Conversation, ConversationId, MessageId } from "../../api/generated";
import { useRead } from "../../api/session";
import { go } from "../../app/place";
import { Button } from "../../kit/Button";
import { PageHeader } from "../../kit/Page";
import { shortcutLabel } from "../../kit/shortcuts";
import { Badge, Empty, Loaded } from "../../kit/states";
import { useStore } from "../../kit/store";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { Composer } from "../composer/Composer";
import { ExplanationDialog } from "../context/ExplanationDialog";
import { SummaryDialog } from "../context/SummaryDialog";
import { ConversationMenu } from "../history/ConversationMenu";
import { RememberDialog } from "../memory/RememberDialog";
import { useAnswers } from "./answers";
import { ChatContext, hasText, useChat, useConversation, useOutline, type Outline, type Task } from "./conversation";
import { useDrafts } from "./drafts";
import { Start, TemporaryStart } from "./Start";
import { useDeleteWhenLeft, useStartTemporary } from "./temporary";
import { Transcript } from "./Transcript";

export function ChatView({ conversation }: { conversation: ConversationId | null }) {
  return conversation ? <OpenConversation id={conversation} /> : <NewConversation />;
}

function NewConversation() {
  const drafts = useDrafts();
  const prepared = useStore(drafts.prepared);
  const read = useRead("show_conversation", { conversation: prepared ?? "", limit: 1 }, { enabled: prepared !== null });
  const outline = useOutline(read.data);
  const gone = read.error?.code === "not_found";
  useEffect(() => {
    if (gone) drafts.prepared.set(null);
  }, [drafts, gone]);
  const temporary = (
    <Button
      look="quiet"
      icon={MessageSquareDashed}
      title={shortcutLabel("temporaryChat")}
      onClick={useStartTemporary()}
    >
      {t("chat.temporary.title")}
    </Button>
  );
  return (
    <>
      <PageHeader title={t("chat.new")} actions={temporary} />
      <Start />
      <Composer id={null} conversation={prepared === outline?.id ? outline : undefined} writing={false} />
    </>
  );
}

function OpenConversation({ id }: { id: ConversationId }) {
  const answers = useAnswers();
  const toasts = useToasts();
  const { read, loadEarlier, reachThrough } = useConversation(id);
  const outline = useOutline(read.data);
  const temporary = outline?.temporary ?? false;
  const { answering = false, messages = [] } = read.data ?? {};
  const state = useStore(answers.live, (live) => live[id]?.state);
  const busy = state ? state === "writing" : answering;
  const [task, setTask] = useState<Task | null>(null);
  const leftAtRef = useRef<number>(null);
  useDeleteWhenLeft(id, temporary);
  useEffect(() => {
    if (answering) answers.follow(id);
  }, [answers, answering, id]);

  const switchTo = (message: MessageId) =>
    toasts.attempt(answers.switchBranch(id, message).then(() => reachThrough(message)));

  function editLast() {
    const question = messages.findLast(({ role }) => role === "user");
    if (question && !busy) setTask({ kind: "edit", message: question.id, text: question.text });
  }

  if (read.error?.code === "not_found") {
    return (
      <Empty icon={MessageSquareOff} title={t("chat.gone")} text={t("chat.goneText")}>
        <Button onClick={() => go("chat")}>{t("chat.startAnother")}</Button>
      </Empty>
    );
  }
  return (
    <ChatContext value={{ id, temporary, busy, task, setTask, switchTo }}>
      {outline ? <Header conversation={outline} /> : <PageHeader title="" />}
      <Loaded read={read}>
        {(conversation) => {
          if (messages.length > 0)
            return <Transcript conversation={conversation} leftAtRef={leftAtRef} onNearTop={loadEarlier} />;
          return temporary ? <TemporaryStart /> : <Start />;
        }}
      </Loaded>
      <Composer id={id} conversation={outline} writing={busy} onEditLast={editLast} />
      <Dialogs conversation={read.data} />
    </ChatContext>
  );
}

function Header({ conversation }: { conversation: Outline }) {
  const { setTask } = useChat();
  const { title, temporary, archived, summarised } = conversation;
  const actions = (
    <>
      {archived && <Badge>{t("chat.history.archived")}</Badge>}
      {summarised && (
        <Button small look="quiet" icon={ScrollText} onClick={() => setTask({ kind: "summary" })}>
          {t("context.summary.action")}
        </Button>
      )}
      {temporary ? (
        <Button small onClick={() => go("chat")}>
          {t("chat.temporary.end")}
        </Button>
      ) : (
        <ConversationMenu entry={conversation} label={t("chat.actions")} />
      )}
    </>
  );
  return <PageHeader title={temporary ? t("chat.temporary.title") : title || t("chat.new")} actions={actions} />;
}

function Dialogs({ conversation }: { conversation: Conversation | undefined }) {
  const { id, task, setTask } = useChat();
  const close = () => setTask(null);
  if (task?.kind === "summary") return <SummaryDialog conversation={id} onClose={close} />;
  if (task?.kind === "explain") return <ExplanationDialog conversation={id} message={task.message} onClose={close} />;
  const message = task?.kind === "remember" && conversation?.messages.find(({ id }) => id === task.message);
  return message && hasText(message) && <RememberDialog conversation={id} message={message} onClose={close} />;
}
