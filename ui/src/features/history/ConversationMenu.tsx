// Renaming, pinning, archiving, exporting, moving and deleting a conversation.

import { Archive, ArchiveRestore, ArrowRightLeft, FileDown, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { useState } from "react";
import type { RequestOf } from "../../api/client";
import type { ConversationEntry } from "../../api/generated";
import { useClient } from "../../api/session";
import { NameDialog } from "../../kit/Dialog";
import { ActionMenu, Item } from "../../kit/Menu";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { ExportOneDialog } from "../exchange/ExportDialogs";
import { TransferDialog } from "../exchange/TransferDialog";
import { useTrash } from "../trash/items";

interface Props {
  entry: Omit<ConversationEntry, "updated_at">;
  label: string;
  excludeFromTabOrder?: boolean;
}

export function ConversationMenu({ entry: { id, title, pinned, archived }, ...menu }: Props) {
  const client = useClient();
  const toasts = useToasts();
  const [dialog, setDialog] = useState<"rename" | "export" | "transfer" | null>(null);
  const trash = useTrash();
  const item = { kind: "conversation", id } as const;
  const close = () => setDialog(null);

  const update = (change: Omit<RequestOf<"update_conversation">, "conversation">) =>
    client.change("update_conversation", { conversation: id, ...change });

  async function archive() {
    await update({ archived: !archived });
    toasts.say(t(archived ? "chat.history.restored" : "chat.history.putAway"));
  }

  return (
    <>
      <ActionMenu {...menu}>
        <Item icon={Pencil} label={t("common.rename")} onAction={() => setDialog("rename")} />
        {!archived && (
          <Item
            icon={pinned ? PinOff : Pin}
            label={t(pinned ? "chat.history.unpin" : "chat.history.pin")}
            onAction={() => toasts.attempt(update({ pinned: !pinned }))}
          />
        )}
        <Item
          icon={archived ? ArchiveRestore : Archive}
          label={t(archived ? "documents.unarchive" : "documents.archive")}
          onAction={() => toasts.attempt(archive())}
        />
        <Item icon={FileDown} label={t("exchange.export.action")} onAction={() => setDialog("export")} />
        <Item icon={ArrowRightLeft} label={t("exchange.move.action")} onAction={() => setDialog("transfer")} />
        <Item icon={Trash2} danger label={t("common.delete")} onAction={() => trash(item)} />
      </ActionMenu>
      {dialog === "rename" && (
        <NameDialog title={t("chat.rename")} current={title} onName={(title) => update({ title })} onClose={close} />
      )}
      {dialog === "export" && <ExportOneDialog conversation={id} title={title} onClose={close} />}
      {dialog === "transfer" && <TransferDialog item={item} onClose={close} />}
    </>
  );
}
