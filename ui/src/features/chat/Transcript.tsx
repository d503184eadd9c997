// A conversation's messages, with the answer that is being written, or why there is none.

import { ArrowDown, Pencil, RotateCcw } from "lucide-react";
import { Fragment, memo, useLayoutEffect, useRef, useState, type RefObject } from "react";
import type { Failure } from "../../api/failure";
import type { Conversation, Message } from "../../api/generated";
import { usePlace, type Place } from "../../app/place";
import { Button, IconButton } from "../../kit/Button";
import { Notice } from "../../kit/states";
import { useStore } from "../../kit/store";
import { t } from "../../locales";
import { Proposal } from "../memory/Proposal";
import { useAnswers, type LiveAnswer } from "./answers";
import { slotOf, useChat } from "./conversation";
import { Question } from "./Question";
import { StoredAnswer } from "./StoredAnswer";
import { useScrolling } from "./useScrolling";
import { WritingAnswer } from "./WritingAnswer";

/** How many messages stand before the answer that is being written, or `null` if none is. */
function writingAfter({ messages, answering }: Conversation, live: LiveAnswer | undefined): number | null {
  if (live ? live.state !== "writing" : !answering) return null;
  const replaced = messages.findIndex(({ id }) => id === live?.replaces);
  if (replaced >= 0) return replaced;
  if (messages.at(-1)?.role === "user") return messages.length;
  // Once the answer is stored, it is shown as a message.
  return answering ? messages.length - 1 : null;
}

interface Props {
  conversation: Conversation;
  leftAtRef?: RefObject<number | null>;
  onNearTop: () => void;
}

export function Transcript({ conversation, leftAtRef, onNearTop }: Props) {
  const { id, messages, earlier } = conversation;
  const answers = useAnswers();
  const live = useStore(answers.live)[id];
  const cut = writingAfter(conversation, live);
  const writing = cut !== null;
  const sofar = live?.state === "writing" ? live : null;
  const failure = live?.state === "failed" ? live.failure : null;
  const unanswered = !writing && (failure !== null || messages.at(-1)?.role === "user");

  const { scroller, onScroll, atEnd, moves } = useScrolling(onNearTop, leftAtRef);
  useLayoutEffect(() => {
    if (writing) moves.toEnd();
  }, [writing, moves]);

  const place = usePlace();
  const jumped = useRef<Place>(null);
  useLayoutEffect(() => {
    const found = jumped.current !== place && scroller.current?.querySelector<HTMLElement>(".message.found");
    if (!found) return;
    jumped.current = place;
    found.scrollIntoView({ block: found.offsetHeight < innerHeight / 2 ? "center" : "start" });
    found.focus({ preventScroll: true });
    moves.hold(found);
  }, [place, messages, scroller, moves]);

  return (
    <div className="transcript">
      <div ref={scroller} className="page-scroll" onScroll={onScroll}>
        <div
          className="messages"
          role="log"
          aria-label={t("chat.messages")}
          aria-busy={writing}
          onClickCapture={({ target }) => {
            // What these open or swap must not push away the message that they stand in.
            const message = (target as Element).closest(".branches, summary")?.closest<HTMLElement>(".message");
            if (message) moves.hold(message);
          }}
        >
          {earlier && (
            <Button small look="quiet" className="earlier" onClick={onNearTop}>
              {t("chat.earlier")}
            </Button>
          )}
          <Messages conversation={conversation} count={cut ?? messages.length} found={place.message} />
          {writing && (
            <WritingAnswer news={sofar?.news ?? null} tools={sofar?.tools ?? []} evidence={sofar?.evidence} />
          )}
          {unanswered && (
            <Unanswered last={messages.at(-1)} failure={failure} onRetry={() => answers.retry(id, live?.replaces)} />
          )}
        </div>
      </div>
      <Announcement writing={writing} answered={!unanswered} />
      {!atEnd && (
        <IconButton look="plain" className="to-end" icon={ArrowDown} label={t("chat.toEnd")} onClick={moves.toEnd} />
      )}
    </div>
  );
}

/** Tells a screen reader when an answer begins and ends. The log is busy in between, so no word is read twice. */
function Announcement({ writing, answered }: { writing: boolean; answered: boolean }) {
  const [awaited, setAwaited] = useState(false);
  if (writing && !awaited) setAwaited(true);
  return (
    <p className="unseen" aria-live="polite">
      {writing ? t("chat.writing") : awaited && answered && t("chat.ready")}
    </p>
  );
}

interface MessagesProps {
  conversation: Conversation;
  count: number;
  found: string | undefined;
}

/** It is not rendered again for each word of the answer below it. */
const Messages = memo(function Messages({ conversation, count, found }: MessagesProps) {
  const { messages, proposals, attachments } = conversation;
  return messages.slice(0, count).map((message, index) => {
    const turn = message.role === "assistant" ? [message.id, messages[index - 1]?.id] : [];
    const classes = ["message", message.id === found && "found", index === messages.length - 1 && "last"];
    return (
      <Fragment key={slotOf(message)}>
        <div className={classes.filter(Boolean).join(" ")} tabIndex={message.id === found ? -1 : undefined}>
          {message.role === "user" ? (
            <Question message={message} attachments={attachments} />
          ) : (
            <StoredAnswer message={message} />
          )}
        </div>
        {proposals.map(
          (proposal) =>
            proposal.origin &&
            turn.includes(proposal.origin.message) && <Proposal key={proposal.id} proposal={proposal} />,
        )}
      </Fragment>
    );
  });
});

interface UnansweredProps {
  last: Message | undefined;
  failure: Failure | null;
  onRetry: () => void;
}

function Unanswered({ last, failure, onRetry }: UnansweredProps) {
  const { task, setTask } = useChat();
  if (task?.kind === "edit" && task.message === last?.id) return null;
  // A question that was refused, as too long for one, would only be refused again.
  const action =
    failure?.code === "invalid_input" && last?.role === "user" ? (
      <Button small icon={Pencil} onClick={() => setTask({ kind: "edit", message: last.id, text: last.text })}>
        {t("chat.edit.action")}
      </Button>
    ) : (
      <Button small icon={RotateCcw} onClick={onRetry}>
        {t("common.tryAgain")}
      </Button>
    );
  if (!failure) return <Notice action={action}>{t("chat.unanswered")}</Notice>;
  if (failure.code === "cancelled") return <Notice action={action}>{t("chat.stoppedEarly")}</Notice>;
  if (failure.code === "withdrawn") return <Notice action={action}>{t("chat.withdrawn")}</Notice>;
  return (
    <Notice tone="danger" action={action}>
      {failure.message}
    </Notice>
  );
}
