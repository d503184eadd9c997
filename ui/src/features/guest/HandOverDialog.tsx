// Hands the window to a guest.

import "./guest.css";

import { LockKeyhole } from "lucide-react";
import { useClient } from "../../api/session";
import { FormDialog } from "../../kit/Dialog";
import type { Values } from "../../kit/Form";
import { Notice } from "../../kit/states";
import { t } from "../../locales";
import { useDrafts } from "../chat/drafts";
import { HOUR, inMinutes, LengthField, useTargets } from "../passes/terms";

export function HandOverDialog({ onClose }: { onClose: () => void }) {
  const client = useClient();
  const drafts = useDrafts();
  const { targets, field } = useTargets("read");

  async function handOver(values: Values) {
    await drafts.flush();
    await client.call("enter_guest_mode", { targets, until: inMinutes(Number(values("minutes"))) });
  }

  return (
    <FormDialog
      wide
      title={t("guest.handOver.title")}
      submit={t("guest.handOver.submit")}
      disabled={targets.length === 0}
      onSubmit={handOver}
      onClose={onClose}
    >
      <p>{t("guest.handOver.text")}</p>
      {field}
      <div className="visit-length">
        <LengthField choices={[15, 30, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR]} first={HOUR} />
      </div>
      <Notice icon={LockKeyhole}>{t("guest.handOver.locks")}</Notice>
    </FormDialog>
  );
}
