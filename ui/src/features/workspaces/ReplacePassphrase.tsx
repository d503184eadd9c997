// Has a member replace a passphrase that someone else chose, before anything of the workspace is shown.

import { KeyRound } from "lucide-react";
import { reword } from "../../api/failure";
import { useClient } from "../../api/session";
import { SecretField } from "../../kit/fields";
import { Form, type Values } from "../../kit/Form";
import { t } from "../../locales";
import { GateHeading } from "./Gate";
import { NewPassphrase, newPassphrase } from "./NewPassphrase";
import { useRevealKey } from "./RecoveryKey";

export function useChangePassphrase() {
  const client = useClient();
  const reveal = useRevealKey();
  return (values: Values) =>
    client
      .change("change_passphrase", { passphrase: values("passphrase"), new_passphrase: newPassphrase(values) })
      .then(reveal, reword("wrong_passphrase", t("workspaces.wrongCurrent")));
}

export function ReplacePassphrase({ name }: { name: string }) {
  const change = useChangePassphrase();
  return (
    <>
      <GateHeading
        emblem={
          <span className="emblem">
            <KeyRound />
          </span>
        }
        title={t("workspaces.replace.title")}
        text={t("workspaces.replace.text", { name })}
      />
      <Form submit={t("workspaces.replace.submit")} onSubmit={change}>
        <SecretField
          name="passphrase"
          label={t("workspaces.currentPassphrase")}
          hint={t("workspaces.replace.hint")}
          autoFocus
        />
        <NewPassphrase />
      </Form>
    </>
  );
}
