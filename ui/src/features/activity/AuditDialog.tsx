// The switch for detailed diagnostics.

import { useClient, useRead } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import { Select } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { formatMinute } from "../../kit/format";
import { Loaded } from "../../kit/states";
import { t } from "../../locales";

export function AuditDialog({ onClose }: { onClose: () => void }) {
  const client = useClient();
  const status = useRead("describe_audit", {});

  function save(values: Values) {
    const minutes = values("minutes");
    return client.change("configure_audit", {
      diagnostics_minutes: minutes ? Number(minutes) : null,
    });
  }

  return (
    <FormDialog
      title={t("activity.settings.title")}
      submit={t("common.save")}
      disabled={!status.data}
      onSubmit={save}
      onClose={onClose}
    >
      <Loaded read={status}>
        {({ diagnostics_until: until }) => (
          <>
            <Select
              name="minutes"
              autoFocus
              label={t("activity.settings.diagnostics")}
              hint={t("activity.settings.diagnosticsHint")}
            >
              <option value="">
                {until ? t("activity.settings.onUntil", { time: formatMinute(until) }) : t("activity.settings.off")}
              </option>
              {until && <option value={0}>{t("activity.settings.off")}</option>}
              <option value={15}>{t("activity.settings.quarter")}</option>
              <option value={60}>{t("activity.settings.hour")}</option>
              <option value={1440}>{t("activity.settings.day")}</option>
            </Select>
            <p className="hint">{t("activity.settings.retention")}</p>
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
