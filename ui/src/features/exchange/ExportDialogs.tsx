// Exporting one conversation, a selection, or the whole workspace. No export is encrypted.

import { LockOpen, MessagesSquare } from "lucide-react";
import { useMemo, useState } from "react";
import type { ConversationId, ExportFormat, Lost } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { FormDialog, STAY } from "../../kit/Dialog";
import { Choice, Select } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { dateStamp, formatDate, formatList } from "../../kit/format";
import { Empty, Loaded, Notice, Working } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { LostList } from "../backups/Damage";
import { Picker } from "./Picker";

const EXTENSIONS: Record<ExportFormat, string> = { docx: "docx", html: "html", markdown: "md", json: "json" };
const FORMATS = Object.keys(EXTENSIONS) as ExportFormat[];

const formatOf = (values: Values) => values("format") as ExportFormat;

interface Props {
  onClose: () => void;
}

function Formats() {
  return (
    <div className="card" role="radiogroup" aria-label={t("exchange.export.format")}>
      {FORMATS.map((format, index) => (
        <Choice
          key={format}
          type="radio"
          name="format"
          value={format}
          label={t(`exchange.formats.${format}.name`)}
          hint={t(`exchange.formats.${format}.hint`)}
          defaultChecked={index === 0}
          autoFocus={index === 0}
        />
      ))}
    </div>
  );
}

export function Unencrypted() {
  return (
    <Notice tone="warning" icon={LockOpen}>
      {t("exchange.export.unencrypted")}
    </Notice>
  );
}

export function ExportOneDialog({
  conversation,
  title,
  onClose,
}: Props & { conversation: ConversationId; title: string }) {
  const client = useClient();
  const toasts = useToasts();

  async function save(values: Values) {
    const format = formatOf(values);
    const ticket = await client.pick({ kind: "save", name: `${title}.${EXTENSIONS[format]}` });
    if (!ticket) return STAY;
    await client.call("export_conversation", { conversation, format, ticket });
    toasts.say(t("exchange.export.done"));
  }

  return (
    <FormDialog title={t("exchange.export.one")} submit={t("exchange.export.submit")} onSubmit={save} onClose={onClose}>
      <Formats />
      <Unencrypted />
    </FormDialog>
  );
}

/** Gives the action that writes an archive, and its progress to show. */
function useArchive() {
  const client = useClient();
  const toasts = useToasts();
  const { name } = useSessionInfo().workspace;
  const [progress, setProgress] = useState<{ done: number; total: number } | null>(null);
  const [leftOut, setLeftOut] = useState<Lost[]>([]);

  async function save(format: ExportFormat, conversations?: ConversationId[]) {
    const ticket = await client.pick({ kind: "save", name: `${name} ${dateStamp()}.zip` });
    if (!ticket) return STAY;
    const exported = await client
      .call("export_archive", { conversations, format, ticket }, (news) => news.kind === "export" && setProgress(news))
      .finally(() => setProgress(null));
    setLeftOut(exported.left_out);
    if (exported.left_out.length > 0) return STAY;
    const documents = exported.originals + exported.texts;
    const counts = [t("trash.counts.conversation", { count: exported.conversations })];
    if (documents > 0) counts.push(t("trash.counts.document", { count: documents }));
    toasts.say(t("exchange.export.doneArchive", { what: formatList(counts) }));
  }

  const incomplete = leftOut.length > 0 && (
    <Notice tone="warning">
      <LostList heading={t("backups.damage.leftOut")} lost={leftOut} />
    </Notice>
  );
  return [
    save,
    progress ? <Working label={t("exchange.export.progress", progress)} {...progress} /> : incomplete,
  ] as const;
}

export function ExportWorkspaceDialog({ onClose }: Props) {
  const { name, shared } = useSessionInfo().workspace;
  const [save, progress] = useArchive();
  return (
    <FormDialog
      title={t("exchange.export.all")}
      submit={t("exchange.export.submit")}
      onSubmit={(values) => save(formatOf(values))}
      onClose={onClose}
    >
      <p>{t(shared ? "exchange.export.allSharedText" : "exchange.export.allText", { name })}</p>
      <Formats />
      <Unencrypted />
      {progress}
    </FormDialog>
  );
}

export function ExportSomeDialog({ onClose }: Props) {
  const read = useRead("list_conversations", {});
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [save, progress] = useArchive();
  const options = useMemo(
    () => read.data?.map(({ id, title, updated_at }) => ({ key: id, title, facts: formatDate(updated_at) })) ?? [],
    [read.data],
  );
  const chosen = options.map(({ key }) => key).filter((key) => ticked.has(key));
  return (
    <FormDialog
      wide
      title={t("exchange.export.some")}
      submit={t("exchange.export.submit")}
      disabled={chosen.length === 0}
      onSubmit={(values) => save(formatOf(values), chosen)}
      onClose={onClose}
    >
      <Loaded read={read}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty icon={MessagesSquare} title={t("exchange.export.nothing")} />
          ) : (
            <>
              <Picker options={options} chosen={new Set(chosen)} onChange={setTicked} />
              <Select name="format" label={t("exchange.export.format")} hint={t("exchange.export.zipHint")}>
                {FORMATS.map((format) => (
                  <option key={format} value={format}>
                    {t(`exchange.formats.${format}.name`)}
                  </option>
                ))}
              </Select>
              <Unencrypted />
            </>
          )
        }
      </Loaded>
      {progress}
    </FormDialog>
  );
}
