// Making a workspace from a backup, with its passphrase or its recovery key, and opening it.

import { ArchiveRestore, Check, ChevronRight } from "lucide-react";
import { useState } from "react";
import { callApp, refreshApp } from "../../api/client";
import { reword } from "../../api/failure";
import type { BackupKey, Ticket, Workspace, WorkspaceId } from "../../api/generated";
import { pick } from "../../api/shell";
import { useColour } from "../../app/appearance";
import { Busy } from "../../app/Busy";
import { enter, go, previousWorkspace } from "../../app/place";
import { addSession } from "../../app/sessions";
import { Button } from "../../kit/Button";
import { Field, SecretField } from "../../kit/fields";
import { Form, type Values } from "../../kit/Form";
import { Notice } from "../../kit/states";
import { t } from "../../locales";
import { Gate, GateHeading } from "../workspaces/Gate";
import { NewPassphrase, newPassphrase } from "../workspaces/NewPassphrase";

export function RestoreFlow({ workspaces }: { workspaces: Workspace[] }) {
  const [ticket, setTicket] = useState<Ticket | null>(null);
  const [recovering, setRecovering] = useState(false);
  // If only opening it fails, as with a new passphrase that is too short, the next try must not restore it again.
  const [restored, setRestored] = useState<WorkspaceId | null>(null);
  useColour("slate");

  const choose = async () => setTicket((await pick({ kind: "backup" })) ?? ticket);
  const back = () => enter((workspaces.find(({ id }) => id === previousWorkspace()) ?? workspaces[0])?.id ?? null);

  async function restore(ticket: Ticket, values: Values) {
    const key: BackupKey = recovering
      ? { kind: "recovery_key", recovery_key: values("key").replace(/\s/g, "") }
      : { kind: "passphrase", member: values("member").trim() || null, passphrase: values("passphrase") };
    const new_passphrase = newPassphrase(values);
    const request = { ticket, name: values("name").trim() || null, key };
    const refused = reword("wrong_passphrase", t(recovering ? "backups.restore.wrongKey" : "backups.restore.wrong"));
    const workspace = restored ?? (await callApp("restore_workspace", request).catch(refused)).id;
    setRestored(workspace);
    const session =
      key.kind === "passphrase"
        ? callApp("unlock", { workspace, member: key.member, passphrase: key.passphrase })
        : callApp("recover", { workspace, recovery_key: key.recovery_key, new_passphrase });
    const handle = await session.finally(() => refreshApp("list_workspaces"));
    enter(workspace);
    // The place that a backup holds is mostly the view that made it.
    go("chat");
    addSession(workspace, handle);
  }

  return (
    <Gate>
      <GateHeading
        emblem={
          <span className="emblem">
            <ArchiveRestore />
          </span>
        }
        title={t("backups.restore.title")}
        text={t("backups.restore.text")}
      />
      {ticket ? (
        <>
          <Form
            key={String(recovering)}
            submit={t("backups.restore.submit")}
            onSubmit={(values) => restore(ticket, values)}
            onCancel={back}
          >
            <Notice
              icon={Check}
              action={
                !restored && (
                  <Button small onClick={choose}>
                    {t("backups.restore.another")}
                  </Button>
                )
              }
            >
              {t(restored ? "backups.restore.restored" : "backups.restore.chosen")}
            </Notice>
            {recovering ? <ByKey /> : <ByPassphrase />}
            {!restored && workspaces.length > 0 && (
              <Field name="name" label={t("workspaces.name")} hint={t("backups.restore.nameHint")} />
            )}
          </Form>
          <Button look="quiet" onClick={() => setRecovering(!recovering)}>
            {t(recovering ? "workspaces.remember.usePassphrase" : "backups.restore.useKey")}
          </Button>
        </>
      ) : (
        <>
          <Button look="primary" autoFocus onClick={choose}>
            {t("backups.restore.choose")}
          </Button>
          <Button look="quiet" onClick={back}>
            {t("common.cancel")}
          </Button>
        </>
      )}
      {restored && <Busy workspace={restored} />}
    </Gate>
  );
}

function ByKey() {
  return (
    <>
      <SecretField name="key" label={t("workspaces.key.label")} hint={t("backups.restore.then")} autoFocus />
      <NewPassphrase />
    </>
  );
}

function ByPassphrase() {
  return (
    <div className="stack">
      <SecretField name="passphrase" label={t("workspaces.passphrase")} hint={t("backups.restore.then")} autoFocus />
      <details className="fold">
        <summary className="hint">
          <ChevronRight className="fold-sign" />
          {t("backups.restore.shared")}
        </summary>
        <Field name="member" label={t("workspaces.yourName")} />
      </details>
    </div>
  );
}
