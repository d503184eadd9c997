// The name under which an administrator signs receipts. Nobody has asked for it where they work alone.

import { useState } from "react";
import { useClient, useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { NameDialog } from "../../kit/Dialog";
import { t } from "../../locales";
import { Setting } from "./Setting";

export function OwnName() {
  const client = useClient();
  const { member, name } = useSessionInfo();
  const [changing, setChanging] = useState(false);
  return (
    <>
      <Setting title={t("workspaces.yourName")} text={t("settings.ownName.text", { name })}>
        <Button onClick={() => setChanging(true)}>{t("settings.ownName.change")}</Button>
      </Setting>
      {changing && (
        <NameDialog
          title={t("settings.ownName.change")}
          current={name}
          onName={(name) => client.change("update_member", { member, name })}
          onClose={() => setChanging(false)}
        />
      )}
    </>
  );
}
