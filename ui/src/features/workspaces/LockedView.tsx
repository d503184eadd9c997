// A workspace without a session: unlocking it, recovering it, or why it cannot be opened.

import { CircleArrowUp, FileWarning } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { callApp, refreshApp } from "../../api/client";
import { reword, type Failure } from "../../api/failure";
import type { Handle, Workspace } from "../../api/generated";
import { useColour } from "../../app/appearance";
import { Late } from "../../app/Late";
import { enter, forgetPlace } from "../../app/place";
import { addSession, forgetSwitch, isSwitchedTo, switchToRestore } from "../../app/sessions";
import { Button } from "../../kit/Button";
import { Field, SecretField } from "../../kit/fields";
import { Form, type Values } from "../../kit/Form";
import { Empty, Notice, Spinner } from "../../kit/states";
import { t } from "../../locales";
import { openGuide } from "../guide/opening";
import { Gate, GateHeading } from "./Gate";
import { NewPassphrase, newPassphrase } from "./NewPassphrase";
import { RememberChoice, settleRemembering } from "./remembering";
import { nameOf, Tile } from "./Tile";

export function LockedView({ workspace }: { workspace: Workspace }) {
  const [way, setWay] = useState<"keychain" | "refused" | "passphrase" | "recovery">("keychain");
  const [damaged, setDamaged] = useState(false);
  const { id, shared, problem, remembered } = workspace;
  const name = nameOf(workspace);
  const inKeychain = remembered === "yes" && !problem;
  // After a lock, and at the start, even a remembered workspace waits for a click.
  const [opening, setOpening] = useState(() => inKeychain && isSwitchedTo(id));
  useEffect(forgetSwitch, []);
  useColour(workspace.colour);

  function begin(session: Promise<Handle>) {
    enter(id);
    // The place that outlived the lock may be another member's conversation.
    if (shared) forgetPlace();
    return session
      .then((handle) => addSession(id, handle))
      .catch((failure: Failure) => {
        setDamaged(failure.code === "damaged");
        throw failure;
      })
      .finally(() => void refreshApp("list_workspaces"));
  }

  async function unlock(values: Values) {
    const passphrase = values("passphrase");
    const handle = await callApp("unlock", {
      workspace: id,
      member: values("member").trim() || null,
      passphrase,
    }).catch(reword("wrong_passphrase", t(shared ? "workspaces.unlock.wrongPair" : "workspaces.unlock.wrong")));
    settleRemembering(workspace, handle, passphrase, values);
    return handle;
  }

  const recover = (values: Values) =>
    callApp("recover", {
      workspace: id,
      member: null,
      recovery_key: values("key").replace(/\s/g, ""),
      new_passphrase: newPassphrase(values),
    }).catch(reword("wrong_passphrase", t("workspaces.recover.wrong")));

  const open = useEffectEvent(() => begin(callApp("unlock_remembered", { workspace: id })));
  useEffect(() => {
    if (opening) open().catch(() => setWay("refused"));
  }, [opening]);

  if (problem) {
    const kind = problem === "newer_format" ? "newer" : "damaged";
    return (
      <Gate workspace={workspace}>
        <Empty
          role="alert"
          icon={kind === "newer" ? CircleArrowUp : FileWarning}
          title={t(`workspaces.${kind}.title`)}
          text={t(`workspaces.${kind}.text`)}
        >
          <Button onClick={() => refreshApp("list_workspaces")}>{t("workspaces.checkAgain")}</Button>
        </Empty>
        {kind === "damaged" && <Remedies workspace={workspace} />}
      </Gate>
    );
  }

  const emblem = <Tile workspace={workspace} large />;
  if (way === "recovery") {
    return (
      <Gate key="recover" workspace={workspace}>
        <GateHeading
          emblem={emblem}
          title={t("workspaces.recover.title", { name })}
          text={t("workspaces.recover.text")}
        />
        <Form
          submit={t("workspaces.recover.submit")}
          onSubmit={(values) => begin(recover(values))}
          onCancel={() => setWay("passphrase")}
        >
          <SecretField
            name="key"
            label={t("workspaces.key.label")}
            hint={t(shared ? "workspaces.recover.sharedHint" : "workspaces.recover.hint")}
            autoFocus
          />
          <NewPassphrase />
        </Form>
        <Button look="quiet" onClick={() => openGuide("forgotten-passphrase.md")}>
          {t("common.guide.noKey")}
        </Button>
      </Gate>
    );
  }
  if (way === "keychain" && inKeychain) {
    return (
      <Gate key="keychain" workspace={workspace}>
        <GateHeading emblem={emblem} title={name} text={t("workspaces.remember.locked")} />
        <Button look="primary" aria-disabled={opening} autoFocus onClick={() => setOpening(true)}>
          {opening && <Spinner />}
          {t("workspaces.key.open")}
        </Button>
        <Button look="quiet" onClick={() => setWay("passphrase")}>
          {t("workspaces.remember.usePassphrase")}
        </Button>
      </Gate>
    );
  }
  return (
    <Gate workspace={workspace}>
      <GateHeading emblem={emblem} title={name} text={t("workspaces.unlock.text")} />
      {way === "refused" && !damaged && <Notice tone="warning">{t("workspaces.remember.refused")}</Notice>}
      {way !== "refused" && remembered === "paused" && <Notice>{t("workspaces.remember.paused")}</Notice>}
      <Form submit={t("workspaces.unlock.submit")} onSubmit={(values) => begin(unlock(values))}>
        {shared && <Field name="member" label={t("workspaces.yourName")} autoFocus />}
        <SecretField name="passphrase" label={t("workspaces.passphrase")} autoFocus={!shared} />
        {!shared && <RememberChoice remembered={remembered !== "no"} />}
      </Form>
      <Button look="quiet" onClick={() => setWay("recovery")}>
        {t("workspaces.recover.link")}
      </Button>
      {damaged && <Remedies workspace={workspace} />}
    </Gate>
  );
}

function Remedies({ workspace }: { workspace: Workspace }) {
  const [discarding, setDiscarding] = useState(false);
  return (
    <div className="field-row">
      <Button onClick={() => switchToRestore(workspace.id)}>{t("backups.restore.title")}</Button>
      <Button onClick={() => setDiscarding(true)}>{t("workspaces.discard.title")}</Button>
      {discarding && (
        <Late>
          {({ DiscardDialog }) => <DiscardDialog workspace={workspace} onClose={() => setDiscarding(false)} />}
        </Late>
      )}
    </div>
  );
}
