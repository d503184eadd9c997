// Making a workspace: on the first run a welcome, then the form, then the recovery key.

import { FolderLock, KeyRound } from "lucide-react";
import { useState } from "react";
import { callApp, refreshApp, SessionClient } from "../../api/client";
import type { Colour, Created, Workspace } from "../../api/generated";
import { useColour } from "../../app/appearance";
import { enter, go, previousWorkspace } from "../../app/place";
import { addSession, switchToRestore } from "../../app/sessions";
import { Button } from "../../kit/Button";
import { Field } from "../../kit/fields";
import { Form, type Values } from "../../kit/Form";
import { t } from "../../locales";
import { Welcome } from "../models/Welcome";
import { ColourField, COLOURS } from "./ColourField";
import { Gate, GateHeading } from "./Gate";
import { NewPassphrase, newPassphrase } from "./NewPassphrase";
import { RecoveryKey } from "./RecoveryKey";
import { RememberChoice, settleRemembering } from "./remembering";

function leastUsedColour(workspaces: Workspace[]): Colour {
  const uses = (colour: Colour) => workspaces.filter((workspace) => workspace.colour === colour).length;
  return COLOURS.reduce((least, colour) => (uses(colour) < uses(least) ? colour : least));
}

export function CreateFlow({ workspaces }: { workspaces: Workspace[] }) {
  const [first] = workspaces;
  const [welcomed, setWelcomed] = useState(first !== undefined);
  const [colour, setColour] = useState(() => leastUsedColour(workspaces));
  const [pending, setPending] = useState(false);
  const [created, setCreated] = useState<(Created & { name: string }) | null>(null);
  useColour(colour);

  async function create(values: Values) {
    const passphrase = newPassphrase(values);
    // From here on nothing may lead away, not even the new workspace's turning up, or its key is never seen.
    enter(null);
    setPending(true);
    try {
      const name = values("name");
      const made = await callApp("create_workspace", { name, colour, passphrase });
      setCreated({ ...made, name });
      settleRemembering({ id: made.id, remembered: "no" }, made.handle, passphrase, values);
    } finally {
      setPending(false);
    }
  }

  async function open({ id, handle }: Created) {
    await new SessionClient(handle).call("confirm_recovery_key", {});
    await refreshApp("list_workspaces");
    enter(id);
    go("chat");
    addSession(id, handle);
  }

  const restore = !first && !pending && (
    <Button look="quiet" onClick={() => switchToRestore(null)}>
      {t("backups.restore.title")}
    </Button>
  );

  if (!welcomed) {
    return (
      <Gate>
        <Welcome onDone={() => setWelcomed(true)} />
        {restore}
      </Gate>
    );
  }
  if (created) {
    return (
      <Gate>
        <GateHeading
          emblem={
            <span className="emblem">
              <KeyRound />
            </span>
          }
          title={t("workspaces.key.title")}
        />
        <RecoveryKey
          name={created.name}
          secret={created.recovery_key}
          submit={t("workspaces.key.open")}
          onDone={() => open(created)}
        />
      </Gate>
    );
  }
  return (
    <Gate workspace={first && !pending ? null : undefined}>
      <GateHeading
        emblem={
          <span className="emblem">
            <FolderLock />
          </span>
        }
        title={t("workspaces.create.title")}
        text={t("workspaces.create.text")}
      />
      <Form
        submit={t("workspaces.create.submit")}
        onSubmit={create}
        onCancel={first && (() => enter(previousWorkspace() ?? first.id))}
      >
        <div className="stack">
          <Field name="name" label={t("workspaces.name")} aria-describedby="not-encrypted" autoFocus />
          <ColourField value={colour} onChange={setColour} />
          <p id="not-encrypted" className="hint">
            {t("workspaces.notEncrypted")}
          </p>
        </div>
        <NewPassphrase label={t("workspaces.passphrase")} />
        <RememberChoice />
      </Form>
      {restore}
    </Gate>
  );
}
