// Replacing the recovery key, and the offer to do so when a lock took one off the screen before it was saved.

import { useState, type ReactNode } from "react";
import { reword } from "../../api/failure";
import { useClient, useSessionInfo } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import { SecretField } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { t } from "../../locales";
import { useIsKeyShown, useRevealKey } from "./RecoveryKey";

interface Props {
  title: string;
  cancel?: string;
  onClose: () => void;
  children: ReactNode;
}

export function ReplaceKeyDialog({ children, ...dialog }: Props) {
  const client = useClient();
  const reveal = useRevealKey();
  const replace = (values: Values) =>
    client
      .change("replace_recovery_key", { passphrase: values("passphrase") })
      .then(reveal, reword("wrong_passphrase", t("workspaces.wrongCurrent")));
  return (
    <FormDialog
      {...dialog}
      submit={t(useSessionInfo().holds_recovery_key ? "settings.replaceKey" : "settings.makeKey")}
      onSubmit={replace}
    >
      <p>{children}</p>
      <SecretField name="passphrase" label={t("workspaces.currentPassphrase")} autoFocus />
    </FormDialog>
  );
}

/** It asks as the workspace opens. A key that is made later has a dialog of its own. */
export function UnsavedKey() {
  const [asking, setAsking] = useState(useSessionInfo().recovery_key_unsaved);
  // An invited member gets their key just as the workspace opens.
  const { isShown } = useIsKeyShown();
  if (asking && isShown) setAsking(false);
  return (
    asking && (
      <ReplaceKeyDialog
        title={t("workspaces.key.unsaved")}
        cancel={t("workspaces.key.later")}
        onClose={() => setAsking(false)}
      >
        {t("workspaces.key.unsavedText")}
      </ReplaceKeyDialog>
    )
  );
}
