// Importing conversations: the user picks an export, and then ticks those that belong in this workspace.

import { FileUp, FolderInput } from "lucide-react";
import { useMemo, useState } from "react";
import type { ConversationPreview, OfferedConversation, Progress, Ticket } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { Dialog, FormDialog } from "../../kit/Dialog";
import { formatDate, formatList } from "../../kit/format";
import { Loading, Notice, Working } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";
import { Tile } from "../workspaces/Tile";
import { Picker } from "./Picker";

const SOURCES = ["chatgpt", "claude", "openWebui", "jan", "carrel"] as const;

/** How many conversations have been read, or `null` while none is being read. */
function useReading() {
  const [count, setCount] = useState<number | null>(null);
  function follow<T>(operation: (onProgress: (news: Progress) => void) => Promise<T>) {
    setCount(0);
    return operation((news) => news.kind === "conversations" && setCount(news.done)).finally(() => setCount(null));
  }
  return [count === null ? null : t("exchange.import.reading", { count }), follow] as const;
}

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const client = useClient();
  const [reading, follow] = useReading();
  const look = useAction(async (kind: "export" | "export_directory") => {
    const ticket = await client.pick({ kind });
    if (!ticket) return null;
    return { ticket, ...(await follow((onProgress) => client.call("preview_conversations", { ticket }, onProgress))) };
  });

  if (look.result?.conversations.length) return <Preview {...look.result} onClose={onClose} />;
  return (
    <Dialog wide title={t("exchange.import.title")} onClose={onClose}>
      <p>{t("exchange.import.intro")}</p>
      <dl className="card rows">
        {SOURCES.map((source) => (
          <div key={source} className="row">
            <dt className="grow">
              <strong>{t(`exchange.sources.${source}.name`)}</strong>
            </dt>
            <dd className="hint">{t(`exchange.sources.${source}.hint`)}</dd>
          </div>
        ))}
      </dl>
      {reading && <Loading label={reading} />}
      {look.failure && <Notice tone="danger">{look.failure.message}</Notice>}
      {look.result && <Notice tone="warning">{t("exchange.import.nothing")}</Notice>}
      <div className="form-actions">
        <Button icon={FolderInput} aria-disabled={look.pending} onClick={() => look.run("export_directory")}>
          {t("exchange.import.folder")}
        </Button>
        <Button look="primary" icon={FileUp} aria-disabled={look.pending} autoFocus onClick={() => look.run("export")}>
          {t("exchange.import.file")}
        </Button>
      </div>
    </Dialog>
  );
}

function facts(conversation: OfferedConversation) {
  const { messages, updated_at } = conversation;
  const note = (["present", "departed", "doubtful", "grown"] as const).find((each) => conversation[each]);
  if (note) return t(`exchange.import.${note}`);
  const size = t("exchange.messages", { count: messages });
  return updated_at ? `${size} · ${formatDate(updated_at)}` : size;
}

function Preview({
  ticket,
  conversations,
  empty,
  onClose,
}: ConversationPreview & { ticket: Ticket; onClose: () => void }) {
  const client = useClient();
  const toasts = useToasts();
  const { workspace } = useSessionInfo();
  const [reading, follow] = useReading();
  // An export mixes all of the user's clients, so nothing is ticked for them.
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const options = useMemo(
    () =>
      conversations.map((each) => ({
        key: each.key,
        title: each.title,
        facts: facts(each),
        disabled: each.present,
        wary: each.departed || each.doubtful,
      })),
    [conversations],
  );
  const doubtful = conversations.filter((each) => each.doubtful && chosen.has(each.key)).length;
  const sources = formatList([...new Set(conversations.map(({ source }) => source))]);

  async function bringIn() {
    const request = { ticket, only: [...chosen] };
    const { imported } = await follow((onProgress) => client.change("import_conversations", request, onProgress));
    toasts.say(t("exchange.import.done", { count: imported }));
  }

  return (
    <FormDialog
      wide
      title={t("exchange.import.from", { sources })}
      submit={t("exchange.import.submit", { count: chosen.size })}
      disabled={chosen.size === 0}
      onSubmit={bringIn}
      onClose={onClose}
    >
      <p className="row">
        <Tile workspace={workspace} />
        <span className="grow">{t("exchange.import.into", { name: workspace.name })}</span>
      </p>
      <Picker options={options} chosen={chosen} onChange={setChosen} />
      {doubtful > 0 && <Notice tone="warning">{t("exchange.import.doubts", { count: doubtful })}</Notice>}
      {empty > 0 && <Notice>{t("exchange.import.empty", { count: empty })}</Notice>}
      {reading && <Working label={reading} />}
    </FormDialog>
  );
}
