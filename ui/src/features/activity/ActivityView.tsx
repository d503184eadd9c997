// The audit log: everyone's for an administrator, with its warnings and settings, and otherwise the member's own.

import "./activity.css";

import { RefreshCw, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import type { Decision } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { Choice, Select } from "../../kit/fields";
import { formatMinute } from "../../kit/format";
import { Page } from "../../kit/Page";
import { Notice } from "../../kit/states";
import { t } from "../../locales";
import { AuditDialog } from "./AuditDialog";
import { Entries, type Filter } from "./Entries";
import { useNames } from "./names";
import { operationsByLabel, operationLabel } from "./operations";

const PERIODS = { hour: 1, day: 24, week: 24 * 7, month: 24 * 30 };

export function ActivityView() {
  const client = useClient();
  const { is_admin, workspace } = useSessionInfo();
  const names = useNames();
  const [filter, setFilter] = useState<Filter>({});
  const [routine, setRoutine] = useState(false);
  const [configuring, setConfiguring] = useState(false);
  const narrow = (change: Filter) => setFilter({ ...filter, ...change });
  const since = (hours: string) => (hours ? new Date(Date.now() - Number(hours) * 3_600_000).toISOString() : null);

  const actions = (
    <>
      <IconButton
        icon={RefreshCw}
        label={t("activity.refresh")}
        onClick={() => client.refresh("list_audit", "describe_audit")}
      />
      {is_admin && (
        <Button icon={SlidersHorizontal} onClick={() => setConfiguring(true)}>
          {t("activity.settings.title")}
        </Button>
      )}
    </>
  );

  return (
    <Page wide title={t("activity.title")} actions={actions}>
      <p className="hint">{t(is_admin ? "activity.text" : "activity.ownText")}</p>
      {is_admin && <Warnings />}
      <div className="field-row" role="group" aria-label={t("activity.filters")}>
        {is_admin && workspace.shared && <WhoFilter onChange={(member) => narrow({ member })} />}
        <Select label={t("activity.what")} onChange={(e) => narrow({ operation: e.target.value || null })}>
          <option value="">{t("activity.anything")}</option>
          {operationsByLabel().map((operation) => (
            <option key={operation} value={operation}>
              {operationLabel(operation)}
            </option>
          ))}
        </Select>
        <Select
          label={t("activity.decision")}
          onChange={(e) => narrow({ decision: (e.target.value as Decision) || null })}
        >
          <option value="">{t("activity.anyDecision")}</option>
          <option value="allowed">{t("activity.allowed")}</option>
          <option value="denied">{t("activity.denied")}</option>
        </Select>
        <Select label={t("activity.when")} onChange={(e) => narrow({ since: since(e.target.value) })}>
          <option value="">{t("activity.anyTime")}</option>
          {(["hour", "day", "week", "month"] as const).map((period) => (
            <option key={period} value={PERIODS[period]}>
              {t(`activity.periods.${period}`)}
            </option>
          ))}
        </Select>
      </div>
      {!filter.operation && (
        <Choice
          label={t("activity.routine")}
          title={t("activity.routineHint")}
          checked={routine}
          onChange={(e) => setRoutine(e.target.checked)}
        />
      )}
      <Entries
        key={JSON.stringify([filter, routine])}
        filter={filter}
        names={names}
        routine={routine || Boolean(filter.operation)}
      />
      {configuring && <AuditDialog onClose={() => setConfiguring(false)} />}
    </Page>
  );
}

function WhoFilter({ onChange }: { onChange: (member: string | null) => void }) {
  const members = useRead("list_people", {}).data?.members;
  return (
    <Select label={t("activity.who")} onChange={(e) => onChange(e.target.value || null)}>
      <option value="">{t("activity.anyone")}</option>
      {members?.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}

function Warnings() {
  const { data, error } = useRead("describe_audit", {});
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  return (
    <>
      {data?.warnings.map(({ kind, count, since, member }, index) => (
        <Notice key={index} tone="warning">
          {t(`activity.warnings.${kind}`, { count, since: formatMinute(since), name: member ?? t("activity.removed") })}
        </Notice>
      ))}
      {data?.diagnostics_until && (
        <Notice>{t("activity.diagnosticsOn", { time: formatMinute(data.diagnostics_until) })}</Notice>
      )}
    </>
  );
}
