// The workspaces that one unlock opens together with this one, and the settings that they can be given at once.

import { useState } from "react";
import { refreshApp, useAppRead } from "../../api/client";
import { Failure } from "../../api/failure";
import type { LinkedSetting, Workspace } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { addLinkedSessions } from "../../app/sessions";
import { Button } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { Field, SecretField } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { Section } from "../../kit/Page";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { inWords } from "../../locales/words";
import { Setting } from "./Setting";

export function LinkedSettings() {
  const client = useClient();
  const toasts = useToasts();
  const { is_admin, workspace } = useSessionInfo();
  const { presenting, lock_on_switch } = useAppRead("get_preferences").data ?? {};
  const others = useAppRead("list_workspaces").data?.filter(({ id, problem }) => id !== workspace.id && !problem) ?? [];
  const linked = useRead("list_linked", {}, { enabled: others.length > 0 }).data ?? [];
  const unlinked = others.filter(({ id }) => !linked.some((one) => one.id === id));
  const [dialog, setDialog] = useState<"link" | LinkedSetting | null>(null);
  const close = () => setDialog(null);
  if (others.length === 0 || presenting) return null;

  async function apply(setting: LinkedSetting) {
    const left = (await client.change("apply_to_linked", { setting })).filter(({ problem }) => problem);
    const names = left.map((one) => one.workspace.name).join(", ");
    if (names) throw new Failure("forbidden", inWords({ key: "linking.not_applied", parameters: { names } }));
    toasts.say(t("settings.linked.applied"));
  }

  return (
    <Section
      title={t("settings.linked.title")}
      text={t(lock_on_switch ? "settings.linked.oneAtATime" : "settings.linked.text")}
    >
      <div className="card">
        {linked.map(({ id, name }) => (
          <Setting key={id} title={name}>
            <Button
              aria-label={t("settings.linked.unlinkNamed", { name })}
              onClick={() => toasts.attempt(client.change("unlink_workspace", { workspace: id }))}
            >
              {t("settings.linked.unlink")}
            </Button>
          </Setting>
        ))}
        {unlinked.length > 0 && (
          <Setting title={t("settings.linked.more")} text={t("settings.linked.moreText")}>
            <Button onClick={() => setDialog("link")}>{t("settings.linked.link")}</Button>
          </Setting>
        )}
        {linked.length > 0 && is_admin && (
          <Setting title={t("settings.linked.forAll")} text={t("settings.linked.forAllText")}>
            <div className="row wrap">
              <Button onClick={() => setDialog("backups")}>{t("settings.linked.backups.action")}</Button>
              <Button onClick={() => setDialog("model")}>{t("settings.linked.model.action")}</Button>
            </div>
          </Setting>
        )}
      </div>
      {dialog === "link" && <LinkDialog candidates={unlinked} onClose={close} />}
      {dialog && dialog !== "link" && (
        <FormDialog
          title={t(`settings.linked.${dialog}.action`)}
          submit={t("settings.linked.apply")}
          onSubmit={() => apply(dialog)}
          onClose={close}
        >
          <p>{t(`settings.linked.${dialog}.text`, { names: linked.map(({ name }) => name).join(", ") })}</p>
        </FormDialog>
      )}
    </Section>
  );
}

function LinkDialog({ candidates, onClose }: { candidates: Workspace[]; onClose: () => void }) {
  const client = useClient();
  const { name } = useSessionInfo().workspace;
  async function link(values: Values) {
    const others = candidates
      .map(({ id }) => ({ workspace: id, member: values(`member ${id}`).trim() || null, passphrase: values(id) }))
      .filter(({ passphrase }) => passphrase);
    if (others.length === 0) throw new Failure("invalid_input", t("settings.linked.noneChosen"));
    await client.change("link_workspaces", { passphrase: values("own"), others });
    await Promise.all([addLinkedSessions(), refreshApp("list_workspaces")]);
  }
  return (
    <FormDialog
      title={t("settings.linked.link")}
      submit={t("settings.linked.submit")}
      onSubmit={link}
      onClose={onClose}
    >
      <p>{t("settings.linked.dialogText")}</p>
      <SecretField name="own" label={t("settings.linked.ownPassphrase", { name })} autoFocus />
      {candidates.map(({ id, name, shared }) => (
        <div key={id} className="field-row">
          {shared && <Field name={`member ${id}`} label={t("settings.linked.nameIn", { name })} />}
          <SecretField name={id} label={t("settings.linked.passphraseFor", { name })} />
        </div>
      ))}
    </FormDialog>
  );
}
