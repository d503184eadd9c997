// The sidebar beside a view. A narrow window shows one of the two, under a bar that still names the workspace.

import { PanelLeft } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useSessionInfo } from "../api/session";
import { IconButton } from "../kit/Button";
import { t } from "../locales";

interface Props {
  /** Where the view stands. When that changes, the sidebar gives way to it. */
  at: unknown;
  sidebar: ReactNode;
  children: ReactNode;
}

export function Columns({ at, sidebar, children }: Props) {
  const { name } = useSessionInfo().workspace;
  const [opened, setOpened] = useState<{ at: unknown } | null>(null);
  if (opened && opened.at !== at) setOpened(null);
  return (
    <div className={opened ? "columns opened" : "columns"}>
      <header className="narrow-bar">
        <IconButton
          icon={PanelLeft}
          label={t("common.sidebar")}
          aria-expanded={opened !== null}
          onClick={() => setOpened(opened ? null : { at })}
        />
        <strong className="clip" dir="auto">
          {name}
        </strong>
      </header>
      <div className="layout">
        <section className="sidebar" aria-label={t("common.sidebar")}>
          {sidebar}
        </section>
        {children}
      </div>
    </div>
  );
}
