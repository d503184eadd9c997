// Whether and where the member can add documents.

import type { FolderId, Ticket } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { useToasts } from "../../kit/Toasts";
import { dismissUntroubled } from "../imports/imports";
import { useCheckFiles } from "./Doubts";

/** Adding to the open folder, or else to the top one. It is `null` without the right to add there. */
export function useAdding(open: FolderId | null) {
  const client = useClient();
  const toasts = useToasts();
  const check = useCheckFiles();
  const folders = useRead("list_folders", {}).data;
  const folder = folders?.find(({ id }) => id === open) ?? folders?.[0];
  if (folder?.right !== "manage") return null;

  const start = async (offered: Ticket | null) => {
    const ticket = await check(offered);
    if (!ticket) return;
    await dismissUntroubled(client);
    await client.change("start_import", { ticket, folder: folder.id });
  };
  const add = (ticket: Ticket) => toasts.attempt(start(ticket));
  return { folder, add, pick: (kind: "documents" | "directory") => toasts.attempt(client.pick({ kind }).then(start)) };
}
