// A cell beside its table: what was found, what a person can make of it, and the document at that clause.

import { Ban, Check, Pencil, Pin, RotateCcw } from "lucide-react";
import { useState } from "react";
import type { ColumnId, DeskId, OpenedDocument } from "../../api/generated";
import { useRead } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { formatFacts, formatPlace } from "../../kit/format";
import { t } from "../../locales";
import { Reader } from "../reader/Reader";
import { CellMarks, useDeciding } from "./deciding";

export function CellPanel({ opened, review, column }: { opened: OpenedDocument; review: DeskId; column: ColumnId }) {
  const name = { review, document: opened.document_id, column };
  const { dialog, rule, begin } = useDeciding();
  const { data } = useRead(
    "show_review",
    { review, documents: [name.document] },
    { poll: ({ rows }) => !!rows[0]?.cells.some(({ state }) => state === "pending") && 3000 },
  );
  const at = data?.columns.findIndex(({ id }) => id === column) ?? -1;
  const cell = data?.rows[0]?.cells[at];
  const quotes = cell ? [...cell.citations, ...cell.others] : [];
  const [looked, look] = useState<{ column: ColumnId; quote: string } | null>(null);
  const shown = quotes.find(({ quote }) => looked?.column === column && looked.quote === quote) ?? cell?.citations[0];
  return (
    <>
      <section className="cell-panel" aria-label={t("desk.review.cell")}>
        <p className="row">
          <strong className="grow" dir="auto">
            {data?.columns[at]?.question}
          </strong>
          {cell && <CellMarks cell={cell} />}
        </p>
        {cell?.value && <p dir="auto">{cell.value}</p>}
        {cell && cell.state !== "found" && <p className="hint">{t(`desk.review.meaning.${cell.state}`)}</p>}
        {quotes.length > 0 && (
          <ol className="cell-quotes">
            {quotes.map((one) => (
              <li key={one.number} className="row">
                <button
                  className="nav-entry"
                  aria-current={one === shown || undefined}
                  onClick={() => look({ column, quote: one.quote })}
                >
                  <span className={cell?.citations.includes(one) ? "marker" : "marker other"}>{one.number}</span>
                  <span className="grow clip" dir="auto">
                    {formatFacts([formatPlace(one.place), one.quote])}
                  </span>
                </button>
                <Button
                  small
                  look="quiet"
                  aria-label={`${t("desk.review.use")} ${one.number}`}
                  onClick={() => rule(name, { kind: "choose", number: one.number })}
                >
                  {t("desk.review.use")}
                </Button>
              </li>
            ))}
          </ol>
        )}
        <div className="row wrap">
          <Button small look="primary" icon={Check} onClick={() => rule(name, { kind: "confirm" })}>
            {t("desk.review.confirm")}
          </Button>
          <Button small icon={Pencil} onClick={() => begin("correct", name, cell?.value)}>
            {t("desk.review.correct")}
          </Button>
          <Button small icon={Ban} onClick={() => rule(name, { kind: "absent" })}>
            {t("desk.review.absent")}
          </Button>
          <IconButton small icon={Pin} label={t("desk.note.pin")} onClick={() => begin("pin", name)} />
          {cell?.decision && (
            <IconButton
              small
              icon={RotateCcw}
              label={t("desk.review.reset")}
              onClick={() => rule(name, { kind: "reset" })}
            />
          )}
        </div>
      </section>
      <Reader
        opened={opened}
        page={shown?.page}
        place={shown?.place}
        passage={shown?.quote}
        onEvidence={(excerpt) => rule(name, { kind: "quote", excerpt })}
      />
      {dialog}
    </>
  );
}
