// The rows that a query finds, a page at a time, with their count and sum.

import { ChevronLeft, ChevronRight, SearchX } from "lucide-react";
import { useState } from "react";
import type { DocumentId, Records, RecordTable } from "../../api/generated";
import { useRead } from "../../api/session";
import { IconButton } from "../../kit/Button";
import { formatFacts, formatNumber } from "../../kit/format";
import { Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import type { Query } from "./QueryForm";

const PAGE = 50;

/** Enough digits for any amount, and too few for the noise that adding fractions leaves. */
const formatSum = (sum: number) => formatNumber(sum, { maximumSignificantDigits: 15 });

const formatSums = (sums: Records["sums"]) =>
  formatFacts(
    Object.entries(sums).map(([currency, sum]) => `${formatSum(sum ?? 0)} ${currency || t("records.sum.noCurrency")}`),
  );

interface Props {
  document: DocumentId;
  table: RecordTable;
  query: Query;
  /** The form has changed since, so the count and the sum are not of what it shows. */
  stale: boolean;
}

export function RecordRows({ document, table, query, stale }: Props) {
  const [reach, setReach] = useState({ offset: 0 });
  const read = useRead("query_records", { document, ...query, limit: PAGE }, { reach });
  const { offset } = reach;
  // A new revision may have fewer rows.
  if (read.data && offset > 0 && offset >= read.data.count) setReach({ offset: 0 });

  return (
    <Loaded read={read}>
      {({ columns, rows, count, sum, sums, not_summed, not_compared }) => {
        const leftOut = not_compared > 0 ? t("records.notCompared", { count: not_compared }) : undefined;
        if (count === 0) {
          const why = query.key !== null || query.filters.length > 0 ? "noMatch" : "noRows";
          const text = leftOut ?? (table.own_rows_only ? t("records.ownOnlyText") : undefined);
          return <Empty icon={SearchX} title={t(`records.${why}`)} text={text} />;
        }
        const total = formatSums(sums) || (sum !== null && formatSum(sum));
        // A button that is `disabled` would drop the keyboard on reaching the first or last page.
        const turn = (to: number) => {
          const exists = to >= 0 && to < count;
          return { "aria-disabled": !exists, onClick: () => exists && setReach({ offset: to }) };
        };
        return (
          <>
            <div className="row record-totals">
              <p className="row wrap grow" role="status">
                {stale ? (
                  <span className="hint">{t("records.stale")}</span>
                ) : (
                  <>
                    <strong>{t("records.count", { count })}</strong>
                    {total && <strong>{t("records.sum.is", { column: query.sum, sum: total })}</strong>}
                    {not_summed > 0 && <span className="hint">{t("records.sum.leftOut", { count: not_summed })}</span>}
                    {leftOut && <span className="hint">{leftOut}</span>}
                  </>
                )}
              </p>
              {count > PAGE && (
                <>
                  <span className="hint">
                    {t("records.range", { first: offset + 1, last: Math.min(offset + PAGE, count) })}
                  </span>
                  <IconButton small icon={ChevronLeft} label={t("records.previous")} {...turn(offset - PAGE)} />
                  <IconButton small icon={ChevronRight} label={t("records.next")} {...turn(offset + PAGE)} />
                </>
              )}
            </div>
            <div key={offset} className="record-scroll" role="region" tabIndex={0} aria-label={t("records.rows")}>
              <table className="table" aria-label={t("records.rows")}>
                <thead>
                  <tr>
                    {columns.map((column) => (
                      <th key={column}>
                        <bdi>{column}</bdi>
                        {column === table.key_column && <span className="badge">{t("records.keyMark")}</span>}
                        {column === table.owner_column && <span className="badge">{t("records.ownerMark")}</span>}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {rows.map((cells, index) => (
                    <tr key={index}>
                      {cells.map((cell, column) => (
                        <td key={column} dir="auto">
                          {cell}
                        </td>
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
