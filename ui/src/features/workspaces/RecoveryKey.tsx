// Shows a recovery key, the one time that it can be shown.

import { Printer } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { NewRecoveryKey } from "../../api/generated";
import { useClient } from "../../api/session";
import { Button } from "../../kit/Button";
import { requiredContext } from "../../kit/context";
import { CopyButton } from "../../kit/CopyButton";
import { Dialog } from "../../kit/Dialog";
import { Choice } from "../../kit/fields";
import { Form } from "../../kit/Form";
import { t } from "../../locales";
import { RecoverySheet } from "./RecoverySheet";

interface Props {
  /** The workspace's name. */
  name: string;
  secret: string;
  submit: string;
  onDone: () => unknown;
}

export function RecoveryKey({ name, secret, submit, onDone }: Props) {
  const [saved, setSaved] = useState(false);
  return (
    <Form submit={submit} disabled={!saved} onSubmit={onDone}>
      <p>{t("workspaces.key.text")}</p>
      <div className="recovery-key">
        <output aria-label={t("workspaces.key.label")}>{secret}</output>
        <div className="row">
          <CopyButton text={secret} label={t("workspaces.key.copy")} />
          <Button icon={Printer} onClick={() => window.print()}>
            {t("workspaces.sheet.print")}
          </Button>
        </div>
      </div>
      <RecoverySheet name={name} secret={secret} />
      <p className="hint">{t("workspaces.key.where")}</p>
      <Choice
        label={t("workspaces.key.saved")}
        checked={saved}
        onChange={(e) => setSaved(e.target.checked)}
        autoFocus
      />
    </Form>
  );
}

const [RevealContext, useRevealKey] = requiredContext<(outcome: NewRecoveryKey) => void>();
const [ShownContext, useIsKeyShown] = requiredContext<{ isShown: boolean }>();
export { useIsKeyShown, useRevealKey };

/** Stands above the views, as the change that makes a new key may also take its own view away. */
export function RecoveryKeyArea({ name, children }: { name: string; children: ReactNode }) {
  const [secret, setSecret] = useState<string | null>(null);
  const client = useClient();
  return (
    <RevealContext value={({ recovery_key }) => recovery_key && setSecret(recovery_key)}>
      <ShownContext value={{ isShown: secret !== null }}>{children}</ShownContext>
      {secret && (
        <Dialog title={t("workspaces.key.newTitle")}>
          <p>{t("workspaces.key.retired")}</p>
          <RecoveryKey
            key={secret}
            name={name}
            secret={secret}
            submit={t("common.done")}
            onDone={() => client.change("confirm_recovery_key", {}).then(() => setSecret(null))}
          />
        </Dialog>
      )}
    </RevealContext>
  );
}
