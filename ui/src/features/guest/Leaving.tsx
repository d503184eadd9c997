// The two ways out of guest mode, which both take the host's passphrase: from the banner, and after the visit.

import "./guest.css";

import { LogOut, UserRound } from "lucide-react";
import { useState } from "react";
import { callApp } from "../../api/client";
import { reword } from "../../api/failure";
import type { GuestMode } from "../../api/generated";
import { useColour } from "../../app/appearance";
import { Button } from "../../kit/Button";
import { FormDialog } from "../../kit/Dialog";
import { SecretField } from "../../kit/fields";
import { Form, type Values } from "../../kit/Form";
import { useNow } from "../../kit/useNow";
import { t } from "../../locales";
import { Gate, GateHeading } from "../workspaces/Gate";
import { Tile } from "../workspaces/Tile";

const leave = (values: Values) =>
  callApp("leave_guest_mode", { passphrase: values("passphrase") }).catch(
    reword("wrong_passphrase", t("workspaces.unlock.wrong")),
  );

function HostPassphrase() {
  return <SecretField name="passphrase" label={t("workspaces.passphrase")} hint={t("guest.leave.hint")} autoFocus />;
}

function timeLeft(milliseconds: number) {
  const left = Math.max(1, Math.ceil(milliseconds / 60_000));
  const [hours, minutes] = [Math.floor(left / 60), left % 60];
  return t(hours === 0 ? "guest.left.minutes" : minutes === 0 ? "guest.left.hours" : "guest.left.both", {
    hours,
    minutes,
  });
}

export function GuestBanner({ visit }: { visit: GuestMode }) {
  const [leaving, setLeaving] = useState(false);
  const now = useNow();
  return (
    <section className="guest-banner" aria-label={t("guest.mode")}>
      <UserRound />
      <strong>{t("guest.mode")}</strong>
      <span role="timer">{timeLeft(Date.parse(visit.until) - now)}</span>
      <span className="grow" />
      <Button small look="quiet" icon={LogOut} onClick={() => setLeaving(true)}>
        {t("guest.leave.action")}
      </Button>
      {leaving && (
        <FormDialog
          title={t("guest.leave.action")}
          submit={t("guest.leave.submit")}
          onSubmit={leave}
          onClose={() => setLeaving(false)}
        >
          <p>{t("guest.leave.text")}</p>
          <HostPassphrase />
        </FormDialog>
      )}
    </section>
  );
}

export function VisitEnded({ visit: { workspace } }: { visit: GuestMode }) {
  useColour(workspace.colour);
  // No session ends here, so the shell does not reload the page.
  const leaveAndReload = (values: Values) => leave(values).then(() => location.reload());
  return (
    <Gate>
      <GateHeading
        emblem={<Tile workspace={workspace} large />}
        title={t("guest.ended.title")}
        text={t("guest.ended.text")}
      />
      <Form submit={t("guest.leave.action")} onSubmit={leaveAndReload}>
        <HostPassphrase />
      </Form>
    </Gate>
  );
}
