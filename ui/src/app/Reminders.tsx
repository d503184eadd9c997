// What the sidebar keeps in sight: items about to expire, a backup that failed, and a hold.

import { Hourglass, ShieldCheck, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { useClient, useRead, useSessionInfo } from "../api/session";
import { t } from "../locales";
import { go } from "./place";

export function Reminders() {
  const { is_admin } = useSessionInfo();
  const retention = useRead("describe_retention", {}).data;
  const failure = useRead("describe_backups", {}, { enabled: is_admin }).data?.failure;
  const failed = is_admin && Boolean(failure);
  const held = Boolean(retention?.held_since);
  const expiring = held ? 0 : (retention?.expiring.length ?? 0);
  const client = useClient();
  const warned = held ? "" : retention?.expiring.map(({ item }) => item.id).join();
  useEffect(() => {
    // If this fails, retention only waits longer.
    if (warned) client.change("note_warnings_seen", {}).catch(() => {});
  }, [client, warned]);
  if (!failed && !held && expiring === 0) return null;
  return (
    <nav className="reminders" aria-label={t("retention.reminders")}>
      {expiring > 0 && (
        <button className="nav-entry warning" onClick={() => go("trash")}>
          <Hourglass />
          {t("retention.expiring.reminder", { count: expiring })}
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
