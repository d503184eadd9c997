// A document's leaves in one long column, of which only those in view are laid out.

import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { OpenedDocument, Stretch } from "../../api/generated";
import { t } from "../../locales";
import { DrawnLeaf, PROPORTION } from "./DrawnLeaf";
import { leafAt, selected, wordsOf, type Leaf } from "./text";
import { TextLeaf, type Highlights } from "./TextLeaf";

/** Around a leaf, in pixels. */
const MARGIN = 32;

interface Props extends Highlights {
  opened: OpenedDocument;
  leaves: Leaf[];
  zoom: number;
  onLeaf: (leaf: Leaf | undefined) => void;
  onSelect: (stretches: Stretch[]) => void;
}

export function Leaves({ opened, leaves, zoom, current, others, onLeaf, onSelect }: Props) {
  "use no memo";
  const scroller = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(480);
  const width = Math.round(Math.min(room - MARGIN, 960) * zoom);
  // eslint-disable-next-line react-hooks/incompatible-library -- this component is not memoised
  const column = useVirtualizer({
    count: leaves.length,
    getScrollElement: () => scroller.current,
    estimateSize(index) {
      const { drawn, start, end } = leaves[index] ?? { drawn: false, start: 0, end: 0 };
      return MARGIN + (drawn ? width * PROPORTION : ((end - start) * 190 * zoom * zoom) / room);
    },
    overscan: 1,
  });
  const items = column.getVirtualItems();
  const top = items.find(({ end }) => end > (column.scrollOffset ?? 0) + 2 * MARGIN)?.index ?? 0;
  const tell = useEffectEvent(() => onLeaf(leaves[top]));
  const select = useEffectEvent(() => scroller.current && onSelect(selected(scroller.current, opened)));
  const target = useEffectEvent(() => (current ? leafAt(leaves, current) : null));
  const relay = useEffectEvent(() => {
    column.measure();
    scroller.current?.querySelectorAll("[data-index]").forEach(column.measureElement);
    if (top > 0) column.scrollToOffset(column.getOffsetForIndex(top, "start")?.[0] ?? 0);
  });

  useEffect(() => tell(), [top]);
  useEffect(() => relay(), [width, zoom]);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setRoom(entry.contentRect.width));
    const listener = () => select();
    if (scroller.current) observer.observe(scroller.current);
    document.addEventListener("selectionchange", listener);
    return () => {
      observer.disconnect();
      document.removeEventListener("selectionchange", listener);
    };
  }, []);

  // The highlight exists only once its leaf is laid out, and on a drawn page once its words are placed.
  const { sheet, start, end } = current ?? {};
  useEffect(() => {
    const [index, root] = [target(), scroller.current];
    if (index === null || !root) return;
    const reveal = () => {
      const mark = root.querySelector("mark");
      mark?.scrollIntoView({ block: "center" });
      if (mark) observer.disconnect();
      return mark !== null;
    };
    const observer = new MutationObserver(reveal);
    if (reveal()) return;
    column.scrollToOffset(column.getOffsetForIndex(index, "start")?.[0] ?? 0);
    observer.observe(root, { subtree: true, childList: true });
    const timer = setTimeout(() => observer.disconnect(), 5000);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
    };
  }, [column, sheet, start, end, room]);

  return (
    <div
      ref={scroller}
      className="reader-scroll"
      tabIndex={0}
      role="document"
      aria-label={t("documents.source.text")}
      onCopy={(event) => {
        const stretches = selected(event.currentTarget, opened);
        if (stretches.length === 0) return;
        event.clipboardData.setData("text/plain", wordsOf(stretches));
        event.preventDefault();
      }}
    >
      <div className="reader-column" style={{ height: column.getTotalSize(), fontSize: `${zoom}em` }}>
        {items.map(({ index, start: offset }) => {
          const leaf = leaves[index];
          if (!leaf) return null;
          const text = opened.sheets[leaf.sheet]?.text ?? "";
          const plain = <TextLeaf {...{ leaf, text, current, others }} code={opened.format === "code"} />;
          return (
            <div
              key={index}
              ref={column.measureElement}
              data-index={index}
              className="reader-leaf"
              style={{ top: offset }}
            >
              {!leaf.drawn && leaf.start === 0 && leaf.page !== null && opened.sheets.length > 1 && (
                <p className="reader-number">{t("documents.source.page", { page: leaf.page })}</p>
              )}
              {leaf.drawn && leaf.page !== null ? (
                <DrawnLeaf {...{ opened, width, current, others }} page={leaf.page}>
                  {plain}
                </DrawnLeaf>
              ) : (
                plain
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
