// The entries of the audit log, a page at a time.

import { Activity, ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { RequestOf } from "../../api/client";
import type { AuditEntry } from "../../api/generated";
import { useRead } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { formatFacts, formatSecond } from "../../kit/format";
import { Badge, Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { Details } from "./Details";
import { named, type Names } from "./names";
import { isRoutine, operationLabel } from "./operations";

export type Filter = Omit<RequestOf<"list_audit">, "before" | "limit">;

const PAGE = 50;
/** How many entries are looked through for one page when routine ones are left out. */
const SCAN = 1000;
/** How many names a row shows. */
const NAMED = 3;

export function Entries({ filter, routine, names }: { filter: Filter; routine: boolean; names: Names }) {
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
                  <Row key={entry.number} entry={entry} names={names} />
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

interface RowProps {
  entry: AuditEntry;
  names: Names;
}

function Row({ entry, names }: RowProps) {
  const [expanded, setExpanded] = useState(false);
  const { time, member, operation, decision, outcome, details } = entry;
  return (
    <>
      <tr>
        <td className="fit">{formatSecond(time)}</td>
        <td>
          {member ?? <span className="hint">{t("activity.nobody")}</span>}{" "}
          {details?.pass && <PassMark name={names.get(details.pass)} />}
        </td>
        <td>
          {operationLabel(operation)}
          <About entry={entry} names={names} />
        </td>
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
            <Details entry={entry} names={names} />
          </td>
        </tr>
      )}
    </>
  );
}

function PassMark({ name }: { name: string | undefined }) {
  return <Badge>{name ? t("activity.underNamed", { name }) : t("activity.underPass")}</Badge>;
}

/** The first few things that an entry is about. Its details have them all. */
function About({ entry: { conversation, details }, names }: RowProps) {
  const all = named(names, [conversation, ...(details?.sources ?? []), ...(details?.subjects ?? [])]);
  if (all.length === 0) return null;
  const more = all.length > NAMED && t("common.more", { count: all.length - NAMED });
  return (
    <p className="hint">
      <bdi>{formatFacts([...all.slice(0, NAMED), more])}</bdi>
    </p>
  );
}
