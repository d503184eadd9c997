// The hold, as the places that erase something need to know it.

import { ShieldCheck } from "lucide-react";
import { useRead } from "../../api/session";
import { Notice } from "../../kit/states";
import { t } from "../../locales";

export const useHeld = () => Boolean(useRead("describe_retention", {}).data?.held_since);

/** Says why erasing is disabled, if it is. */
export function HoldNotice() {
  return useHeld() && <Notice icon={ShieldCheck}>{t("retention.hold.blocks")}</Notice>;
}
