// What the sidebar keeps in sight: items about to expire, a backup that failed, damage, a doubtful date, failed
// unlocks, a missing recovery key, and a hold.

import { CalendarClock, Hourglass, KeyRound, ShieldAlert, ShieldCheck, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { useClient, useRead, useSessionInfo } from "../api/session";
import { Dialog } from "../kit/Dialog";
import { formatMinute } from "../kit/format";
import { t } from "../locales";
import { go } from "./place";

export function Reminders() {
  const { is_admin, holds_recovery_key } = useSessionInfo();
  const retention = useRead("describe_retention", {}).data;
  const failure = useRead("describe_backups", {}, { enabled: is_admin }).data?.failure;
  const { has_losses, doubts_date, failed_unlocks, has_open_text } = useRead("describe_attention", {}).data ?? {};
  const [explaining, setExplaining] = useState<"not yet" | "now" | "done">("not yet");
  const attempts = explaining === "done" ? null : failed_unlocks;
  const failed = is_admin && Boolean(failure);
  const held = Boolean(retention?.held_since);
  const expiring = held ? 0 : (retention?.expiring.length ?? 0);
  const client = useClient();
  const warned = held ? "" : retention?.expiring.map(({ item }) => item.id).join();
  useEffect(() => {
    // If this fails, retention only waits longer.
    if (warned) client.change("note_warnings_seen", {}).catch(() => {});
  }, [client, warned]);
  const ofKeys = attempts || has_open_text || !holds_recovery_key;
  if (!failed && !held && !has_losses && !doubts_date && !ofKeys && expiring === 0) return null;
  return (
    <nav className="reminders" aria-label={t("retention.reminders")}>
      {attempts && (
        <button className="nav-entry warning" onClick={() => setExplaining("now")}>
          <ShieldAlert />
          {t("workspaces.failed.title", { count: attempts.count })}
        </button>
      )}
      {attempts && explaining === "now" && (
        <Dialog title={t("workspaces.failed.title", { count: attempts.count })} onClose={() => setExplaining("done")}>
          <p>{t("workspaces.failed.text", { time: formatMinute(attempts.last) })}</p>
        </Dialog>
      )}
      {!holds_recovery_key && (
        <button className="nav-entry warning" onClick={() => go("settings")}>
          <KeyRound />
          {t("workspaces.key.missing")}
        </button>
      )}
      {has_open_text && (
        <p className="nav-entry warning" title={t("workspaces.unsealedHint")}>
          <TriangleAlert />
          {t("workspaces.unsealed")}
        </p>
      )}
      {expiring > 0 && (
        <button className="nav-entry warning" onClick={() => go("trash")}>
          <Hourglass />
          {t("retention.expiring.reminder", { count: expiring })}
        </button>
      )}
      {doubts_date && (
        <button className="nav-entry warning" onClick={() => go("trash")}>
          <CalendarClock />
          {t("retention.date.reminder")}
        </button>
      )}
      {has_losses && (
        <button className="nav-entry warning" onClick={() => go("settings", "data")}>
          <TriangleAlert />
          {t("backups.damage.reminder")}
        </button>
      )}
      {failed && (
        <button className="nav-entry warning" onClick={() => go("settings", "backups")}>
          <TriangleAlert />
          {t("backups.failed")}
        </button>
      )}
      {held && (
        <button className="nav-entry" onClick={() => go("settings", "data")}>
          <ShieldCheck />
          {t("retention.hold.reminder")}
        </button>
      )}
    </nav>
  );
}
