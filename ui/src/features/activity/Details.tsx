// All that one entry of the audit log records.

import { Fragment } from "react";
import type { AuditEntry } from "../../api/generated";
import { t } from "../../locales";
import type { Names } from "./names";

const REFUSALS = ["forbidden", "not_found", "held", "withdrawn", "wrong_passphrase"] as const;

export function Details({ entry, names }: { entry: AuditEntry; names: Names }) {
  const { request, conversation, outcome, duration_ms, details } = entry;
  const refusal = REFUSALS.find((code) => code === outcome);
  const lines = (ids: string[] = [], nameless = (id: string) => id) =>
    [...new Set(ids)].map((id) => names.get(id) ?? nameless(id)).join("\n");
  const timed = (outcome: string, ms: number) => t("activity.details.timed", { outcome, ms: Math.round(ms) });
  const happened = [
    refusal && t(`activity.details.refusals.${refusal}`),
    details?.failed_unlocks && t("workspaces.failed.title", { count: details.failed_unlocks }),
  ];
  const facts: [string, string | number | false | null | undefined][] = [
    [t("activity.details.refusal"), happened.filter(Boolean).join("\n")],
    [
      t("activity.details.conversation"),
      conversation && (names.get(conversation) ?? t("activity.details.otherConversation", { id: conversation })),
    ],
    [t("activity.details.sources"), lines(details?.sources, (id) => t("activity.details.otherDocument", { id }))],
    [t("activity.details.subjects"), lines(details?.subjects)],
    [t("activity.details.pass"), details?.pass && lines([details.pass])],
    [t("activity.details.outcome"), timed(outcome, duration_ms)],
    [t("activity.details.request"), request],
    [t("activity.details.filters"), details?.filters.join(", ")],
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
    <dl className="facts audit-details">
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
