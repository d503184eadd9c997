// After a leap of the clock, or a long absence, nothing overdue is erased until someone confirms the date.

import { useClient, useRead } from "../../api/session";
import { Button } from "../../kit/Button";
import { formatDate } from "../../kit/format";
import { Notice } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";

export function DateNotice() {
  const client = useClient();
  const toasts = useToasts();
  if (!useRead("describe_attention", {}).data?.doubts_date) return null;
  const confirm = (
    <Button small onClick={() => toasts.attempt(client.change("confirm_date", {}))}>
      {t("retention.date.confirm")}
    </Button>
  );
  return (
    <Notice tone="warning" action={confirm}>
      {t("retention.date.text", { date: formatDate(new Date().toISOString()) })}
    </Notice>
  );
}
