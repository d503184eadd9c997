// A whole document: its pages or its text, its outline, and a search in it.

import "./reader.css";

import { ChevronDown, ChevronLeft, ChevronRight, ChevronUp, ListTree, Type, ZoomIn, ZoomOut } from "lucide-react";
import { useDeferredValue, useMemo, useState } from "react";
import type { Excerpt, OpenedDocument, Stretch } from "../../api/generated";
import { useRead } from "../../api/session";
import { IconButton } from "../../kit/Button";
import { PRIVATE_INPUT, SearchField } from "../../kit/fields";
import { t } from "../../locales";
import { Unread } from "../desk/Unread";
import { Leaves } from "./Leaves";
import { Selection } from "./Selection";
import { leavesOf, locate, type Leaf, type Sought, type Spot } from "./text";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];

interface Props extends Sought {
  opened: OpenedDocument;
  spot?: Spot;
  /** What is searched for at first. */
  find?: string;
  onEvidence?: (excerpt: Excerpt) => void;
}

export function Reader({ opened, spot, find = "", page, passage, place, onEvidence }: Props) {
  const { document_id: document, revision, sheets } = opened;
  const sent = useMemo(() => spot ?? locate(opened, { page, passage, place }), [opened, spot, page, passage, place]);
  const where = JSON.stringify(sent);
  /** Where the member has gone since they were sent somewhere. */
  const [moved, setMoved] = useState<{ from: string; to: Spot } | null>(null);
  const current = moved && moved.from === where ? moved.to : sent;
  const move = (to: Spot) => setMoved({ from: where, to });
  const [zoom, setZoom] = useState(ZOOMS.indexOf(1));
  const [asText, setAsText] = useState(false);
  const [outlined, setOutlined] = useState(false);
  const [leaf, setLeaf] = useState<Leaf>();
  const [stretches, setStretches] = useState<Stretch[]>([]);
  const [typed, setTyped] = useState(find);
  const query = useDeferredValue(typed.trim());
  const found = useRead("list_matches", { query, version: { document, revision } }, { enabled: query !== "" });
  const matches = useMemo(() => (found.data ?? []).map(({ sheet, span }) => ({ sheet, ...span })), [found.data]);
  const drawn = opened.format === "pdf" && !asText;
  const leaves = useMemo(() => leavesOf(opened, drawn), [opened, drawn]);

  const at = matches.findIndex(({ sheet, start }) => sheet === current?.sheet && start === current.start);
  function step(by: number) {
    const next = matches.at(at < 0 ? Math.min(by, 0) : (at + by) % matches.length);
    if (next) move(next);
  }
  const sheet = leaf?.sheet ?? 0;
  const turnTo = (to: number) => sheets[to] && move({ sheet: to, start: 0, end: 0 });
  const turn = (to: number) => ({ "aria-disabled": !sheets[to], onClick: () => turnTo(to) });
  const zoomTo = (to: number) => ({ "aria-disabled": !ZOOMS[to], onClick: () => ZOOMS[to] && setZoom(to) });
  const outline = opened.outline.filter(({ kind, heading, level }) => kind !== "term" && (heading || level < 2));
  const counted = at < 0 ? t("reader.matches", { count: matches.length }) : `${at + 1} / ${matches.length}`;

  return (
    <>
      <div className="source-bar reader-bar">
        {outline.length > 0 && (
          <IconButton
            small
            icon={ListTree}
            label={t("reader.outline")}
            aria-expanded={outlined}
            onClick={() => setOutlined(!outlined)}
          />
        )}
        <SearchField
          label={t("reader.find")}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && step(event.shiftKey ? -1 : 1)}
        />
        <span role="status">{query && (found.data || found.error) && counted}</span>
        {matches.length > 0 && (
          <>
            <IconButton small icon={ChevronUp} label={t("reader.previous")} onClick={() => step(-1)} />
            <IconButton small icon={ChevronDown} label={t("reader.next")} onClick={() => step(1)} />
          </>
        )}
      </div>
      {!opened.is_current && (
        <p className="source-standing" role="note">
          {t("documents.source.older", { revision })}
        </p>
      )}
      {opened.incomplete && <Unread documents={[opened]} />}
      {outlined && (
        <nav className="reader-outline" aria-label={t("reader.outline")}>
          {outline.map(({ number, heading, level, sheet, start }, index) => (
            <button
              key={index}
              className="nav-entry"
              style={{ paddingInlineStart: 10 + 14 * level }}
              onClick={() => move({ sheet, start, end: start + Math.max(number.length, 1) })}
            >
              <span className="grow clip" dir="auto">{`${number} ${heading}`}</span>
              <span className="hint">{sheets[sheet]?.page}</span>
            </button>
          ))}
        </nav>
      )}
      <Leaves
        key={String(drawn)}
        {...{ opened, leaves, current }}
        zoom={ZOOMS[zoom] ?? 1}
        others={matches}
        onLeaf={setLeaf}
        onSelect={setStretches}
      />
      <Selection {...{ opened, stretches, onEvidence }} />
      <div className="source-tools">
        {sheets.length > 1 && (
          <>
            <IconButton small icon={ChevronLeft} label={t("documents.source.previous")} {...turn(sheet - 1)} />
            <IconButton small icon={ChevronRight} label={t("documents.source.next")} {...turn(sheet + 1)} />
            <span className="hint" role="status">
              {t("documents.source.pageOf", { page: sheet + 1, pages: sheets.length })}
            </span>
            <input
              className="input reader-go"
              inputMode="numeric"
              aria-label={t("reader.goToPage")}
              placeholder={t("reader.goTo")}
              {...PRIVATE_INPUT}
              onKeyDown={({ key, currentTarget }) => key === "Enter" && turnTo(Number(currentTarget.value) - 1)}
            />
          </>
        )}
        <span className="grow" />
        {opened.format === "pdf" && (
          <IconButton
            small
            icon={Type}
            label={t("reader.asText")}
            aria-pressed={asText}
            onClick={() => setAsText(!asText)}
          />
        )}
        <IconButton small icon={ZoomOut} label={t("reader.smaller")} {...zoomTo(zoom - 1)} />
        <IconButton small icon={ZoomIn} label={t("reader.larger")} {...zoomTo(zoom + 1)} />
      </div>
    </>
  );
}
