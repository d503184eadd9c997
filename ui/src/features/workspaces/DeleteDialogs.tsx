// Deleting a workspace, and removing one that is too damaged to open.

import { useState } from "react";
import { callApp, refreshApp } from "../../api/client";
import { Failure, reword } from "../../api/failure";
import type { Workspace } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { FormDialog, STAY } from "../../kit/Dialog";
import { Choice, Field, SecretField } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { formatMinute } from "../../kit/format";
import { Notice } from "../../kit/states";
import { t } from "../../locales";
import { receiptFile } from "../trash/Receipt";
import { nameOf } from "./Tile";

/** The field in which the user types the workspace's name, and whether they have. */
function useTypedName(name: string) {
  const [typed, setTyped] = useState("");
  const field = (
    <Field
      label={t("workspaces.name")}
      hint={t("workspaces.delete.typeName", { name })}
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
      autoFocus
    />
  );
  return [field, typed.trim().normalize() === name.normalize()] as const;
}

export function DeleteWorkspaceDialog({ onClose }: { onClose: () => void }) {
  const client = useClient();
  const { name, shared } = useSessionInfo().workspace;
  const backups = useRead("describe_backups", {}).data?.known;
  const [nameField, confirmed] = useTypedName(name);

  async function destroy(values: Values) {
    // The page is reloaded when the session ends, so the receipt's place is picked beforehand.
    const receipt = values("receipt") ? await client.pick(receiptFile()) : undefined;
    if (receipt === null) return STAY;
    await client
      .call("delete_workspace", { passphrase: values("passphrase"), receipt })
      .catch(reword("wrong_passphrase", t("workspaces.wrongCurrent")));
  }

  return (
    <FormDialog
      danger
      title={t("workspaces.delete.title")}
      submit={t("workspaces.delete.submit")}
      disabled={!confirmed}
      onSubmit={destroy}
      onClose={onClose}
    >
      <p>{t(shared ? "workspaces.delete.sharedText" : "workspaces.delete.text", { name })}</p>
      {backups && (
        <Notice tone={backups[0] ? "neutral" : "warning"}>
          {backups[0]
            ? t("workspaces.delete.backups", { time: formatMinute(backups[0].time) })
            : t("workspaces.delete.noBackup")}
        </Notice>
      )}
      {nameField}
      <SecretField name="passphrase" label={t("workspaces.passphrase")} />
      <Choice
        name="receipt"
        label={t("workspaces.delete.receipt")}
        hint={t("workspaces.delete.receiptHint")}
        defaultChecked
      />
    </FormDialog>
  );
}

export function DiscardDialog({ workspace, onClose }: { workspace: Workspace; onClose: () => void }) {
  const [nameField, confirmed] = useTypedName(nameOf(workspace));
  // A damaged key file can check no passphrase. If the damage lies elsewhere, core asks for one.
  const [asking, setAsking] = useState(workspace.problem === null);

  async function discard(values: Values) {
    const [member, passphrase] = [values("member").trim() || null, values("passphrase") || null];
    try {
      await callApp("discard_workspace", { workspace: workspace.id, member, passphrase });
    } catch (error) {
      if (Failure.from(error).code === "wrong_passphrase") setAsking(true);
      throw error;
    }
    await refreshApp("list_workspaces");
  }

  return (
    <FormDialog
      danger
      title={t("workspaces.discard.title")}
      submit={t("workspaces.discard.submit")}
      disabled={!confirmed}
      onSubmit={discard}
      onClose={onClose}
    >
      <p>{t("workspaces.discard.text")}</p>
      {nameField}
      {asking && workspace.shared && <Field name="member" label={t("workspaces.yourName")} />}
      {asking && <SecretField name="passphrase" label={t("workspaces.passphrase")} />}
    </FormDialog>
  );
}
