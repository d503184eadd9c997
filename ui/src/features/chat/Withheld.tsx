// What stands in place of text whose source the member may not read: why, and how to get it back.

import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { useSessionInfo } from "../../api/session";
import { Notice } from "../../kit/states";
import { t } from "../../locales";

/** It names no document, as the member may have lost the right to know of it. */
export function Withheld({ what, action }: { what: string; action?: ReactNode }) {
  const { is_admin, workspace } = useSessionInfo();
  const viewer = !is_admin ? "member" : workspace.shared ? "administrator" : "alone";
  return (
    <Notice icon={EyeOff} action={action}>
      <p>{what}</p>
      <p>{t(`chat.withheld.${viewer}`)}</p>
    </Notice>
  );
}
