// What the sidebar keeps in sight: items about to expire, a backup that failed, damage, a doubtful date, and a hold.

import { CalendarClock, Hourglass, ShieldCheck, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { useClient, useRead, useSessionInfo } from "../api/session";
import { t } from "../locales";
import { go } from "./place";

export function Reminders() {
  const { is_admin } = useSessionInfo();
  const retention = useRead("describe_retention", {}).data;
  const failure = useRead("describe_backups", {}, { enabled: is_admin }).data?.failure;
  const { has_losses, doubts_date } = useRead("describe_attention", {}).data ?? {};
  const failed = is_admin && Boolean(failure);
  const held = Boolean(retention?.held_since);
  const expiring = held ? 0 : (retention?.expiring.length ?? 0);
  const client = useClient();
  const warned = held ? "" : retention?.expiring.map(({ item }) => item.id).join();
  useEffect(() => {
    // If this fails, retention only waits longer.
    if (warned) client.change("note_warnings_seen", {}).catch(() => {});
  }, [client, warned]);
  if (!failed && !held && !has_losses && !doubts_date && expiring === 0) return null;
  return (
    <nav className="reminders" aria-label={t("retention.reminders")}>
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
