// Where a question is typed. It says which model and which documents will answer it.

import "./composer.css";

import { ArrowUp, BookOpenText, FilePlus2, MessageSquareDashed, Paperclip, Plus, Square } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Failure } from "../../api/failure";
import type { NamedDocument } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { go } from "../../app/place";
import { IconButton } from "../../kit/Button";
import { GrowingText } from "../../kit/fields";
import { ActionMenu, Item } from "../../kit/Menu";
import { Notice } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { useAnswers } from "../chat/answers";
import type { Outline } from "../chat/conversation";
import { useDraft, useDrafts, type DraftKey } from "../chat/drafts";
import { ReadAllDialog } from "../context/ReadAllDialog";
import { SourcesChip } from "../context/SourcesDialog";
import { useAdding } from "../documents/useAdding";
import { ImportReport } from "../imports/ImportReport";
import { dismissUntroubled } from "../imports/imports";
import { Attachments, NotAttached, useAttaching } from "./Attachments";
import { ChatDrop } from "./ChatDrop";
import { COMPOSER_ID } from "./focus";
import { Consent, ModelChip } from "./ModelChip";
import { Scope } from "./Scope";

interface Props {
  id: DraftKey;
  /** Missing while it is read, and for a new conversation that has no attachment or choice of sources. */
  conversation: Outline | undefined;
  writing: boolean;
  onEditLast?: () => void;
}

export function Composer({ id, conversation, writing, onEditLast }: Props) {
  const answers = useAnswers();
  const drafts = useDrafts();
  const client = useClient();
  const toasts = useToasts();
  const { workspace } = useSessionInfo();
  const model = useRead("describe_model", {});
  const adding = useAdding(null);
  const attaching = useAttaching(id);
  const { text, whole } = useDraft(id);
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState<Failure | null>(null);
  const [choosing, setChoosing] = useState(false);
  const [scope, setScope] = useState<{ of: DraftKey; documents: NamedDocument[] } | null>(null);
  const chosen = scope?.of === id ? scope.documents : null;
  const input = useRef<HTMLTextAreaElement>(null);

  const { temporary = false, attachments = [] } = conversation ?? {};
  // Until it is known not to be temporary, nothing of a conversation is saved.
  const kept = id === null || conversation?.temporary === false;
  const server = model.data?.kind === "server" ? model.data : null;
  const needsConsent = server !== null && !server.local && !server.consented;
  const question = text.trim() === "" && whole ? t("context.readAll.summarise") : text;
  const ready = question.trim() !== "" && !sending && !writing && !needsConsent && !attaching.pending;

  useEffect(() => {
    if (kept) toasts.attempt(drafts.load(id));
  }, [drafts, toasts, id, kept]);

  // The text stays until the question is stored, so a refusal loses nothing.
  async function send() {
    if (!ready) return;
    setSending(true);
    setFailure(null);
    toasts.attempt(dismissUntroubled(client));
    input.current?.focus();
    try {
      const documents = chosen?.map((document) => document.id);
      const asked = await answers.ask({
        question,
        conversation: id ?? drafts.prepared.get(),
        read_all: whole,
        documents,
      });
      setScope(null);
      const typed = drafts.text(id);
      drafts.chooseWhole(id, null);
      drafts.write(id, "", kept);
      drafts.write(asked, typed.startsWith(text) ? typed.slice(text.length) : typed, kept);
      if (id !== null) return;
      drafts.prepared.set(null);
      if (input.current) go("chat", asked);
    } catch (error) {
      setFailure(Failure.from(error));
    } finally {
      setSending(false);
    }
  }

  const stop = () => id && toasts.attempt(answers.stop(id));

  return (
    <div className="composer-area">
      <ImportReport compact />
      <NotAttached attaching={attaching} />
      {needsConsent && <Consent url={server.url} />}
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      <div className={temporary ? "composer temporary" : "composer"}>
        <Attachments id={id} attachments={attachments} pending={attaching.pending} />
        {!whole && (
          <Scope
            conversation={id ?? conversation?.id ?? null}
            text={text}
            writing={writing}
            chosen={chosen}
            onChoose={(documents) => setScope({ of: id, documents })}
            onText={(typed) => drafts.write(id, typed, kept)}
          />
        )}
        <GrowingText
          ref={input}
          id={COMPOSER_ID}
          autoFocus
          aria-label={t("chat.composer.label")}
          placeholder={
            whole ? t("context.readAll.placeholder") : t("chat.composer.placeholder", { name: workspace.name })
          }
          value={text}
          onChange={(event) => drafts.write(id, event.target.value, kept)}
          onBlur={() => void drafts.flush()}
          onEnter={send}
          onKeyDown={(event) => {
            if (event.key === "Escape" && writing) stop();
            if (event.key === "ArrowUp" && text === "") {
              event.preventDefault();
              onEditLast?.();
            }
          }}
        />
        <div className="composer-bar">
          <ActionMenu above icon={Plus} label={t("chat.composer.add")}>
            {!temporary && <Item icon={Paperclip} label={t("context.attach.action")} onAction={attaching.pick} />}
            {adding && (
              <Item
                icon={FilePlus2}
                label={t("context.attach.toDocuments")}
                onAction={() => adding.pick("documents")}
              />
            )}
            <Item icon={BookOpenText} label={t("context.readAll.choose")} onAction={() => setChoosing(true)} />
          </ActionMenu>
          {model.data && <ModelChip model={model.data} leads={!temporary} />}
          {model.error && <span className="hint clip">{model.error.message}</span>}
          {(id === null || conversation) && <SourcesChip id={id} sources={conversation?.sources} />}
          {writing ? (
            <IconButton
              look="primary"
              className="send stop"
              icon={Square}
              label={t("chat.composer.stop")}
              onClick={stop}
            />
          ) : (
            <IconButton
              look="primary"
              className="send"
              icon={ArrowUp}
              label={t("chat.composer.send")}
              disabled={!ready}
              onClick={send}
            />
          )}
        </div>
      </div>
      {temporary && (
        <p className="remark temporary-remark" role="note">
          <MessageSquareDashed />
          {t("chat.temporary.remark")}
        </p>
      )}
      <ChatDrop onAttach={temporary ? null : attaching.attach} />
      {choosing && <ReadAllDialog id={id} conversation={conversation} onClose={() => setChoosing(false)} />}
    </div>
  );
}
