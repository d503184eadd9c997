// The settings of this workspace, and those of the whole app.

import "./settings.css";

import { useState } from "react";
import { refreshApp, type RequestOf } from "../../api/client";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { go } from "../../app/place";
import { Button } from "../../kit/Button";
import { NameDialog } from "../../kit/Dialog";
import { Page, Section } from "../../kit/Page";
import { keysLabel, shortcutLabel, SHORTCUTS, type Shortcut } from "../../kit/shortcuts";
import { Loading } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { BackupSettings } from "../backups/BackupSettings";
import { ColourField } from "../workspaces/ColourField";
import { AppSettings } from "./AppSettings";
import { DataSettings } from "./DataSettings";
import { Instructions } from "./Instructions";
import { LinkedSettings } from "./LinkedSettings";
import { SecuritySettings } from "./SecuritySettings";
import { Setting } from "./Setting";

const PARTS = ["general", "backups", "data"] as const;

export function SettingsView({ part: wanted }: { part: string | null }) {
  const { is_admin } = useSessionInfo();
  const parts = PARTS.filter((part) => is_admin || part !== "backups");
  const current = parts.find((part) => part === wanted) ?? "general";
  const tabs = (
    <nav className="tabs" aria-label={t("settings.parts.label")}>
      {parts.map((part) => (
        <Button
          key={part}
          look="quiet"
          aria-current={part === current || undefined}
          onClick={() => go("settings", part)}
        >
          {t(`settings.parts.${part}`)}
        </Button>
      ))}
    </nav>
  );
  return (
    <Page title={t("settings.title")} actions={tabs} part={current}>
      {current === "general" && <General />}
      {current === "backups" && <BackupSettings />}
      {current === "data" && <DataSettings />}
    </Page>
  );
}

function General() {
  const { is_admin } = useSessionInfo();
  const chat = useRead("get_chat_settings", {});
  // Arriving later, the instructions would move the settings below them from under the pointer.
  if (!chat.data && !chat.error) return <Loading />;
  return (
    <>
      {is_admin && <WorkspaceSettings />}
      <Instructions read={chat} />
      <SecuritySettings />
      <LinkedSettings />
      <AppSettings />
      <Section title={t("settings.shortcuts.title")}>
        <dl className="card shortcuts">
          {(Object.keys(SHORTCUTS) as Shortcut[]).map((name) => (
            <div key={name} className="row">
              <dt className="grow">{t(`settings.shortcuts.${name}`)}</dt>
              <dd>
                <kbd>{shortcutLabel(name)}</kbd>
              </dd>
            </div>
          ))}
          <div className="row">
            <dt className="grow">{t("settings.shortcuts.workspace")}</dt>
            <dd>
              <kbd>{keysLabel("1–9")}</kbd>
            </dd>
          </div>
        </dl>
      </Section>
    </>
  );
}

function WorkspaceSettings() {
  const client = useClient();
  const toasts = useToasts();
  const { name, colour } = useSessionInfo().workspace;
  const [renaming, setRenaming] = useState(false);

  async function update(change: RequestOf<"update_workspace">) {
    await client.change("update_workspace", change);
    await refreshApp("list_workspaces");
  }

  return (
    <Section title={t("common.workspace")} text={t("workspaces.notEncrypted")}>
      <div className="card">
        <Setting title={t("common.name")} text={name}>
          <Button onClick={() => setRenaming(true)}>{t("common.rename")}</Button>
        </Setting>
        <Setting title={t("workspaces.colour")} text={t("settings.colourText")}>
          <ColourField value={colour} onChange={(colour) => toasts.attempt(update({ colour }))} />
        </Setting>
      </div>
      {renaming && (
        <NameDialog
          title={t("settings.rename")}
          current={name}
          onName={(name) => update({ name })}
          onClose={() => setRenaming(false)}
        />
      )}
    </Section>
  );
}
