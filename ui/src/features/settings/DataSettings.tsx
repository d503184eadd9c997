// What becomes of the workspace's data: export and import, retention, a check, and deletion.

import { useState } from "react";
import { useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/Page";
import { t } from "../../locales";
import { DamageSettings } from "../backups/Damage";
import { ExportSomeDialog, ExportWorkspaceDialog } from "../exchange/ExportDialogs";
import { ImportDialog } from "../exchange/ImportDialog";
import { useHeld } from "../retention/hold";
import { RetentionSettings } from "../retention/RetentionSettings";
import { DeleteWorkspaceDialog } from "../workspaces/DeleteDialogs";
import { Setting } from "./Setting";

export function DataSettings() {
  const { is_admin } = useSessionInfo();
  const held = useHeld();
  const [dialog, setDialog] = useState<"all" | "some" | "import" | "delete" | null>(null);
  const close = () => setDialog(null);
  return (
    <>
      <Section title={t("exchange.title")}>
        <div className="card">
          <Setting title={t("exchange.export.title")} text={t("exchange.export.text")}>
            <div className="row">
              <Button onClick={() => setDialog("some")}>{t("exchange.export.some")}</Button>
              <Button onClick={() => setDialog("all")}>{t("exchange.export.all")}</Button>
            </div>
          </Setting>
          <Setting title={t("exchange.import.short")} text={t("exchange.import.text")}>
            <Button onClick={() => setDialog("import")}>{t("exchange.import.title")}</Button>
          </Setting>
        </div>
      </Section>
      <RetentionSettings />
      <Section title={t("common.workspace")}>
        <div className="card">
          <DamageSettings />
          {is_admin && (
            <Setting
              title={t("workspaces.delete.short")}
              text={t(held ? "retention.hold.blocks" : "workspaces.delete.hint")}
            >
              <Button className="wary" disabled={held} onClick={() => setDialog("delete")}>
                {t("workspaces.delete.title")}
              </Button>
            </Setting>
          )}
        </div>
      </Section>
      {dialog === "all" && <ExportWorkspaceDialog onClose={close} />}
      {dialog === "some" && <ExportSomeDialog onClose={close} />}
      {dialog === "import" && <ImportDialog onClose={close} />}
      {dialog === "delete" && <DeleteWorkspaceDialog onClose={close} />}
    </>
  );
}
