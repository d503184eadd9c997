// A note: the member's own text around what they have pinned.

import "./notes.css";

import { ArrowDown, ArrowUp, Heading, NotebookPen, Pilcrow, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { DeskId, MessageId, NoteBlock } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { beforeLock } from "../../app/sessions";
import { Button, IconButton } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { GrowingText } from "../../kit/fields";
import { Page } from "../../kit/Page";
import { Badge, Empty, Loaded } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { AnswerBody } from "../chat/StoredAnswer";
import { ItemActions } from "../desk/ItemActions";
import { useSource } from "../source/source";

const PAUSE_MS = 600;

export function NoteView({ id: note }: { id: DeskId }) {
  const client = useClient();
  const toasts = useToasts();
  const read = useRead("show_note", { note });
  const [added, setAdded] = useState<MessageId | null>(null);
  const [removing, setRemoving] = useState<MessageId | null>(null);
  const title = read.data?.title ?? t("desk.kinds.note");
  const add = (is_heading: boolean, position?: number) =>
    toasts.attempt(client.change("add_block", { note, text: "", is_heading, position }).then(setAdded));
  const move = (block: MessageId, position: number) =>
    toasts.attempt(client.change("update_block", { note, block, position }));
  return (
    <Page title={title} actions={<ItemActions item={note} kind="note" title={title} />}>
      <Loaded read={read}>
        {({ blocks }) => (
          <>
            {blocks.length === 0 && (
              <Empty icon={NotebookPen} title={t("desk.note.empty")} text={t("desk.note.emptyText")} />
            )}
            {blocks.map((block, at) => (
              <div
                key={block.id}
                className={`note-block ${block.kind === "heading" || block.kind === "text" ? block.kind : "pinned"}`}
              >
                {block.role === "user" ? (
                  <Written note={note} block={block} isNew={block.id === added} />
                ) : (
                  <Pinned block={block} />
                )}
                <div className="note-tools">
                  <IconButton small icon={Pilcrow} label={t("desk.note.writeAbove")} onClick={() => add(false, at)} />
                  <IconButton
                    small
                    icon={ArrowUp}
                    label={t("desk.note.up")}
                    aria-disabled={at === 0}
                    onClick={() => at > 0 && move(block.id, at - 1)}
                  />
                  <IconButton
                    small
                    icon={ArrowDown}
                    label={t("desk.note.down")}
                    aria-disabled={at === blocks.length - 1}
                    onClick={() => move(block.id, at + 1)}
                  />
                  <IconButton small icon={X} label={t("desk.note.remove")} onClick={() => setRemoving(block.id)} />
                </div>
              </div>
            ))}
            <div className="row">
              <Button icon={Pilcrow} onClick={() => add(false)}>
                {t("desk.note.addText")}
              </Button>
              <Button icon={Heading} onClick={() => add(true)}>
                {t("desk.note.addHeading")}
              </Button>
            </div>
          </>
        )}
      </Loaded>
      {removing && (
        <FormDialog
          danger
          title={t("desk.note.remove")}
          submit={t("desk.erase")}
          onSubmit={() => client.change("remove_block", { note, block: removing })}
          onClose={() => setRemoving(null)}
        >
          <p>{t("desk.forGood")}</p>
        </FormDialog>
      )}
    </Page>
  );
}

/** What is typed is saved when the typing pauses, and before the field goes or the workspace locks. */
function Written({ note, block, isNew }: { note: DeskId; block: NoteBlock; isNew: boolean }) {
  const client = useClient();
  const toasts = useToasts();
  const [typed, setTyped] = useState<string | null>(null);
  const unsaved = useRef<string | null>(null);

  async function save() {
    const text = unsaved.current;
    if (text === null) return;
    await client.call("update_block", { note, block: block.id, text });
    if (unsaved.current === text) unsaved.current = null;
  }
  const flush = useEffectEvent(() => save().catch((error) => toasts.attempt(Promise.reject(error))));
  useEffect(() => {
    const timer = setTimeout(() => void flush(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => {
    const stop = beforeLock(() => flush());
    return () => {
      stop();
      void flush();
    };
  }, []);

  const label = t(block.kind === "heading" ? "desk.note.heading" : "desk.note.text");
  return (
    <GrowingText
      aria-label={label}
      placeholder={label}
      autoFocus={isNew}
      value={typed ?? block.text}
      onChange={({ target }) => setTyped((unsaved.current = target.value))}
      onBlur={() => toasts.attempt(save())}
    />
  );
}

function Pinned({ block }: { block: NoteBlock }) {
  const { show } = useSource();
  function onOpen(number: number) {
    const cited = block.citations.find((citation) => citation.number === number);
    if (cited)
      show({
        kind: "document",
        document: cited.document_id,
        page: cited.page,
        place: cited.place,
        passage: cited.quote,
      });
  }
  // A cell's value is plain text, where an answer is Markdown.
  const isCell = block.kind === "cell";
  return (
    <>
      {block.question && (
        <p className="row">
          <strong className="grow" dir="auto">
            {block.question}
          </strong>
          {block.decision && <Badge tone="accent">{t(`desk.review.decisions.${block.decision}`)}</Badge>}
        </p>
      )}
      {isCell && block.text && <p dir="auto">{block.text}</p>}
      <AnswerBody message={isCell ? { ...block, text: "" } : block} open={null} onOpen={onOpen} />
    </>
  );
}
