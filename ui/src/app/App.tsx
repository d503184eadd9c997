// Chooses what fills the window: a new workspace, a locked one, the view of one session, or a guest's.

import "./app.css";
import "./narrow.css";

import { Fragment, useLayoutEffect } from "react";
import { useAppRead } from "../api/client";
import type { Workspace } from "../api/generated";
import type { OpenSession } from "../api/shell";
import { Switching } from "../features/commands/Switching";
import { useVisit } from "../features/guest/visit";
import { LateGuide } from "../features/guide/LateGuide";
import { PassSigns } from "../features/passes/PassSigns";
import { Curtain } from "../features/workspaces/Curtain";
import { LockedView } from "../features/workspaces/LockedView";
import { usePresenting } from "../features/workspaces/presenting";
import { useCompositionGuard, useShortcut } from "../kit/shortcuts";
import { Loaded, Loading } from "../kit/states";
import { useStore } from "../kit/store";
import { t } from "../locales";
import { useTheme, useZoom } from "./appearance";
import { Boundary } from "./Boundary";
import { Busy } from "./Busy";
import { lastWorkspace, useKeptAsLast } from "./lastWorkspace";
import { Late } from "./Late";
import { LateSessionView, usePreloadedSessionView } from "./LateSessionView";
import { enter, RESTORE, usePlace } from "./place";
import { lockAll, sessionStore } from "./sessions";

export function App() {
  const preferences = useAppRead("get_preferences");
  const workspaces = useAppRead("list_workspaces");
  const sessions = useStore(sessionStore);
  const visit = useVisit();
  const open = sessions.phase === "ready" ? sessions.open : [];
  const guest = visit && !visit.ended ? open[0] : undefined;
  useTheme(preferences.data?.theme ?? "system");
  useZoom(preferences.data?.zoom);
  useShortcut("lockAll", lockAll);
  useCompositionGuard();

  function content() {
    if (sessions.phase === "locking") return <Loading label={t("workspaces.locking")} />;
    if (visit && sessions.phase === "ready") {
      return guest ? (
        <LateSessionView handle={guest.handle} workspace={visit.workspace} />
      ) : (
        <Late>{({ VisitEnded }) => <VisitEnded visit={visit} />}</Late>
      );
    }
    if (sessions.phase === "ready" && workspaces.data && !preferences.isPending) {
      return <Screen workspaces={workspaces.data} open={open} />;
    }
    const error = sessions.phase === "failed" ? sessions.failure : workspaces.error;
    return <Loaded read={{ data: undefined, error, refetch: () => location.reload() }}>{() => null}</Loaded>;
  }

  return (
    <div className="frame">
      {visit && guest && <Late>{({ GuestBanner }) => <GuestBanner visit={visit} />}</Late>}
      <div className="window">
        <Boundary>{content()}</Boundary>
      </div>
      {!visit && <Signs open={open} />}
      {!visit && <LateGuide />}
      <Late>{({ Menus }) => <Menus />}</Late>
    </div>
  );
}

/** A sign leads to its workspace, so presenting mode leaves out those of the others. */
function Signs({ open }: { open: OpenSession[] }) {
  const shown = usePlace().workspace;
  return <PassSigns open={usePresenting() ? open.filter(({ workspace }) => workspace === shown) : open} />;
}

function Screen({ workspaces, open }: { workspaces: Workspace[]; open: OpenSession[] }) {
  const place = usePlace();
  const presenting = usePresenting();
  const workspace =
    workspaces.find(({ id }) => id === place.workspace) ?? (presenting ? undefined : lastWorkspace(workspaces));
  const session = open.find((session) => session.workspace === workspace?.id);
  // The place in a workspace that was deleted must not carry over to the one that is shown in its stead.
  const stray = !presenting && place.workspace !== null && place.workspace !== workspace?.id;
  useLayoutEffect(() => {
    if (stray) enter(workspace?.id ?? null);
  }, [stray, workspace?.id]);
  useKeptAsLast(place.view === "create" ? undefined : session?.workspace);
  usePreloadedSessionView();
  if (presenting && !workspace) return <Curtain />;
  if (!workspace || place.view === "create") {
    const flow = place.view === "create" && place.id === RESTORE ? "RestoreFlow" : "CreateFlow";
    return <Late>{({ [flow]: Flow }) => <Flow workspaces={workspaces} />}</Late>;
  }
  if (!session) {
    return (
      <Fragment key={workspace.id}>
        <LockedView workspace={workspace} />
        <Busy workspace={workspace.id} />
        <Switching workspace={workspace.id} />
      </Fragment>
    );
  }
  // The key makes a switch replace the whole view, with all its state.
  return <LateSessionView key={session.handle} handle={session.handle} workspace={workspace} />;
}
