// The passes in force in a workspace, kept up to date.

import { useEffect } from "react";
import type { WorkspaceId } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { onEvent } from "../../api/shell";

/** No event tells of a pass that the command line holds. */
const POLL_MS = 5000;

export function usePasses(workspace: WorkspaceId) {
  const client = useClient();
  useEffect(
    () =>
      onEvent((event) => {
        const matters = event.kind === "passes" || event.kind === "changed";
        if (matters && event.workspace === workspace) void client.refresh("list_passes");
      }),
    [client, workspace],
  );
  return useRead("list_passes", {}, { poll: () => POLL_MS });
}
