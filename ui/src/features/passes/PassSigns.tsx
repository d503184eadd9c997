// The sign in the window's frame while a pass is in force. It shows over every workspace, and so names nothing.

import "./passes.css";

import { Plug } from "lucide-react";
import { useEffect, useState } from "react";
import { SessionClient } from "../../api/client";
import type { Pass, WorkspaceId } from "../../api/generated";
import { ClientContext } from "../../api/session";
import type { OpenSession } from "../../api/shell";
import { go, usePlace } from "../../app/place";
import { switchWorkspace } from "../../app/sessions";
import { useNow } from "../../kit/useNow";
import { t } from "../../locales";
import { usePasses } from "./usePasses";

/** How long after a use a pass counts as in use. It outlasts the pause between two looks at the list. */
const IN_USE_MS = 8000;

export function PassSigns({ open }: { open: OpenSession[] }) {
  return (
    <div className="pass-signs" aria-live="polite">
      {open.map((session) => (
        <Line key={session.handle} {...session} />
      ))}
    </div>
  );
}

function Line({ workspace, handle }: OpenSession) {
  const [client] = useState(() => new SessionClient(handle));
  useEffect(() => client.connect(), [client]);
  return (
    <ClientContext value={client}>
      <Watch workspace={workspace} />
    </ClientContext>
  );
}

function Watch({ workspace }: { workspace: WorkspaceId }) {
  const passes = usePasses(workspace).data ?? [];
  return passes.length > 0 && <Sign workspace={workspace} passes={passes} />;
}

function Sign({ workspace, passes }: { workspace: WorkspaceId; passes: Pass[] }) {
  const shown = usePlace().workspace;
  const now = useNow();
  const inUse = passes.some(({ used_at }) => used_at && now - Date.parse(used_at) < IN_USE_MS);

  function open() {
    switchWorkspace(shown, workspace);
    go("passes");
  }

  return (
    <button className="pass-sign" title={t("passes.sign.hint")} onClick={open}>
      <Plug />
      {t(shown === workspace ? "passes.sign.here" : "passes.sign.elsewhere", { count: passes.length })}
      {inUse && <strong>{t("passes.sign.inUse")}</strong>}
    </button>
  );
}
