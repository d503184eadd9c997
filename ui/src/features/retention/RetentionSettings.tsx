// How long things are kept, and the hold that blocks all erasure.

import { useState } from "react";
import type { Retention, RetentionPolicy } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { Field, wholeNumber } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { formatDate } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Loaded } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { Setting } from "../settings/Setting";

const LIMITS = ["conversation_days", "document_days", "audit_days"] as const;
const MAX_DAYS = 36_500;

type Limit = (typeof LIMITS)[number];

export function RetentionSettings() {
  const client = useClient();
  const toasts = useToasts();
  const { is_admin } = useSessionInfo();
  const read = useRead("describe_retention", {});
  const [dialog, setDialog] = useState<"policy" | "lift" | null>(null);
  const close = () => setDialog(null);
  const setHold = (held: boolean) => client.change("set_hold", { held });
  const change = is_admin && read.data && <Button onClick={() => setDialog("policy")}>{t("retention.change")}</Button>;
  return (
    <Section title={t("retention.title")} text={t("retention.text")} actions={change}>
      <Loaded read={read}>
        {(retention) => {
          const { held_since, policy } = retention;
          const hold = held_since ? t("retention.hold.on", { date: formatDate(held_since) }) : t("retention.hold.off");
          return (
            <div className="card">
              {LIMITS.map((limit) => (
                <Setting key={limit} title={t(`retention.limits.${limit}`)}>
                  <span className="hint">{describe(retention, limit)}</span>
                </Setting>
              ))}
              {(is_admin || held_since) && (
                <Setting title={t("retention.hold.title")} text={hold}>
                  {is_admin && (
                    <Button onClick={() => (held_since ? setDialog("lift") : toasts.attempt(setHold(true)))}>
                      {t(held_since ? "retention.hold.lift" : "retention.hold.place")}
                    </Button>
                  )}
                </Setting>
              )}
              {dialog === "policy" && <PolicyDialog policy={policy} onClose={close} />}
            </div>
          );
        }}
      </Loaded>
      {dialog === "lift" && (
        <FormDialog
          title={t("retention.hold.lift")}
          submit={t("retention.hold.lift")}
          onSubmit={() => setHold(false)}
          onClose={close}
        >
          <p>{t("retention.hold.liftText")}</p>
        </FormDialog>
      )}
    </Section>
  );
}

function describe({ policy, audit_limit_from }: Retention, limit: Limit) {
  const count = policy[limit];
  if (count === null) return t("retention.forEver");
  if (limit !== "audit_days") return t("retention.afterChange", { count });
  if (audit_limit_from) return t("retention.daysFrom", { count, date: formatDate(audit_limit_from) });
  return t("retention.days", { count });
}

function PolicyDialog({ policy, onClose }: { policy: RetentionPolicy; onClose: () => void }) {
  const client = useClient();

  function save(values: Values) {
    const next = { ...policy };
    for (const limit of LIMITS) {
      next[limit] = values(limit).trim() ? wholeNumber(values(limit), t(`retention.limits.${limit}`), MAX_DAYS) : null;
    }
    return client.change("set_retention", { policy: next });
  }

  return (
    <FormDialog title={t("retention.change")} submit={t("common.save")} onSubmit={save} onClose={onClose}>
      <p>{t("retention.dialogText")}</p>
      {LIMITS.map((limit, index) => (
        <Field
          key={limit}
          name={limit}
          inputMode="numeric"
          label={t(`retention.fields.${limit}`)}
          hint={t(`retention.hints.${limit}`)}
          placeholder={t("retention.forEver")}
          defaultValue={policy[limit] ?? ""}
          autoFocus={index === 0}
        />
      ))}
    </FormDialog>
  );
}
