// What a workspace holds, as entries of the palette. Core lists only what the member may know of.

import { FileLock2, FileText, Folder, MessageSquare, Table2 } from "lucide-react";
import type { Document } from "../../api/generated";
import { useRead } from "../../api/session";
import { go, openDocument } from "../../app/place";
import { t } from "../../locales";
import { DESK_ICONS } from "../desk/kinds";
import type { Entry } from "./Palette";

/** One whose name is all that the member may see leads to its folder. */
function wayTo({ id, right, records, folder_id }: Document): Pick<Entry, "icon" | "run"> {
  if (right === "discover") return { icon: <FileLock2 />, run: () => go("documents", folder_id) };
  if (records) return { icon: <Table2 />, run: () => go("records", id) };
  return { icon: <FileText />, run: () => openDocument(id) };
}

export function useContents(): Entry[] {
  const conversations = useRead("list_conversations", {}).data ?? [];
  const desk = useRead("list_desk", {}).data ?? [];
  const folders = useRead("list_folders", {}).data ?? [];
  const documents = useRead("list_documents", { deleted: false }).data ?? [];
  const notes = {
    conversation: t("common.palette.conversation"),
    folder: t("common.palette.folder"),
    document: t("common.palette.document"),
  };
  return [
    ...conversations.map(({ id, title }) => ({
      id,
      label: title,
      icon: <MessageSquare />,
      note: notes.conversation,
      run: () => go("chat", id),
    })),
    ...desk.map(({ id, kind, title }) => {
      const Icon = DESK_ICONS[kind];
      return { id, label: title, icon: <Icon />, note: t(`desk.kinds.${kind}`), run: () => go(kind, id) };
    }),
    ...folders.map(({ id, path }) => ({
      id,
      label: path,
      icon: <Folder />,
      note: notes.folder,
      run: () => go("documents", id),
    })),
    ...documents.map((document) => ({
      id: document.id,
      label: document.name,
      folder: document.folder,
      note: notes.document,
      ...wayTo(document),
    })),
  ].filter(({ label }) => label);
}
