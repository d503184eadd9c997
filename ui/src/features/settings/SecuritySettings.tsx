// The member's passphrase, their recovery key, and remembering the workspace on this computer.

import { useState } from "react";
import { refreshApp, useAppRead } from "../../api/client";
import { reword } from "../../api/failure";
import { useClient, useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { SecretField } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { Section } from "../../kit/Page";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { NewPassphrase } from "../workspaces/NewPassphrase";
import { useChangePassphrase } from "../workspaces/ReplacePassphrase";
import { ReplaceKeyDialog } from "../workspaces/UnsavedKey";
import { OwnName } from "./OwnName";
import { Setting } from "./Setting";

export function SecuritySettings() {
  const toasts = useToasts();
  const changePassphrase = useChangePassphrase();
  const { holds_recovery_key, is_admin, workspace } = useSessionInfo();
  const [dialog, setDialog] = useState<"passphrase" | "key" | null>(null);
  const close = () => setDialog(null);
  const keyAction = t(holds_recovery_key ? "settings.replaceKey" : "settings.makeKey");

  const change = (values: Values) => changePassphrase(values).then(() => toasts.say(t("settings.passphraseChanged")));

  return (
    <Section title={t("settings.security")}>
      <div className="card">
        {is_admin && <OwnName />}
        <Setting title={t("workspaces.passphrase")} text={t("settings.passphraseText")}>
          <Button onClick={() => setDialog("passphrase")}>{t("settings.changePassphrase")}</Button>
        </Setting>
        <Setting
          title={t("workspaces.key.label")}
          text={t(holds_recovery_key ? "settings.keyText" : "settings.noKeyText")}
        >
          <Button onClick={() => setDialog("key")}>{keyAction}</Button>
        </Setting>
        {!workspace.shared && <Remembering />}
      </div>
      {dialog === "passphrase" && (
        <FormDialog
          title={t("settings.changePassphrase")}
          submit={t("settings.changePassphrase")}
          onSubmit={change}
          onClose={close}
        >
          <SecretField name="passphrase" label={t("workspaces.currentPassphrase")} autoFocus />
          <NewPassphrase />
        </FormDialog>
      )}
      {dialog === "key" && (
        <ReplaceKeyDialog title={keyAction} onClose={close}>
          {t(holds_recovery_key ? "settings.replaceKeyText" : "settings.noKeyText")}
        </ReplaceKeyDialog>
      )}
    </Section>
  );
}

function Remembering() {
  const client = useClient();
  const toasts = useToasts();
  const { id } = useSessionInfo().workspace;
  const state = useAppRead("list_workspaces").data?.find((workspace) => workspace.id === id)?.remembered ?? "no";
  const [asking, setAsking] = useState(false);
  const show = () => refreshApp("list_workspaces");
  const remember = (values: Values) =>
    client
      .change("remember_key", { passphrase: values("passphrase") })
      .then(show, reword("wrong_passphrase", t("workspaces.wrongCurrent")));

  return (
    <Setting title={t("workspaces.remember.label")} text={t(`workspaces.remember.${state === "no" ? "off" : "on"}`)}>
      <Button
        onClick={() => (state === "no" ? setAsking(true) : toasts.attempt(client.change("forget_key", {}).then(show)))}
      >
        {t(`workspaces.remember.${state === "no" ? "start" : "stop"}`)}
      </Button>
      {asking && (
        <FormDialog
          title={t("workspaces.remember.label")}
          submit={t("workspaces.remember.start")}
          onSubmit={remember}
          onClose={() => setAsking(false)}
        >
          <p>{t("workspaces.remember.hint")}</p>
          <SecretField name="passphrase" label={t("workspaces.currentPassphrase")} autoFocus />
        </FormDialog>
      )}
    </Setting>
  );
}
