// What the member has asked Carrel to remember in this workspace, and where each fact came from.

import "./memory.css";

import { Brain, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Memory, MemoryId } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { SearchField } from "../../kit/fields";
import { formatDate, matches } from "../../kit/format";
import { Page } from "../../kit/Page";
import { Badge, Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { hasText, useJump } from "../chat/conversation";
import { HoldNotice, useHeld } from "../retention/hold";
import { MemoryDialog } from "./MemoryDialog";
import { RememberDialog } from "./RememberDialog";

/** A shorter list is read quicker than it is filtered. */
const FEW = 8;

/** It is kept above the list, so that a dialog comes back after the list has been checked again. */
type Open = { memory: MemoryId; dialog: "edit" | "delete" } | null;

export function MemoryView() {
  const { shared } = useSessionInfo().workspace;
  const read = useRead("list_memories", {});
  const [adding, setAdding] = useState(false);
  const [open, setOpen] = useState<Open>(null);
  const [filter, setFilter] = useState("");
  const add = (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      {t("memory.add")}
    </Button>
  );

  function list(memories: Memory[]) {
    if (memories.length === 0) return <Empty icon={Brain} title={t("memory.empty")} text={t("memory.emptyText")} />;
    const found = memories.filter(({ text }) => matches(text, filter));
    return (
      <>
        <p className="hint">{t(shared ? "memory.textShared" : "memory.text")}</p>
        {(memories.length > FEW || filter) && (
          <SearchField label={t("memory.filter")} value={filter} onChange={(event) => setFilter(event.target.value)} />
        )}
        {found.length === 0 ? (
          <Empty icon={Brain} title={t("memory.noMatch")} />
        ) : (
          <ul className="card memories" aria-label={t("memory.list")}>
            {found.map((memory) => (
              <Row key={memory.id} memory={memory} open={open} onOpen={setOpen} />
            ))}
          </ul>
        )}
      </>
    );
  }

  return (
    <Page title={t("memory.title")} actions={add}>
      <Loaded read={read}>{list}</Loaded>
      {adding && <RememberDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Row({ memory, open, onOpen }: { memory: Memory; open: Open; onOpen: (open: Open) => void }) {
  const client = useClient();
  const jump = useJump();
  const held = useHeld();
  const { id, text, standing, origin, updated_at } = memory;
  const dialog = open?.memory === id && open.dialog;
  const close = () => onOpen(null);
  const readable = hasText(memory);

  return (
    <li className="row">
      <div className="grow">
        {readable && (
          <p className="memory-text" dir="auto">
            {text}
          </p>
        )}
        {standing !== "current" && (
          <p className="hint memory-standing">
            <Badge tone={readable ? "warning" : "neutral"}>{t("memory.unused")}</Badge>{" "}
            {t(`memory.standing.${standing}`)}
          </p>
        )}
        <p className="hint">
          {formatDate(updated_at)} · {t(origin ? `memory.from.${origin.role}` : "memory.from.you")}{" "}
          {origin && (
            <button className="link" onClick={() => jump(origin.conversation, origin.message)}>
              {origin.title || t("chat.new")}
            </button>
          )}
        </p>
      </div>
      {readable && (
        <IconButton
          small
          icon={Pencil}
          label={t("memory.edit")}
          onClick={() => onOpen({ memory: id, dialog: "edit" })}
        />
      )}
      <IconButton
        small
        icon={Trash2}
        label={t("memory.delete")}
        onClick={() => onOpen({ memory: id, dialog: "delete" })}
      />
      {dialog === "edit" && readable && (
        <MemoryDialog
          title={t("memory.edit")}
          text={text}
          hint={t("memory.editHint")}
          onText={(text) => client.change("update_memory", { memory: id, text })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <FormDialog
          danger
          title={t("memory.delete")}
          submit={t("common.delete")}
          disabled={held}
          onSubmit={() => client.change("delete_memory", { memory: id })}
          onClose={close}
        >
          {readable && <blockquote className="memory-quote">{text}</blockquote>}
          <p>{t("memory.deleteText")}</p>
          <HoldNotice />
        </FormDialog>
      )}
    </li>
  );
}
