// A document's clauses, sections and defined terms, each of which opens the place where it stands.

import { ListTree } from "lucide-react";
import { useDeferredValue, useState } from "react";
import type { Document, OutlineEntry } from "../../api/generated";
import { useRead } from "../../api/session";
import { Dialog } from "../../kit/Dialog";
import { SearchField } from "../../kit/fields";
import { matches, nameOrder } from "../../kit/format";
import { Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { useSource } from "../source/source";

/** More would make the dialog slow, and the filter finds the rest. */
const MOST_SHOWN = 500;

interface Props {
  document: Pick<Document, "id" | "name">;
  onClose: () => void;
}

export function OutlineDialog({ document, onClose }: Props) {
  const { show } = useSource();
  const read = useRead("read_outline", { document: document.id });
  const [filter, setFilter] = useState("");
  const typed = useDeferredValue(filter);

  function open({ page, text }: OutlineEntry) {
    onClose();
    show({ kind: "document", document: document.id, page, passage: text });
  }

  function lists(entries: OutlineEntry[]) {
    const found = entries.filter(({ number, heading }) => matches(`${number} ${heading}`, typed));
    const order = nameOrder();
    const terms = found.filter(({ kind }) => kind === "term").sort((a, b) => order(a.heading, b.heading));
    if (found.length === 0) return <p className="hint">{t("documents.outline.noMatch")}</p>;
    return (
      <div className="outline">
        <Entries
          title={t("documents.outline.clauses")}
          entries={found.filter(({ kind }) => kind !== "term")}
          onOpen={open}
        />
        <Entries title={t("documents.outline.terms")} entries={terms} onOpen={open} />
      </div>
    );
  }

  return (
    <Dialog wide title={t("documents.outline.title", { name: document.name })} onClose={onClose}>
      <Loaded read={read}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty icon={ListTree} title={t("documents.outline.none")} text={t("documents.outline.noneText")} />
          ) : (
            <>
              <SearchField
                label={t("documents.outline.filter")}
                value={filter}
                onChange={(event) => setFilter(event.target.value)}
                autoFocus
              />
              {lists(entries)}
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}

interface EntriesProps {
  title: string;
  entries: OutlineEntry[];
  onOpen: (entry: OutlineEntry) => void;
}

function Entries({ title, entries, onOpen }: EntriesProps) {
  if (entries.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3 className="hint">{title}</h3>
      <ol>
        {entries.slice(0, MOST_SHOWN).map((entry, index) => (
          <li key={index}>
            <button className="row" onClick={() => onOpen(entry)}>
              <span className="grow clip" dir="auto" style={{ paddingInlineStart: `${Math.min(entry.level, 6)}em` }}>
                {entry.number && <strong>{entry.number}</strong>} {entry.heading}
              </span>
              {entry.page !== null && <span className="hint">{t("documents.source.page", { page: entry.page })}</span>}
            </button>
          </li>
        ))}
      </ol>
      {entries.length > MOST_SHOWN && (
        <p className="hint">{t("documents.outline.more", { more: entries.length - MOST_SHOWN })}</p>
      )}
    </section>
  );
}
