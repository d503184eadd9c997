// The files that belong to one conversation, and the document that its next question reads all of.

import { BookOpenText, Download, Paperclip, Trash2, X } from "lucide-react";
import { useState } from "react";
import { Failure } from "../../api/failure";
import type { Attached, Attachment, Ticket } from "../../api/generated";
import { useClient } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { ActionMenu, Item } from "../../kit/Menu";
import { Notice, Spinner } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { whyNot } from "../../locales/words";
import { useDraft, useDrafts, type DraftKey } from "../chat/drafts";
import { useDocumentName } from "../context/sources";
import { useCheckFiles } from "../documents/Doubts";
import { RevisionsDialog } from "../documents/RevisionsDialog";
import { useSaveOriginal } from "../documents/useSaveOriginal";
import { RemedyDialog, remedyFor, type Remedy } from "../imports/RetryDialog";
import { HoldNotice, useHeld } from "../retention/hold";
import { useSource } from "../source/source";
import { focusComposer } from "./focus";

export function useAttaching(id: DraftKey) {
  const client = useClient();
  const drafts = useDrafts();
  const toasts = useToasts();
  const check = useCheckFiles();
  const [running, setRunning] = useState(0);
  const [failed, setFailed] = useState<Attached[]>([]);

  /** Gives the files that failed. They take the place of `retried`. */
  async function read(ticket: Ticket, remedy?: Remedy, retried?: Attached) {
    setRunning((count) => count + 1);
    try {
      const conversation = await drafts.conversationFor(id);
      const outcomes = await client.change("attach_files", { conversation, ticket, ...remedy });
      const failures = outcomes.filter((file) => file.id === null);
      setFailed((before) => [...before.filter((file) => file !== retried), ...failures]);
      return failures;
    } finally {
      setRunning((count) => count - 1);
    }
  }

  async function attach(offered: Ticket | null) {
    const ticket = await check(offered);
    if (ticket) await read(ticket);
  }

  return {
    pending: running > 0,
    failed,
    read,
    attach: (ticket: Ticket) => toasts.attempt(attach(ticket)),
    pick: () => toasts.attempt(client.pick({ kind: "attachments" }).then(attach)),
    dismiss: (file: Attached) => setFailed(failed.filter((other) => other !== file)),
  };
}

/** Says why each file could not be attached, and asks for a password or an encoding where one would help. */
export function NotAttached({ attaching }: { attaching: ReturnType<typeof useAttaching> }) {
  const [retrying, setRetrying] = useState<Attached | null>(null);

  async function retry(remedy: Remedy) {
    if (!retrying?.retry) return;
    const [again] = await attaching.read(retrying.retry, remedy, retrying);
    if (!again) return;
    // A ticket serves once, so the next try needs the new one.
    setRetrying(again);
    throw new Failure("invalid_input", whyNot(again));
  }

  if (attaching.failed.length === 0 && !retrying) return null;
  return (
    <div className="imports">
      {attaching.failed.map((file, index) => {
        const remedy = file.retry && remedyFor(file);
        const actions = (
          <>
            {remedy && (
              <Button small onClick={() => setRetrying(file)}>
                {t(`documents.import.${remedy}.ask`)}
              </Button>
            )}
            <IconButton small icon={X} label={t("common.dismiss")} onClick={() => attaching.dismiss(file)} />
          </>
        );
        return (
          <Notice key={index} tone="danger" action={actions}>
            <strong>{t("context.attach.failed", { name: file.name })}</strong> {whyNot(file)}
          </Notice>
        );
      })}
      {retrying && (
        <RemedyDialog name={retrying.name} code={retrying.code} onRemedy={retry} onClose={() => setRetrying(null)} />
      )}
    </div>
  );
}

export function Attachments({
  id,
  attachments,
  pending,
}: {
  id: DraftKey;
  attachments: Attachment[];
  pending: boolean;
}) {
  const drafts = useDrafts();
  const { whole } = useDraft(id);
  const name = useDocumentName(whole, attachments);
  if (attachments.length === 0 && !pending && !whole) return null;

  function readPassages() {
    drafts.chooseWhole(id, null);
    focusComposer();
  }

  return (
    <ul className="chips" aria-label={t("context.attach.list")}>
      {attachments.map((attachment) => (
        <Chip key={attachment.id} id={id} attachment={attachment} />
      ))}
      {pending && (
        <li className="chip" role="status">
          <Spinner />
          <span>{t("context.attach.reading")}</span>
        </li>
      )}
      {whole && (
        <li className="chip accent">
          <BookOpenText />
          <span className="clip">{name ? t("context.readAll.named", { name }) : t("context.readAll.unnamed")}</span>
          <IconButton small icon={X} label={t("context.readAll.cancel")} onClick={readPassages} />
        </li>
      )}
    </ul>
  );
}

function Chip({ id, attachment }: { id: DraftKey; attachment: Attachment }) {
  const client = useClient();
  const drafts = useDrafts();
  const { show } = useSource();
  const { whole } = useDraft(id);
  const { id: document, name, incomplete } = attachment;
  const owned = { id: document, name, right: "download", revision: 1 } as const;
  const held = useHeld();
  const save = useSaveOriginal(owned);
  const [dialog, setDialog] = useState<"remove" | "incomplete" | null>(null);
  const close = () => setDialog(null);

  async function remove() {
    await client.change("remove_attachment", { conversation: await drafts.conversationFor(id), document });
    if (whole === document) drafts.chooseWhole(id, null);
  }

  function readAll() {
    drafts.chooseWhole(id, document);
    focusComposer();
  }

  return (
    <li className="chip">
      <Paperclip />
      <button className="clip" title={name} onClick={() => show({ kind: "document", document })}>
        {name}
      </button>
      {incomplete && (
        <button className="badge warning" title={t("documents.incompleteHint")} onClick={() => setDialog("incomplete")}>
          {t("documents.incomplete")}
        </button>
      )}
      <ActionMenu above label={t("common.actionsFor", { name })}>
        <Item icon={BookOpenText} label={t("context.readAll.action")} onAction={readAll} />
        <Item icon={Download} label={t("documents.saveOriginal")} onAction={() => save?.()} />
        <Item icon={Trash2} danger label={t("common.remove")} onAction={() => setDialog("remove")} />
      </ActionMenu>
      {dialog === "incomplete" && <RevisionsDialog document={owned} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog
          danger
          title={t("context.attach.remove")}
          submit={t("common.remove")}
          disabled={held}
          onSubmit={remove}
          onClose={close}
        >
          <p>{t("context.attach.removeText", { name })}</p>
          <HoldNotice />
        </FormDialog>
      )}
    </li>
  );
}
