// The member's imports. They are jobs of the workspace, so they outlast a switch and a lock.

import { useEffect } from "react";
import type { SessionClient } from "../../api/client";
import type { Import, ImportId } from "../../api/generated";
import { useClient, useRead } from "../../api/session";

const POLL_MS = 1000;

export const isRunning = ({ state }: Import) => state === "reading" || state === "indexing";

export const countProblems = ({ failed, incomplete, left_out }: Import) => failed + incomplete + left_out;

/** The imports that have not been dismissed, kept up to date while any runs. */
export function useImports(): Import[] {
  const client = useClient();
  const imports = useRead("list_imports", {}, { poll: (list) => list.some(isRunning) && POLL_MS }).data ?? [];
  // A file that fails changes no document, so no event tells of it.
  const problems = imports.map(countProblems).join();
  const states = imports.map(({ state }) => state).join();
  useEffect(() => void client.refresh("list_import_files"), [client, problems]);
  useEffect(() => {
    if (states) void client.refresh("list_documents", "list_folders");
  }, [client, states]);
  return imports;
}

/** Dismisses the imports that ended well, once the member has moved on. */
export async function dismissUntroubled(client: SessionClient) {
  const imports = await client.call("list_imports", {});
  const untroubled = imports.filter((entry) => entry.state === "done" && countProblems(entry) === 0);
  await Promise.all(untroubled.map(({ id }) => dismiss(client, id)));
}

export const dismiss = (client: SessionClient, id: ImportId) =>
  client.change("control_import", { import: id, command: "dismiss" });
