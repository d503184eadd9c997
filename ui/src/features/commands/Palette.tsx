// A field that finds a place or an action by a few letters of its name.

import "./commands.css";

import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "../../kit/Dialog";
import { SearchField } from "../../kit/fields";
import { matches } from "../../kit/format";
import { t } from "../../locales";

export interface Entry {
  id: string;
  label: string;
  /** It tells namesakes apart, and is searched too. */
  folder?: string;
  icon: ReactNode;
  /** What it is, or its keys. */
  note?: string;
  run: () => void;
}

const SHOWN = 50;

/** It stops at a full list, as a workspace may have tens of thousands of documents. */
function find(entries: Entry[], query: string): Entry[] {
  const words = query.split(/\s+/);
  const found: Entry[] = [];
  for (const entry of entries) {
    const text = `${entry.label} ${entry.folder ?? ""}`;
    if (words.every((word) => matches(text, word))) found.push(entry);
    if (found.length === SHOWN) break;
  }
  return found;
}

export function Palette({ entries, onClose }: { entries: Entry[]; onClose: () => void }) {
  const id = useId();
  const [query, setQuery] = useState("");
  const [wanted, setWanted] = useState(0);
  const found = find(entries, query);
  const at = Math.min(wanted, found.length - 1);
  const current = useRef<HTMLLIElement>(null);
  useEffect(() => void current.current?.scrollIntoView({ block: "nearest" }), [at, query]);

  function choose({ run }: Entry) {
    // Nothing behind a dialog can take the keyboard, so this one goes first.
    flushSync(onClose);
    run();
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    if (step !== 0 && found.length > 0) setWanted((at + step + found.length) % found.length);
    else if (event.key === "Enter" && found[at]) choose(found[at]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog wide title={t("common.palette.title")} onClose={onClose}>
      <SearchField
        autoFocus
        type="text"
        role="combobox"
        label={t("common.palette.label")}
        aria-autocomplete="list"
        aria-expanded={found.length > 0}
        aria-controls={id}
        aria-activedescendant={found.length > 0 ? `${id}-${at}` : undefined}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setWanted(0);
        }}
        onKeyDown={onKeyDown}
      />
      <ul id={id} className="palette" role="listbox" aria-label={t("common.palette.results")} hidden={at < 0}>
        {found.map((entry, index) => (
          <li
            key={entry.id}
            ref={index === at ? current : undefined}
            id={`${id}-${index}`}
            className="menu-item"
            role="option"
            aria-selected={index === at}
            onClick={() => choose(entry)}
          >
            {entry.icon}
            <span className="grow clip">
              <bdi>{entry.label}</bdi> {entry.folder && <bdi className="hint">{entry.folder}</bdi>}
            </span>
            {entry.note && <kbd aria-hidden data-keys={entry.note} />}
          </li>
        ))}
      </ul>
      {at < 0 && (
        <p className="hint" role="status">
          {t("common.palette.none")}
        </p>
      )}
    </Dialog>
  );
}
