// A review's cells. Only those in view are read and laid out.

import { useVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import { TriangleAlert } from "lucide-react";
import { useEffect, useRef, useState, type KeyboardEvent, type RefObject } from "react";
import type { Cell, DeskId, ReviewColumn, RowEntry, RowOrder } from "../../api/generated";
import { useRead } from "../../api/session";
import { formatPlace } from "../../kit/format";
import { t } from "../../locales";
import { unreadText } from "../desk/Unread";
import { useSource } from "../source/source";
import { ColumnMenu } from "./ColumnMenu";
import { CellMarks, useDeciding } from "./deciding";
import { withoutHeading } from "./heading";

/** In pixels, as in `reviews.css`. */
const [ROW, HEAD, COLUMN, NAMES] = [96, 40, 250, 190];
/** So many rows are read at once. */
const BLOCK = 8;

const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-BLOCK, 0],
  PageDown: [BLOCK, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
  Enter: [0, 0],
};

interface Props {
  review: DeskId;
  columns: ReviewColumn[];
  rows: RowEntry[];
  order: RowOrder | null;
  onOrder: (order: RowOrder) => void;
}

export function Grid({ review, columns, rows, order, onOrder }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const activeCell = useRef<Cell>(undefined);
  const { show } = useSource();
  const { dialog, rule, begin } = useDeciding();
  const [active, setActive] = useState<{ document: string; column: string } | null>(null);
  const getScrollElement = () => scroller.current;
  // eslint-disable-next-line react-hooks/incompatible-library -- this component is not memoised
  const down = useVirtualizer({
    count: rows.length,
    getScrollElement,
    estimateSize: () => ROW,
    paddingStart: HEAD,
    scrollPaddingStart: HEAD,
    overscan: 2,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement,
    estimateSize: () => COLUMN,
    paddingStart: NAMES,
    scrollPaddingStart: NAMES,
    overscan: 1,
  });
  const row = rows.findIndex(({ document_id }) => document_id === active?.document);
  const column = columns.findIndex(({ id }) => id === active?.column);
  const room = across.scrollRect?.width;
  useEffect(() => {
    if (row < 0 || column < 0) return;
    down.scrollToIndex(row);
    across.scrollToIndex(column);
  }, [down, across, row, column, room]);

  function open(row: number, column: number) {
    const within = <T,>(items: T[], at: number) => items[Math.max(0, Math.min(at, items.length - 1))];
    const [document, id] = [within(rows, row)?.document_id, within(columns, column)?.id];
    if (!document || !id) return;
    setActive({ document, column: id });
    show({ kind: "cell", review, document, column: id });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    const [step, key] = [STEPS[event.key], event.key.toLowerCase()];
    const name = active && row >= 0 && column >= 0 ? { review, ...active } : null;
    if (step) open(name ? row + step[0] : 0, name ? column + step[1] : 0);
    else if (key === "escape") show(null);
    else if (!name) return;
    else if (key === "c" || key === "n") {
      rule(name, { kind: key === "c" ? "confirm" : "absent" });
      if (column + 1 < columns.length) open(row, column + 1);
      else if (row + 1 < rows.length) open(row + 1, 0);
    } else if (key === "e" || key === "p") begin(key === "e" ? "correct" : "pin", name, activeCell.current?.value);
    else if (/^[1-9]$/.test(key)) rule(name, { kind: "choose", number: Number(key) });
    else return;
    event.preventDefault();
  }

  const [lines, shown] = [down.getVirtualItems(), across.getVirtualItems()];
  const blocks = [...new Set(lines.map(({ index }) => Math.floor(index / BLOCK)))];
  const isInView = lines.some(({ index }) => index === row) && shown.some(({ index }) => index === column);
  const sorted = (id: string | null) =>
    order?.column === id ? (order.descending ? "descending" : "ascending") : undefined;
  return (
    <>
      <div
        ref={scroller}
        className="review-grid"
        role="grid"
        tabIndex={0}
        aria-label={t("desk.kinds.review")}
        aria-describedby="review-keys"
        aria-rowcount={rows.length + 1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={isInView ? `cell-${row}-${column}` : undefined}
        onKeyDown={onKeyDown}
      >
        <div
          role="rowgroup"
          style={{ position: "relative", height: down.getTotalSize(), width: across.getTotalSize() }}
        >
          <div role="row" className="review-head" aria-rowindex={1}>
            <div role="columnheader" className="review-name" aria-colindex={1} aria-sort={sorted(null)}>
              <span className="grow clip">{t("desk.review.document")}</span>
              <ColumnMenu review={review} at={-1} onOrder={onOrder} />
            </div>
            {shown.map(({ index, start }) => {
              const own = columns[index];
              return (
                own && (
                  <div
                    key={own.id}
                    role="columnheader"
                    className="review-cell"
                    aria-colindex={index + 2}
                    aria-sort={sorted(own.id)}
                    style={{ left: start }}
                  >
                    <span className="grow clip" dir="auto" title={own.question}>
                      {own.label}
                    </span>
                    <ColumnMenu review={review} column={own} at={index} onOrder={onOrder} />
                  </div>
                )
              );
            })}
          </div>
          {blocks.map((block) => (
            <Block
              key={block}
              {...{ review, columns, shown, row, column, activeCell }}
              rows={rows.slice(block * BLOCK, (block + 1) * BLOCK)}
              lines={lines.filter(({ index }) => Math.floor(index / BLOCK) === block)}
              onOpen={open}
            />
          ))}
        </div>
      </div>
      <p id="review-keys" className="hint review-keys">
        {t("desk.review.keys")}
      </p>
      {dialog}
    </>
  );
}

interface BlockProps extends Pick<Props, "review" | "columns" | "rows"> {
  lines: VirtualItem[];
  shown: VirtualItem[];
  /** Of the active cell. */
  row: number;
  column: number;
  activeCell: RefObject<Cell | undefined>;
  onOpen: (row: number, column: number) => void;
}

function Block({ review, columns, rows, lines, shown, row, column, activeCell: activeRef, onOpen }: BlockProps) {
  const { data, refetch } = useRead("show_review", { review, documents: rows.map(({ document_id }) => document_id) });
  const open = rows.map((entry) => entry.open).join();
  useEffect(() => void refetch({ cancelRefetch: false }), [open, refetch]);
  const rowAt = (index: number) =>
    data?.rows.find(({ document_id }) => document_id === rows[index % BLOCK]?.document_id);
  const cellAt = (index: number, at: number) =>
    rowAt(index)?.cells[data?.columns.findIndex(({ id }) => id === columns[at]?.id) ?? -1];
  useEffect(() => {
    if (lines.some(({ index }) => index === row)) activeRef.current = cellAt(row, column);
  });

  return lines.map(({ index, start }) => {
    const [own, name] = [rowAt(index), rows[index % BLOCK]?.name];
    return (
      <div key={index} role="row" className="review-row" aria-rowindex={index + 2} style={{ top: start }}>
        <div role="rowheader" className="review-name" aria-colindex={1} title={name}>
          <span className="clamped" dir="auto">
            {name}
          </span>
          {own?.incomplete && <TriangleAlert role="img" aria-label={unreadText(own)} />}
        </div>
        {shown.map(({ index: at, start: left }) => {
          const cell = cellAt(index, at);
          const first = cell?.citations[0];
          return (
            <div
              key={at}
              id={`cell-${index}-${at}`}
              role="gridcell"
              className={`review-cell ${cell?.state ?? ""}`}
              aria-colindex={at + 2}
              aria-selected={index === row && at === column}
              style={{ left }}
              onClick={() => onOpen(index, at)}
            >
              {cell && (
                <>
                  <span className="row">
                    <CellMarks cell={cell} />
                    <span className="hint clip">{first && formatPlace(first.place)}</span>
                  </span>
                  <span className="clamped" dir="auto">
                    {cell.value && <strong>{cell.value} · </strong>}
                    {first && withoutHeading(first).slice(0, 240)}
                  </span>
                </>
              )}
            </div>
          );
        })}
      </div>
    );
  });
}
