// What can be done with any item of the desk.

import { Download, FolderTree, Pencil, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { DeskId, DeskKind, Sources } from "../../api/generated";
import { useClient } from "../../api/session";
import { go } from "../../app/place";
import { Button } from "../../kit/Button";
import { FormDialog, NameDialog } from "../../kit/Dialog";
import { ActionMenu, Item } from "../../kit/Menu";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { Coverage, coversNothing } from "./Coverage";
import { ExportDialog } from "./ExportDialog";

interface Props {
  item: DeskId;
  kind: DeskKind;
  title: string;
  sources?: Sources;
  /** More entries of its menu. */
  children?: ReactNode;
}

export function ItemActions({ item, kind, title, sources, children }: Props) {
  const client = useClient();
  const toasts = useToasts();
  const [dialog, setDialog] = useState<"rename" | "export" | null>(null);
  const [chosen, choose] = useState<Sources | null>(null);
  const close = () => setDialog(null);

  async function trash() {
    const items = [{ kind: "conversation" as const, id: item }];
    await client.call("trash_items", { items });
    go("desk");
    toasts.say(t("desk.trashed"), () => client.change("keep_items", { items }));
    await client.refresh();
  }

  return (
    <>
      <Button small icon={Download} onClick={() => setDialog("export")}>
        {t("desk.export")}
      </Button>
      <ActionMenu label={t("common.actionsFor", { name: title })}>
        <Item icon={Pencil} label={t("common.rename")} onAction={() => setDialog("rename")} />
        {sources && <Item icon={FolderTree} label={t("desk.choose")} onAction={() => choose(sources)} />}
        {children}
        <Item danger icon={Trash2} label={t("desk.trash")} onAction={() => toasts.attempt(trash())} />
      </ActionMenu>
      {dialog === "rename" && (
        <NameDialog
          title={t("common.rename")}
          current={title}
          onName={(name) => client.change("update_desk_item", { item, title: name })}
          onClose={close}
        />
      )}
      {dialog === "export" && (
        <ExportDialog
          name={title}
          word={kind === "note" ? t("desk.note.memo") : undefined}
          write={(ticket, format) => client.call("export_desk_item", { item, format, ticket })}
          onClose={close}
        />
      )}
      {chosen && (
        <FormDialog
          wide
          title={t("desk.choose")}
          submit={t("desk.save")}
          disabled={coversNothing(chosen)}
          onSubmit={() => client.change("update_desk_item", { item, sources: chosen })}
          onClose={() => choose(null)}
        >
          <Coverage sources={chosen} onChange={choose} />
        </FormDialog>
      )}
    </>
  );
}
