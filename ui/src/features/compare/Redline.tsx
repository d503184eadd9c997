// Both texts in one or side by side, beside the list of changes.

import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, useState } from "react";
import type { Change, Compared, Mark, Run } from "../../api/generated";
import { formatFacts, formatPlace } from "../../kit/format";
import { Rows } from "../../kit/Rows";
import { Badge } from "../../kit/states";
import { t } from "../../locales";

const TAGS = {
  same: "span",
  removed: "del",
  added: "ins",
  moved_away: "del",
  moved_here: "ins",
  removed_in_move: "del",
} as const;
const SETTLE_MS = 80;
const OLD: Mark[] = ["same", "removed", "moved_away"];
const NEW: Mark[] = ["same", "added", "moved_here"];

function placeOf({ added, moved, page, place, old_page, old_place }: Change): string {
  const [own, clause] = added || moved ? [page, place] : [old_page, old_place];
  return formatFacts([formatPlace(clause), own && t("documents.source.page", { page: own })]);
}

export function Redline({
  compared: { changes, paragraphs, renumbered },
  beside,
}: {
  compared: Compared;
  beside: boolean;
}) {
  const scroller = useRef<HTMLDivElement>(null);
  const [current, setCurrent] = useState(0);
  // eslint-disable-next-line react-hooks/incompatible-library -- this component is not memoised
  const list = useVirtualizer({
    count: paragraphs.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 90,
    overscan: 4,
  });
  const target = paragraphs.findIndex((runs) =>
    runs.some(({ change, mark }) => change === current && mark !== "moved_away"),
  );
  useEffect(() => {
    if (target < 0) return;
    list.scrollToOffset(list.getOffsetForIndex(target, "center")?.[0] ?? 0);
    // A paragraph may be higher than the window, and is laid out only now.
    const reveal = () =>
      scroller.current?.querySelector(".current:not(.moved_away)")?.scrollIntoView({ block: "center" });
    const timer = setTimeout(reveal, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [list, target, current, beside]);

  const line = (runs: Run[], only?: Mark[]) => (
    <p dir="auto">
      {runs.map(({ mark, text, change }, at) => {
        const Tag = TAGS[mark];
        return (
          (only?.includes(mark) ?? true) && (
            <Tag key={at} className={change === current ? `${mark} current` : mark}>
              {text}
            </Tag>
          )
        );
      })}
    </p>
  );

  return (
    <div className="redline">
      <nav className="redline-changes" aria-label={t("reader.compare.changes")}>
        <p role="status">
          <strong>
            {changes.length > 0 ? t("reader.compare.count", { count: changes.length }) : t("reader.compare.none")}
          </strong>
        </p>
        {renumbered.length > 0 && (
          <p className="hint">{t("reader.compare.renumbered", { count: renumbered.length })}</p>
        )}
        {changes.length > 0 && (
          <Rows label={t("reader.compare.changes")} items={changes} first={200}>
            {(change, at) => (
              <li key={at} aria-current={at === current || undefined}>
                <button onClick={() => setCurrent(at)} onFocus={() => setCurrent(at)}>
                  <span className="row hint">
                    {change.moved && <Badge tone="accent">{t("reader.compare.moved")}</Badge>}
                    <span className="clip">{placeOf(change)}</span>
                  </span>
                  <span className="clamped" dir="auto">
                    {change.moved ? (
                      change.added
                    ) : (
                      <>
                        {change.removed && <del className="removed">{change.removed.slice(0, 90)}</del>}{" "}
                        {change.added && <ins className="added">{change.added}</ins>}
                      </>
                    )}
                  </span>
                </button>
              </li>
            )}
          </Rows>
        )}
      </nav>
      <div ref={scroller} className="page-scroll" tabIndex={0} role="document" aria-label={t("reader.compare.name")}>
        <div
          className={beside ? "desk-list redline-text beside" : "desk-list redline-text"}
          style={{ height: list.getTotalSize() }}
        >
          {list.getVirtualItems().map(({ index, start }) => {
            const runs = paragraphs[index] ?? [];
            return (
              <div key={index} ref={list.measureElement} data-index={index} style={{ top: start }}>
                {line(runs, beside ? OLD : undefined)}
                {beside && line(runs, NEW)}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
