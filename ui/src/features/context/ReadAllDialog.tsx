// Asks which document or attachment the next question is to read all of.

import { FileText, Paperclip } from "lucide-react";
import { useDeferredValue, useState } from "react";
import type { DocumentId } from "../../api/generated";
import { useRead } from "../../api/session";
import { Dialog } from "../../kit/Dialog";
import { SearchField } from "../../kit/fields";
import { formatFacts, matches } from "../../kit/format";
import { t } from "../../locales";
import type { Outline } from "../chat/conversation";
import { useDrafts, type DraftKey } from "../chat/drafts";
import { focusComposer } from "../composer/focus";
import { among, useSearchable } from "./sources";

const SHOWN = 50;

interface Props {
  id: DraftKey;
  conversation: Outline | undefined;
  onClose: () => void;
}

export function ReadAllDialog({ id, conversation, onClose }: Props) {
  const drafts = useDrafts();
  const searchable = useSearchable() ?? [];
  const folders = useRead("list_folders", {}).data ?? [];
  const [filter, setFilter] = useState("");
  const typed = useDeferredValue(filter);
  const all = [
    ...(conversation?.attachments ?? []),
    ...among(searchable, folders, conversation?.sources ?? { kind: "all" }),
  ];
  const found = typed ? all.filter(({ name }) => matches(name, typed)) : all;

  function choose(document: DocumentId) {
    drafts.chooseWhole(id, document);
    onClose();
    focusComposer();
  }

  return (
    <Dialog wide title={t("context.readAll.choose")} onClose={onClose}>
      <p className="hint">{t("context.readAll.text")}</p>
      <SearchField
        autoFocus
        label={t("documents.filter")}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={(event) => {
          const first = event.key === "Enter" && all.find(({ name }) => matches(name, filter));
          if (!first) return;
          event.preventDefault();
          choose(first.id);
        }}
      />
      <ul className="pick-list" aria-label={t("documents.title")}>
        {found.slice(0, SHOWN).map((entry) => (
          <li key={entry.id}>
            <button className="nav-entry" onClick={() => choose(entry.id)}>
              {"folder" in entry ? <FileText /> : <Paperclip />}
              <span className="grow clip">{entry.name}</span>
              <span className="hint clip">
                {formatFacts([
                  "folder" in entry && entry.folder,
                  entry.pages && t("documents.pages", { count: entry.pages }),
                ])}
              </span>
            </button>
          </li>
        ))}
        {found.length === 0 && (
          <li className="hint">{t(all.length > 0 ? "documents.empty.noMatch" : "context.readAll.none")}</li>
        )}
        {found.length > SHOWN && <li className="hint">{t("context.readAll.more", { count: found.length - SHOWN })}</li>}
      </ul>
    </Dialog>
  );
}
