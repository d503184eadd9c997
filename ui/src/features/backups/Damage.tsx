// Checking a workspace, repairing it, and what damage has cost.

import { Check } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { BackupKey, Lost, Ticket } from "../../api/generated";
import { useClient, useRead, useSessionInfo } from "../../api/session";
import { ActionButton, Button } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { SecretField } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { Notice } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";
import { inWords } from "../../locales/words";
import { useHeld } from "../retention/hold";
import { Setting } from "../settings/Setting";

export function LostList({ heading, lost }: { heading: string; lost: Lost[] }) {
  return (
    <>
      <p>{heading}</p>
      <ul className="lost">
        {lost.map(({ what_words }, index) => (
          <li key={index}>{inWords(what_words)}</li>
        ))}
      </ul>
    </>
  );
}

export function DamageSettings() {
  const client = useClient();
  const { is_admin } = useSessionInfo();
  const held = useHeld();
  const { lost = [], damaged_files = [] } = useRead("describe_damage", {}).data ?? {};
  const [dialog, setDialog] = useState<"repair" | "discard" | null>(null);
  // A repair voids the outcome of the check before it.
  const [repairs, setRepairs] = useState(0);
  const close = () => setDialog(null);
  const repair = is_admin && (
    <Button small onClick={() => setDialog("repair")}>
      {t("backups.damage.repair")}
    </Button>
  );
  return (
    <div className="stack" aria-live="polite">
      <Checking key={repairs} repair={repair} />
      {lost.length > 0 && (
        <Notice tone="warning" action={repair}>
          <LostList heading={t("backups.damage.lost")} lost={lost} />
        </Notice>
      )}
      {damaged_files.length > 0 && (
        <Setting title={t("backups.damage.kept")} text={t(held ? "retention.hold.blocks" : "backups.damage.keptText")}>
          <Button className="wary" disabled={held} onClick={() => setDialog("discard")}>
            {t("backups.damage.discard")}
          </Button>
        </Setting>
      )}
      {dialog === "repair" && <RepairDialog onRepaired={() => setRepairs(repairs + 1)} onClose={close} />}
      {dialog === "discard" && (
        <FormDialog
          danger
          title={t("backups.damage.kept")}
          submit={t("backups.damage.discard")}
          onSubmit={() => client.change("discard_damaged_files", {})}
          onClose={close}
        >
          <p>{t("backups.damage.discardText")}</p>
        </FormDialog>
      )}
    </div>
  );
}

function Checking({ repair }: { repair: ReactNode }) {
  const client = useClient();
  const check = useAction(() => client.change("check_workspace", {}));
  return (
    <>
      <Setting title={t("backups.check.title")} text={t("backups.check.text")}>
        <ActionButton action={check}>{t("backups.check.action")}</ActionButton>
      </Setting>
      {check.failure && (
        <Notice tone="danger" action={check.failure.code === "damaged" && repair}>
          {check.failure.message}
        </Notice>
      )}
      {check.result && (
        <Notice icon={Check}>{t(check.result.rebuilt ? "backups.check.rebuilt" : "backups.check.sound")}</Notice>
      )}
    </>
  );
}

function RepairDialog({ onRepaired, onClose }: { onRepaired: () => void; onClose: () => void }) {
  const client = useClient();
  const toasts = useToasts();
  const { name } = useSessionInfo();
  const [backup, setBackup] = useState<Ticket | null>(null);
  const choose = async () => setBackup((await client.pick({ kind: "backup" })) ?? backup);

  function keyOf(secret: string): BackupKey | null {
    if (!secret) return null;
    const isRecoveryKey = /^\s*AGE-SECRET-KEY-/i.test(secret);
    return isRecoveryKey
      ? { kind: "recovery_key", recovery_key: secret.replace(/\s/g, "") }
      : { kind: "passphrase", member: name, passphrase: secret };
  }

  async function repair(values: Values) {
    const { lost } = await client.change("repair_workspace", { backup, key: keyOf(values("passphrase")) });
    onRepaired();
    toasts.say(t(lost.length > 0 ? "backups.damage.repairedWithLoss" : "backups.damage.repaired"));
  }

  return (
    <FormDialog
      title={t("backups.damage.title")}
      submit={t("backups.damage.repair")}
      onSubmit={repair}
      onClose={onClose}
    >
      <p>{t("backups.damage.text")}</p>
      <Notice
        icon={backup ? Check : undefined}
        action={
          <Button small onClick={choose}>
            {t(backup ? "backups.restore.another" : "backups.restore.choose")}
          </Button>
        }
      >
        {t(backup ? "backups.restore.chosen" : "backups.damage.noBackup")}
      </Notice>
      {backup && (
        <SecretField
          name="passphrase"
          required={false}
          label={t("backups.damage.secret")}
          hint={t("backups.damage.secretHint")}
        />
      )}
    </FormDialog>
  );
}
