// How often the workspace is backed up, where to, and how many backups are kept.

import type { BackupSchedule } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { FormDialog, STAY } from "../../kit/Dialog";
import { Choice, Field, Select, wholeNumber } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { t } from "../../locales";

const EVERY_DAYS = [1, 7, 30];
const MAX_KEPT = 1000;

export function ScheduleDialog({ schedule, onClose }: { schedule: BackupSchedule | null; onClose: () => void }) {
  const client = useClient();
  const { shared } = useSessionInfo().workspace;
  const { every_days = 1, keep = 7 } = schedule ?? {};

  async function save(values: Values) {
    const keep = wholeNumber(values("keep"), t("backups.schedule.keep"), MAX_KEPT);
    const directory = !schedule || values("elsewhere") ? await client.pick({ kind: "backup_directory" }) : undefined;
    if (directory === null) return STAY;
    await client.change("schedule_backups", { directory, every_days: Number(values("every")), keep });
  }

  return (
    <FormDialog
      title={t("backups.schedule.dialog")}
      submit={t(schedule ? "common.save" : "backups.schedule.choose")}
      onSubmit={save}
      onClose={onClose}
    >
      <p>{t(shared ? "backups.schedule.sharedText" : "backups.schedule.text")}</p>
      <Select name="every" label={t("backups.schedule.often")} defaultValue={every_days} autoFocus>
        {[...new Set([...EVERY_DAYS, every_days])]
          .sort((a, b) => a - b)
          .map((count) => (
            <option key={count} value={count}>
              {t("backups.schedule.every", { count })}
            </option>
          ))}
      </Select>
      <Field
        name="keep"
        inputMode="numeric"
        label={t("backups.schedule.keep")}
        hint={t("backups.schedule.keepHint")}
        defaultValue={keep}
      />
      {schedule && (
        <Choice
          name="elsewhere"
          label={t("backups.schedule.elsewhere")}
          hint={t("backups.schedule.where", { directory: schedule.directory })}
        />
      )}
    </FormDialog>
  );
}
