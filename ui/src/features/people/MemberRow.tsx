// One member, and what an administrator can do about them.

import { CirclePause, CirclePlay, KeyRound, Pencil, Shield, ShieldOff, UserMinus } from "lucide-react";
import { useState } from "react";
import type { RequestOf } from "../../api/client";
import type { Member } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { FormDialog, NameDialog } from "../../kit/Dialog";
import type { Values } from "../../kit/Form";
import { ActionMenu, Item } from "../../kit/Menu";
import { Badge, Notice } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { HoldNotice, useHeld } from "../retention/hold";
import { NewPassphrase, newPassphrase } from "../workspaces/NewPassphrase";
import { useRevealKey } from "../workspaces/RecoveryKey";
import { Avatar } from "./Avatar";

type Confirmed = "promote" | "demote" | "suspend" | "remove";

export function MemberRow({ member }: { member: Member }) {
  const client = useClient();
  const toasts = useToasts();
  const reveal = useRevealKey();
  const held = useHeld();
  const isMe = useSessionInfo().member === member.id;
  const [dialog, setDialog] = useState<Confirmed | "rename" | "reset" | null>(null);
  const close = () => setDialog(null);
  const { id, name, is_admin, suspended, holds_recovery_key } = member;

  const update = (change: Omit<RequestOf<"update_member">, "member">) =>
    client.change("update_member", { member: id, ...change }).then(reveal);
  const reset = (values: Values) =>
    client.change("reset_member", { member: id, passphrase: newPassphrase(values) }).then(reveal);
  const confirmed: Record<Confirmed, () => Promise<void>> = {
    promote: () => update({ is_admin: true }),
    demote: () => update({ is_admin: false }),
    suspend: () => update({ suspended: true }),
    remove: () => client.change("remove_member", { member: id }).then(reveal),
  };

  return (
    <li className="row">
      <Avatar name={name} />
      <strong className="grow">{isMe ? t("people.you", { name }) : name}</strong>
      {suspended && <Badge tone="warning">{t("people.suspended")}</Badge>}
      {!holds_recovery_key && <Badge>{t("people.noKey")}</Badge>}
      {is_admin && <Badge tone="accent">{t("people.administrator")}</Badge>}
      <ActionMenu label={t("common.actionsFor", { name })}>
        <Item icon={Pencil} label={t("common.rename")} onAction={() => setDialog("rename")} />
        {is_admin ? (
          <Item icon={ShieldOff} label={t("people.demote.action")} onAction={() => setDialog("demote")} />
        ) : (
          <Item icon={Shield} label={t("people.promote.action")} onAction={() => setDialog("promote")} />
        )}
        {!isMe && (
          <>
            {suspended ? (
              <Item
                icon={CirclePlay}
                label={t("people.reinstate")}
                onAction={() => toasts.attempt(update({ suspended: false }))}
              />
            ) : (
              <Item icon={CirclePause} label={t("people.suspend.action")} onAction={() => setDialog("suspend")} />
            )}
            <Item icon={KeyRound} label={t("people.reset.action")} onAction={() => setDialog("reset")} />
            <Item icon={UserMinus} danger label={t("people.remove.action")} onAction={() => setDialog("remove")} />
          </>
        )}
      </ActionMenu>
      {dialog === "rename" && (
        <NameDialog
          title={t("people.rename", { name })}
          current={name}
          onName={(name) => update({ name })}
          onClose={close}
        />
      )}
      {dialog === "reset" && (
        <FormDialog
          danger
          title={t("people.reset.title", { name })}
          submit={t("people.reset.submit")}
          disabled={held}
          onSubmit={reset}
          onClose={close}
        >
          <Notice tone="warning">{t("people.reset.text", { name })}</Notice>
          {holds_recovery_key && <p>{t("people.reset.hasKey", { name })}</p>}
          <HoldNotice />
          <NewPassphrase hint={t("people.firstPassphraseHint")} />
        </FormDialog>
      )}
      {dialog && dialog !== "rename" && dialog !== "reset" && (
        <FormDialog
          danger={dialog === "remove"}
          title={t(`people.${dialog}.title`, { name })}
          submit={t(`people.${dialog}.action`)}
          disabled={held && dialog === "remove"}
          onSubmit={confirmed[dialog]}
          onClose={close}
        >
          <p>{t(`people.${dialog}.text`, { name })}</p>
          {dialog === "remove" && <HoldNotice />}
        </FormDialog>
      )}
    </li>
  );
}
