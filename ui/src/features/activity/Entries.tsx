// The entries of the audit log, a page at a time.

import { Activity, ChevronDown, ChevronRight } from "lucide-react";
import { Fragment, useState } from "react";
import type { RequestOf } from "../../api/client";
import type { AuditEntry, PassId } from "../../api/generated";
import { useRead } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { formatSecond } from "../../kit/format";
import { Badge, Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { isRoutine, operationLabel } from "./operations";

export type Filter = Omit<RequestOf<"list_audit">, "before" | "limit">;

const PAGE = 50;
/** How many entries are looked through for one page when routine ones are left out. */
const SCAN = 1000;

export function Entries({ filter, routine }: { filter: Filter; routine: boolean }) {
  // Where each page that was turned to begins.
  const [starts, setStarts] = useState<number[]>([]);
  const limit = routine ? PAGE + 1 : SCAN;
  const read = useRead("list_audit", { ...filter, before: starts.at(-1), limit });
  return (
    <Loaded read={read}>
      {(entries) => {
        const kept = routine ? entries : entries.filter((entry) => !isRoutine(entry));
        const page = kept.slice(0, PAGE);
        const next = kept.length > PAGE ? page.at(-1) : entries[limit - 1];
        if (page.length === 0 && !next && starts.length === 0) {
          return <Empty icon={Activity} title={t("activity.empty")} text={t("activity.emptyText")} />;
        }
        return (
          <>
            <table className="table audit" aria-label={t("activity.title")}>
              <thead>
                <tr>
                  <th>{t("activity.when")}</th>
                  <th>{t("activity.who")}</th>
                  <th>{t("activity.what")}</th>
                  <th>{t("activity.decision")}</th>
                  <th>
                    <span className="unseen">{t("activity.details.title")}</span>
                  </th>
                </tr>
              </thead>
              <tbody>
                {page.map((entry) => (
                  <Row key={entry.number} entry={entry} />
                ))}
              </tbody>
            </table>
            <div className="form-actions">
              {starts.length > 0 && (
                <Button onClick={() => setStarts(starts.slice(0, -1))}>{t("activity.newer")}</Button>
              )}
              {next && <Button onClick={() => setStarts([...starts, next.number])}>{t("activity.older")}</Button>}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function Row({ entry }: { entry: AuditEntry }) {
  const [expanded, setExpanded] = useState(false);
  const { time, member, operation, decision, outcome, details } = entry;
  return (
    <>
      <tr>
        <td className="fit">{formatSecond(time)}</td>
        <td>
          {member ?? <span className="hint">{t("activity.nobody")}</span>}{" "}
          {details?.pass && <PassMark pass={details.pass} />}
        </td>
        <td>{operationLabel(operation)}</td>
        <td className="fit">
          <div className="row">
            {decision === "denied" ? <Badge tone="danger">{t("activity.denied")}</Badge> : t("activity.allowed")}
            {decision === "allowed" && outcome !== "ok" && (
              <Badge tone="warning">{t(outcome === "unfinished" ? "activity.unfinished" : "activity.failed")}</Badge>
            )}
          </div>
        </td>
        <td className="fit">
          <IconButton
            small
            icon={expanded ? ChevronDown : ChevronRight}
            label={t("activity.details.title")}
            aria-expanded={expanded}
            onClick={() => setExpanded(!expanded)}
          />
        </td>
      </tr>
      {expanded && (
        <tr>
          <td colSpan={5}>
            <Details entry={entry} />
          </td>
        </tr>
      )}
    </>
  );
}

/** The log holds no names, so a pass has one only while it is in force. */
function PassMark({ pass }: { pass: PassId }) {
  const name = useRead("list_passes", {}).data?.find(({ id }) => id === pass)?.name;
  return <Badge>{name ? t("activity.underNamed", { name }) : t("activity.underPass")}</Badge>;
}

function Details({ entry: { request, conversation, outcome, duration_ms, details } }: { entry: AuditEntry }) {
  const timed = (outcome: string, ms: number) => t("activity.details.timed", { outcome, ms: Math.round(ms) });
  const facts: [string, string | number | false | null | undefined][] = [
    [t("activity.details.request"), request],
    [t("activity.details.outcome"), timed(outcome, duration_ms)],
    [t("activity.details.pass"), details?.pass],
    [t("activity.details.conversation"), conversation],
    [t("activity.details.filters"), details?.filters.join(", ")],
    [t("activity.details.sources"), details?.sources.join("\n")],
    [t("activity.details.subjects"), details?.subjects.join("\n")],
    [t("activity.details.hits"), details?.hits],
    [t("activity.details.kept"), details?.kept],
    [t("activity.details.indexRevision"), details?.index_revision],
    [t("activity.details.indexLag"), details?.index_lag],
    [t("activity.details.outOfScope"), details?.out_of_scope && t("activity.denied")],
    [
      t("activity.details.stages"),
      details?.stages.map((stage) => `${stage.name}: ${timed(stage.outcome, stage.duration_ms)}`).join("\n"),
    ],
    [
      t("activity.details.diagnostics"),
      Object.entries(details?.diagnostics ?? {})
        .map((pair) => pair.join(": "))
        .join("\n"),
    ],
  ];
  return (
    <dl className="audit-details">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
