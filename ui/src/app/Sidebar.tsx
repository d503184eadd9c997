// The left column: the workspace switcher, the history, and the way to the other views.

import { BookOpen } from "lucide-react";
import { useSessionInfo } from "../api/session";
import { openGuide } from "../features/guide/opening";
import { History } from "../features/history/History";
import { DownloadStatus } from "../features/models/DownloadStatus";
import { Switcher } from "../features/workspaces/Switcher";
import { shortcutLabel } from "../kit/shortcuts";
import { t } from "../locales";
import { go, usePlace, type View } from "./place";
import { Reminders } from "./Reminders";
import { useViews, type Way } from "./views";

const PARENTS: Partial<Record<View, View>> = {
  records: "documents",
  review: "desk",
  note: "desk",
  chronology: "desk",
  compare: "desk",
};

export function Sidebar() {
  const { workspace, name } = useSessionInfo();
  const { work, foot } = useViews();
  return (
    <>
      <Switcher workspace={workspace} person={workspace.shared ? name : undefined} />
      <nav aria-label={t("common.work")}>
        {work.map((way) => (
          <Entry key={way.view} {...way} />
        ))}
      </nav>
      <History />
      <DownloadStatus />
      <Reminders />
      <nav className="sidebar-foot" aria-label={t("common.workspace")}>
        {foot.map((way) => (
          <Entry key={way.view} {...way} shortcut={undefined} />
        ))}
        <button className="nav-entry" onClick={() => openGuide()}>
          <BookOpen />
          <span className="grow">{t("common.guide.title")}</span>
        </button>
      </nav>
    </>
  );
}

function Entry({ view, icon: Icon, label, shortcut }: Way) {
  const place = usePlace();
  const shown = PARENTS[place.view] ?? place.view;
  const current = shown === view && (view !== "chat" || place.id === null);
  return (
    <button className="nav-entry" aria-current={current ? "page" : undefined} onClick={() => go(view)}>
      <Icon />
      <span className="grow">{label}</span>
      {shortcut && <kbd aria-hidden data-keys={shortcutLabel(shortcut)} />}
    </button>
  );
}
