// The mails and dated sentences of some folders, in order.

import { useVirtualizer } from "@tanstack/react-virtual";
import { CalendarOff, Mail, Strikethrough, Undo2 } from "lucide-react";
import { useRef } from "react";
import type { DatedEntry, DeskId } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { IconButton } from "../../kit/Button";
import { formatDate, formatFacts, formatPlace } from "../../kit/format";
import { PageHeader } from "../../kit/Page";
import { Empty, Loaded } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { sourceName, useSource } from "../source/source";
import { ItemActions } from "./ItemActions";
import { Unread } from "./Unread";

/** Without a time, it would be midnight in Greenwich, and the day before in the west. */
const formatDay = (day: string) => formatDate(`${day.slice(0, 10)}T12:00`);

export function ChronologyView({ id }: { id: DeskId }) {
  const read = useRead("show_chronology", { chronology: id });
  const { title = t("desk.kinds.chronology"), sources } = read.data ?? {};
  return (
    <>
      <PageHeader title={title} actions={<ItemActions item={id} kind="chronology" {...{ title, sources }} />} />
      <Loaded read={read}>
        {({ entries, unread }) => (
          <>
            <Unread documents={unread} />
            {entries.length > 0 ? (
              <Entries chronology={id} entries={entries} />
            ) : (
              <Empty icon={CalendarOff} title={t("desk.chronology.none")} text={t("desk.chronology.noneText")} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Entries({ chronology, entries }: { chronology: DeskId; entries: DatedEntry[] }) {
  const client = useClient();
  const toasts = useToasts();
  const { show } = useSource();
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- this component is not memoised
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 88,
    overscan: 4,
  });
  return (
    <div ref={scroller} className="page-scroll">
      <ol className="desk-list" style={{ height: list.getTotalSize() }} aria-label={t("desk.kinds.chronology")}>
        {list.getVirtualItems().map(({ index, start }) => {
          const entry = entries[index];
          if (!entry) return null;
          const { key, date, or_date, is_mail, text, document_id: document, sheet, span, struck } = entry;
          return (
            <li
              key={index}
              ref={list.measureElement}
              data-index={index}
              className={struck ? "dated struck" : "dated"}
              style={{ top: start }}
            >
              <strong>
                {formatDay(date)}
                {or_date && <span className="hint"> {t("desk.chronology.or", { date: formatDay(or_date) })}</span>}
              </strong>
              <button
                className="grow"
                onClick={() => show({ kind: "document", document, spot: { sheet, ...span }, aside: true })}
              >
                <span className={is_mail ? "clamped mail" : "clamped"} dir="auto">
                  {text}
                </span>
                <span className="hint row">
                  {is_mail && <Mail />}
                  <span className="clip">{formatFacts([sourceName(entry), formatPlace(entry.place)])}</span>
                </span>
              </button>
              <IconButton
                small
                icon={struck ? Undo2 : Strikethrough}
                label={t(struck ? "desk.chronology.unstrike" : "desk.chronology.strike")}
                onClick={() =>
                  toasts.attempt(client.change("strike_entry", { chronology, document, key, struck: !struck }))
                }
              />
            </li>
          );
        })}
      </ol>
    </div>
  );
}
