// What the member may do with one document.

import {
  Archive,
  ArchiveRestore,
  ArrowRightLeft,
  BookOpenText,
  CircleCheck,
  Download,
  FileUp,
  FolderOutput,
  GitCompareArrows,
  History,
  ListTree,
  Pencil,
  Share2,
  Table2,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import type { RequestOf } from "../../api/client";
import type { Document, Folder } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { go } from "../../app/place";
import { NameDialog } from "../../kit/Dialog";
import { ActionMenu, Item } from "../../kit/Menu";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { useDrafts } from "../chat/drafts";
import { compare } from "../compare/versions";
import { TransferDialog } from "../exchange/TransferDialog";
import { ColumnsDialog, couldBeRecords } from "../records/ColumnsDialog";
import { ShareDialog } from "../sharing/ShareDialog";
import { useTrash } from "../trash/items";
import { useCheckFiles } from "./Doubts";
import { MoveDialog } from "./MoveDialog";
import { OutlineDialog } from "./OutlineDialog";
import { RevisionsDialog } from "./RevisionsDialog";
import { useSaveOriginal } from "./useSaveOriginal";

export function DocumentMenu({ document, folders }: { document: Document; folders: Folder[] }) {
  const client = useClient();
  const toasts = useToasts();
  const check = useCheckFiles();
  const trash = useTrash();
  const drafts = useDrafts();
  const save = useSaveOriginal(document);
  const { is_admin, workspace } = useSessionInfo();
  const [dialog, setDialog] = useState<
    "share" | "outline" | "revisions" | "rename" | "move" | "transfer" | "records" | null
  >(null);
  const close = () => setDialog(null);
  const { id, name, state, right } = document;
  const item = { kind: "document", id } as const;
  const update = (change: Omit<RequestOf<"update_document">, "document">) =>
    client.change("update_document", { document: id, ...change });
  const becomes = (state: "active" | "archived") => () => toasts.attempt(update({ state }));

  const manages = right === "manage";
  const reads = right !== "discover";
  const shares = is_admin && workspace.shared;
  if (!reads && !shares) return null;

  function readAll() {
    drafts.chooseWhole(null, id);
    go("chat");
  }

  async function replace() {
    const ticket = await client.pick({ kind: "document" }).then(check);
    if (ticket) await client.change("start_revision", { document: id, ticket });
  }

  return (
    <>
      <ActionMenu label={t("common.actionsFor", { name })}>
        {manages && is_admin && state === "awaiting_review" && (
          <Item icon={CircleCheck} label={t("documents.approve")} onAction={becomes("active")} />
        )}
        {reads && state === "active" && (
          <Item icon={BookOpenText} label={t("context.readAll.action")} onAction={readAll} />
        )}
        {reads && !document.records && (
          <Item icon={ListTree} label={t("documents.outline.action")} onAction={() => setDialog("outline")} />
        )}
        {reads && (
          <Item
            icon={GitCompareArrows}
            label={t("reader.compare.with")}
            onAction={() => compare({ document: id }, null)}
          />
        )}
        {shares && <Item icon={Share2} label={t("sharing.share")} onAction={() => setDialog("share")} />}
        {reads && (
          <Item icon={History} label={t("documents.revisions.action")} onAction={() => setDialog("revisions")} />
        )}
        {save && <Item icon={Download} label={t("documents.saveOriginal")} onAction={() => save()} />}
        {manages && (
          <>
            {is_admin && couldBeRecords(document) && (
              <Item
                icon={Table2}
                label={t(document.records ? "records.columns.change" : "records.columns.action")}
                onAction={() => setDialog("records")}
              />
            )}
            <Item icon={FileUp} label={t("documents.replace")} onAction={() => toasts.attempt(replace())} />
            <Item icon={Pencil} label={t("common.rename")} onAction={() => setDialog("rename")} />
            {is_admin && folders.length > 1 && (
              <Item icon={FolderOutput} label={t("documents.move.action")} onAction={() => setDialog("move")} />
            )}
            {is_admin && (
              <Item icon={ArrowRightLeft} label={t("exchange.move.action")} onAction={() => setDialog("transfer")} />
            )}
            {state === "active" && (
              <Item icon={Archive} label={t("documents.archive")} onAction={becomes("archived")} />
            )}
            {state === "archived" && (
              <Item icon={ArchiveRestore} label={t("documents.unarchive")} onAction={becomes("active")} />
            )}
            <Item icon={Trash2} danger label={t("common.delete")} onAction={() => trash(item)} />
          </>
        )}
      </ActionMenu>
      {dialog === "share" && (
        <ShareDialog
          target={{ kind: "document", id }}
          name={name}
          confidential={document.confidential}
          onClose={close}
        />
      )}
      {dialog === "outline" && <OutlineDialog document={document} onClose={close} />}
      {dialog === "revisions" && <RevisionsDialog document={document} onClose={close} />}
      {dialog === "rename" && (
        <NameDialog title={t("documents.rename")} current={name} onName={(name) => update({ name })} onClose={close} />
      )}
      {dialog === "move" && (
        <MoveDialog
          name={name}
          from={document.folder_id}
          folders={folders}
          onMove={(folder) => update({ folder })}
          onClose={close}
        />
      )}
      {dialog === "records" && <ColumnsDialog document={document} onClose={close} />}
      {dialog === "transfer" && <TransferDialog item={item} onClose={close} />}
    </>
  );
}
