// The history's way to exporting and importing conversations.

import { FileDown, FileUp } from "lucide-react";
import { useState } from "react";
import { ActionMenu, Item } from "../../kit/Menu";
import { t } from "../../locales";
import { ExportSomeDialog } from "./ExportDialogs";
import { ImportDialog } from "./ImportDialog";

export function ExchangeMenu() {
  const [dialog, setDialog] = useState<"export" | "import" | null>(null);
  const close = () => setDialog(null);
  return (
    <>
      <ActionMenu label={t("exchange.title")}>
        <Item icon={FileDown} label={t("exchange.export.some")} onAction={() => setDialog("export")} />
        <Item icon={FileUp} label={t("exchange.import.title")} onAction={() => setDialog("import")} />
      </ActionMenu>
      {dialog === "export" && <ExportSomeDialog onClose={close} />}
      {dialog === "import" && <ImportDialog onClose={close} />}
    </>
  );
}
