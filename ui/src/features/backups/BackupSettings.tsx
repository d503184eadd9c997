// Backing up by hand or on a schedule, and the backups that Carrel knows of.

import { FileLock2 } from "lucide-react";
import { useState } from "react";
import type { Backup, BackupSchedule } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { switchToRestore } from "../../app/sessions";
import { ActionButton, Button } from "../../kit/Button";
import { dateStamp, formatMinute } from "../../kit/format";
import { Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { Badge, Loaded, Notice } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";
import { inWords } from "../../locales/words";
import { Setting } from "../settings/Setting";
import { ScheduleDialog } from "./ScheduleDialog";

function describe({ every_days, keep, directory, next }: BackupSchedule) {
  const every = t("backups.schedule.every", { count: every_days });
  return t("backups.schedule.on", { every, directory, count: keep, time: formatMinute(next) });
}

function newest(known: Backup[]) {
  const backup = known.find(({ is_there }) => is_there);
  return backup ? formatMinute(backup.time) : t(known.length > 0 ? "backups.gone" : "backups.never");
}

export function BackupSettings() {
  const client = useClient();
  const toasts = useToasts();
  const { id, name } = useSessionInfo().workspace;
  const read = useRead("describe_backups", {});
  const [scheduling, setScheduling] = useState(false);
  const backUp = useAction(async () => {
    const ticket = await client.pick({ kind: "save_backup", name: `${name} ${dateStamp()}.carrel-backup` });
    if (!ticket) return;
    await client.change("back_up", { ticket });
    toasts.say(t("backups.done"));
  });
  const stop = (keep: number) => toasts.attempt(client.change("schedule_backups", { every_days: 0, keep }));

  return (
    <Loaded read={read}>
      {({ schedule, failure_words: failure, known }) => (
        <>
          <Section title={t("backups.title")} text={t("backups.text")}>
            {failure && <Notice tone="warning">{t("backups.failure", { message: inWords(failure) })}</Notice>}
            {backUp.failure && <Notice tone="danger">{backUp.failure.message}</Notice>}
            <div className="card">
              <Setting title={t("backups.last")} text={newest(known)}>
                <ActionButton look="primary" action={backUp}>
                  {t("backups.now")}
                </ActionButton>
              </Setting>
              <Setting
                title={t("backups.schedule.title")}
                text={schedule ? describe(schedule) : t("backups.schedule.off")}
              >
                <div className="row">
                  {schedule && <Button onClick={() => stop(schedule.keep)}>{t("backups.schedule.stop")}</Button>}
                  <Button onClick={() => setScheduling(true)}>
                    {t(schedule ? "backups.schedule.change" : "backups.schedule.start")}
                  </Button>
                </div>
              </Setting>
              <Setting title={t("backups.restore.submit")} text={t("backups.restore.text")}>
                <Button onClick={() => switchToRestore(id)}>{t("backups.restore.title")}</Button>
              </Setting>
            </div>
          </Section>
          {known.length > 0 && (
            <Section title={t("backups.known")} text={t("backups.knownText")}>
              <Rows label={t("backups.known")} items={known} first={10}>
                {({ path, time, is_there }, index) => (
                  <li key={index} className="row">
                    <FileLock2 />
                    <div className="grow">
                      <strong>{formatMinute(time)}</strong>
                      <p className="hint">{path}</p>
                    </div>
                    {!is_there && <Badge tone="warning">{t("backups.gone")}</Badge>}
                  </li>
                )}
              </Rows>
            </Section>
          )}
          {scheduling && <ScheduleDialog schedule={schedule} onClose={() => setScheduling(false)} />}
        </>
      )}
    </Loaded>
  );
}
