// The choice to have this computer's keychain remember a workspace, made along with a passphrase.

import { useEffect } from "react";
import { refreshApp, SessionClient } from "../../api/client";
import { Failure } from "../../api/failure";
import type { Handle, Workspace, WorkspaceId } from "../../api/generated";
import { Choice } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";

export function RememberChoice({ remembered = false }) {
  return (
    <Choice
      name="remember"
      label={t("workspaces.remember.label")}
      hint={t("workspaces.remember.hint")}
      defaultChecked={remembered}
    />
  );
}

const outcomes = new Map<WorkspaceId, Promise<unknown>>();

/** Carries out the form's choice. The keychain may be slow or missing, so the workspace opens without waiting. */
export function settleRemembering(
  { id, remembered }: Pick<Workspace, "id" | "remembered">,
  handle: Handle,
  passphrase: string,
  values: Values,
) {
  const wanted = values("remember") !== "";
  // Unlocking has put a paused key back already.
  if (remembered === (wanted ? "paused" : "no")) return;
  const client = new SessionClient(handle);
  const change = wanted ? client.call("remember_key", { passphrase }) : client.call("forget_key", {});
  const outcome = change.then(
    () => refreshApp("list_workspaces"),
    ({ code, message }: Failure) =>
      Promise.reject(new Failure(code, wanted ? t("workspaces.remember.failed", { message }) : message)),
  );
  // The workspace's view reports it, once there is one.
  outcome.catch(() => {});
  outcomes.set(id, outcome);
}

export function useKeychainOutcome(workspace: WorkspaceId) {
  const toasts = useToasts();
  useEffect(() => {
    const outcome = outcomes.get(workspace);
    outcomes.delete(workspace);
    if (outcome) toasts.attempt(outcome);
  }, [toasts, workspace]);
}
