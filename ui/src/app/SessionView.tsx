// Ties a view to one session. All that the view knows hangs from here, and goes when it does.

import { useEffect, useState } from "react";
import { SessionClient } from "../api/client";
import type { Handle, Workspace } from "../api/generated";
import { ClientContext, InfoContext, useRead } from "../api/session";
import { onEvent } from "../api/shell";
import { Answers, AnswersContext } from "../features/chat/answers";
import { Drafts, DraftsContext } from "../features/chat/drafts";
import { DoubtsArea } from "../features/documents/Doubts";
import { GuestLayout } from "../features/guest/GuestLayout";
import { useVisit } from "../features/guest/visit";
import { onDownloaded } from "../features/models/download";
import { ReceiptArea } from "../features/trash/Receipt";
import { Gate } from "../features/workspaces/Gate";
import { ReplacePassphrase } from "../features/workspaces/ReplacePassphrase";
import { RecoveryKeyArea } from "../features/workspaces/RecoveryKey";
import { useKeychainOutcome } from "../features/workspaces/remembering";
import { useShortcut } from "../kit/shortcuts";
import { Loaded, Loading } from "../kit/states";
import { ToastArea } from "../kit/Toasts";
import { useColour } from "./appearance";
import { Busy } from "./Busy";
import { Layout } from "./Layout";
import { beforeLock, lock } from "./sessions";

export function SessionView({ handle, workspace }: { handle: Handle; workspace: Workspace }) {
  const [client] = useState(() => new SessionClient(handle));
  const [answers] = useState(() => new Answers(client));
  const [drafts] = useState(() => new Drafts(client));
  useColour(workspace.colour);
  useShortcut("lock", () => lock(workspace.id));

  useEffect(() => client.connect(), [client]);
  useEffect(() => () => void drafts.flush(), [drafts]);
  useEffect(() => beforeLock(() => drafts.flush()), [drafts]);
  useEffect(
    () => onDownloaded(() => void client.refresh("describe_model", "list_documents", "list_imports")),
    [client],
  );
  useEffect(
    () =>
      onEvent((event) => {
        if (event.workspace !== workspace.id) return;
        if (event.kind === "answered") void client.refresh("list_conversations", "show_conversation", "read_summary");
        if (event.kind === "changed") {
          answers.withdraw();
          client.withdraw();
        }
      }),
    [client, answers, workspace.id],
  );

  return (
    <ClientContext value={client}>
      <AnswersContext value={answers}>
        <DraftsContext value={drafts}>
          <ToastArea>
            <RecoveryKeyArea name={workspace.name}>
              <ReceiptArea>
                <DoubtsArea name={workspace.name}>
                  <Described workspace={workspace} />
                </DoubtsArea>
              </ReceiptArea>
            </RecoveryKeyArea>
            <Busy workspace={workspace.id} />
          </ToastArea>
        </DraftsContext>
      </AnswersContext>
    </ClientContext>
  );
}

function Described({ workspace }: { workspace: Workspace }) {
  const info = useRead("describe_session", {});
  const visit = useVisit();
  useKeychainOutcome(workspace.id);
  if (info.data && !info.data.must_change_passphrase) {
    return <InfoContext value={info.data}>{visit ? <GuestLayout /> : <Layout />}</InfoContext>;
  }
  if (!info.data && !info.error) return <Loading />;
  return (
    <Gate workspace={visit ? undefined : workspace}>
      <Loaded read={info}>{({ name }) => <ReplacePassphrase name={name} />}</Loaded>
    </Gate>
  );
}
