// Says why something takes long: it waits for other work in the workspace, or the database is being copied.

import { useEffect, useState } from "react";
import type { Event, WorkspaceId } from "../api/generated";
import { onEvent } from "../api/shell";
import { Spinner } from "../kit/states";
import { t } from "../locales";

/** Carrel repeats such news every second for as long as it holds. */
const SHOWN_MS = 1600;

type News = Extract<Event, { kind: "waiting" | "copying" }>;

export function Busy({ workspace }: { workspace: WorkspaceId }) {
  const [news, setNews] = useState<News | null>(null);
  useEffect(
    () =>
      onEvent((event) => {
        if (event.workspace === workspace && (event.kind === "waiting" || event.kind === "copying")) setNews(event);
      }),
    [workspace],
  );
  useEffect(() => {
    const timer = setTimeout(() => setNews(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [news]);
  return (
    <div className="toasts busy" aria-live="polite" data-react-aria-top-layer>
      {news && (
        <div className="toast">
          <Spinner />
          {news.kind === "waiting" ? t(`common.busy.${news.wait}`) : t("common.busy.copying")}
          {news.kind === "copying" && <progress aria-label={t("common.busy.copying")} value={news.percent} max={100} />}
        </div>
      )}
    </div>
  );
}
