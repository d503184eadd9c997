// The member's conversations: the pinned ones, then the rest by date. The archive and a search take their place.

import "./history.css";

import { Archive } from "lucide-react";
import { memo, useRef, useState } from "react";
import type { ConversationEntry } from "../../api/generated";
import { useRead } from "../../api/session";
import { go, usePlace } from "../../app/place";
import { Button, IconButton } from "../../kit/Button";
import { SearchField } from "../../kit/fields";
import { useShortcut } from "../../kit/shortcuts";
import { Loaded } from "../../kit/states";
import { useStore } from "../../kit/store";
import { t } from "../../locales";
import { useDrafts } from "../chat/drafts";
import { ExchangeMenu } from "../exchange/ExchangeMenu";
import { ConversationMenu } from "./ConversationMenu";
import { groupByDate } from "./dateGroups";
import { HistorySearch } from "./HistorySearch";
import { moveFocus } from "./moveFocus";

const PAGE = 200;

export function History() {
  const [query, setQuery] = useState("");
  const [archived, setArchived] = useState(false);
  const anyArchived = (useRead("list_conversations", { archived: true, limit: 1 }).data?.length ?? 0) > 0;
  const field = useRef<HTMLInputElement>(null);
  useShortcut("searchHistory", () => field.current?.select());
  return (
    <nav className="history" aria-label={t("chat.history.title")} onKeyDown={moveFocus}>
      <div className="row history-bar">
        <SearchField
          ref={field}
          label={t("chat.history.search")}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={({ key }) => key === "Escape" && setQuery("")}
        />
        {(anyArchived || archived) && !query && (
          <IconButton
            small
            icon={Archive}
            label={t("chat.history.showArchive")}
            aria-pressed={archived}
            onClick={() => setArchived(!archived)}
          />
        )}
        {!query && <ExchangeMenu />}
      </div>
      <div className="history-scroll">
        {query.trim() ? <HistorySearch query={query.trim()} /> : <List key={String(archived)} archived={archived} />}
      </div>
    </nav>
  );
}

function List({ archived }: { archived: boolean }) {
  const [reach, setReach] = useState({ limit: PAGE });
  const read = useRead("list_conversations", { archived }, { reach });
  // "New conversation" already leads to this one.
  const prepared = useStore(useDrafts().prepared);
  return (
    <Loaded read={read}>
      {(entries) => (
        <>
          {entries.length === 0 && (
            <p className="history-empty">{t(archived ? "chat.history.archiveEmpty" : "chat.history.empty")}</p>
          )}
          <Entries entries={entries.filter(({ id }) => id !== prepared)} archived={archived} />
          {entries.length >= reach.limit && (
            <Button small look="quiet" onClick={() => setReach({ limit: reach.limit + PAGE })}>
              {t("common.showMore")}
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}

function Entries({ entries, archived }: { entries: ConversationEntry[]; archived: boolean }) {
  const place = usePlace();
  const groups: [string, ConversationEntry[]][] = archived
    ? [[t("chat.history.archived"), entries]]
    : [
        [t("chat.history.pinned"), entries.filter(({ pinned }) => pinned)],
        ...groupByDate(
          entries.filter(({ pinned }) => !pinned),
          new Date(),
        ),
      ];
  // Tab stops at one conversation, so that a long history is quickly passed. The arrow keys reach the rest.
  const [focused, setFocused] = useState(place.id);
  const tabStop = (entries.find(({ id }) => id === focused) ?? groups.flatMap(([, group]) => group)[0])?.id;
  return groups.map(
    ([heading, group]) =>
      group.length > 0 && (
        <div key={heading}>
          <h2>{heading}</h2>
          <ul aria-label={heading}>
            {group.map((entry) => (
              <Entry
                key={entry.id}
                entry={entry}
                current={place.view === "chat" && place.id === entry.id}
                tabStop={entry.id === tabStop}
                onFocus={setFocused}
              />
            ))}
          </ul>
        </div>
      ),
  );
}

interface EntryProps {
  entry: ConversationEntry;
  current: boolean;
  tabStop: boolean;
  onFocus: (id: string) => void;
}

const Entry = memo(function Entry({ entry, current, tabStop, onFocus }: EntryProps) {
  const { id } = entry;
  const title = entry.title || t("chat.history.untitled");
  return (
    <li>
      <button
        className="nav-entry"
        aria-current={current ? "page" : undefined}
        tabIndex={tabStop ? 0 : -1}
        onFocus={() => onFocus(id)}
        onClick={() => go("chat", id)}
      >
        <span className="clip" dir="auto">
          {title}
        </span>
      </button>
      <ConversationMenu entry={entry} label={t("common.actionsFor", { name: title })} excludeFromTabOrder={!tabStop} />
    </li>
  );
});
