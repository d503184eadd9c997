// The screen around each step that comes before a workspace's view.

import type { ReactNode } from "react";
import type { Workspace } from "../../api/generated";
import { Late } from "../../app/Late";
import { DownloadStatus } from "../models/DownloadStatus";

interface Props {
  /** What the switcher shows. Without it there is no switcher. */
  workspace?: Workspace | null;
  children: ReactNode;
}

export function Gate({ workspace, children }: Props) {
  return (
    <div className="gate">
      <header className="gate-side">
        <div>{workspace !== undefined && <Late>{({ Switcher }) => <Switcher workspace={workspace} />}</Late>}</div>
        <DownloadStatus />
      </header>
      <main className="gate-scroll">
        <div className="gate-card">{children}</div>
      </main>
    </div>
  );
}

export function GateHeading({ emblem, title, text }: { emblem: ReactNode; title: string; text?: string }) {
  return (
    <header className="gate-heading">
      {emblem}
      <h1 dir="auto">{title}</h1>
      {text && <p>{text}</p>}
    </header>
  );
}
