// The documents to which the next question is confined: those that it names, those of the turn before, or those that
// are picked after an @.

import { FileSearch, FileText, Folder, X } from "lucide-react";
import { useEffect, useState } from "react";
import type { ConversationId, NamedDocument } from "../../api/generated";
import { useRead } from "../../api/session";
import { IconButton } from "../../kit/Button";
import { matches } from "../../kit/format";
import { t } from "../../locales";
import { focusComposer } from "./focus";

const PAUSE_MS = 300;
/** Names are looked for in no more of a question. */
const READ = 1000;
const MOST_CHIPS = 4;
const MOST_OFFERED = 6;
const MENTION = /(?<=^|\s)@([^@\n]{0,60})$/;

interface Props {
  conversation: ConversationId | null;
  text: string;
  /** Whether an answer is being written, whose scope the next question keeps. */
  writing: boolean;
  /** `null` leaves it to Carrel. */
  chosen: NamedDocument[] | null;
  onChoose: (documents: NamedDocument[]) => void;
  onText: (text: string) => void;
}

export function Scope({ conversation, text, writing, chosen, onChoose, onText }: Props) {
  const [reach, setReach] = useState({ question: "" });
  useEffect(() => {
    const timer = setTimeout(() => setReach({ question: text.slice(0, READ) }), text ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [text, writing]);
  const understood = useRead("understand_question", { conversation, question: "" }, { reach });
  const mention = MENTION.exec(text);
  const listed = useRead("list_documents", { deleted: false }, { enabled: mention !== null || chosen !== null }).data;
  // A choice names only what may still be listed.
  const isListed = ({ id }: NamedDocument) => listed?.some((document) => document.id === id) ?? true;
  const scope = chosen?.filter(isListed) ?? understood.data ?? [];

  function choose(documents: NamedDocument[]) {
    onChoose(documents);
    focusComposer();
  }

  function pick(documents: NamedDocument[]) {
    onText(text.replace(MENTION, ""));
    choose([...(chosen ?? []).filter(({ id }) => !documents.some((other) => other.id === id)), ...documents]);
  }

  const active = mention ? (listed ?? []).filter(({ state, right }) => state === "active" && right !== "discover") : [];
  const folders = [...new Set(active.map(({ folder }) => folder))].filter(Boolean).map((path) => ({
    key: path,
    icon: Folder,
    name: path,
    documents: () => active.filter(({ folder }) => `${folder}/`.startsWith(`${path}/`)),
  }));
  const files = active.map((one) => ({ key: one.id, icon: FileText, name: one.name, documents: () => [one] }));
  const offered = [...folders, ...files].filter(({ name }) => matches(name, mention?.[1] ?? "")).slice(0, MOST_OFFERED);
  const chips =
    scope.length > MOST_CHIPS
      ? [{ key: "all", name: t("chat.scope.count", { count: scope.length }), rest: [] }]
      : scope.map(({ id, name }) => ({ key: id, name, rest: scope.filter((other) => other.id !== id) }));

  return (
    <>
      {chips.length > 0 && (
        <ul className="chips" aria-label={t("chat.scope.list")}>
          {chips.map(({ key, name, rest }) => (
            <li key={key} className="chip accent" title={t("chat.scope.list")}>
              <FileSearch />
              <span className="clip">{name}</span>
              <IconButton small icon={X} label={t("chat.scope.remove", { name })} onClick={() => choose(rest)} />
            </li>
          ))}
        </ul>
      )}
      {offered.length > 0 && (
        <ul className="chips" aria-label={t("chat.scope.offered")}>
          {offered.map(({ key, icon: Icon, name, documents }) => (
            <li key={key} className="chip offered">
              <Icon />
              <button className="clip" onClick={() => pick(documents())}>
                {name}
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
