// Keeps the member's place in the workspace itself, so that it outlasts a lock and a restart.

import { useEffect } from "react";
import type { SessionClient } from "../api/client";
import { useClient, useSessionInfo } from "../api/session";
import { go, place, usePlace, viewNamed, type View } from "./place";
import { beforeLock } from "./sessions";

const PAUSE_MS = 500;

type Kept = [view: View, id: string | null];

const START: Kept = ["chat", null];

/** It fails if the place was a conversation that has gone since. */
async function readPlace(client: SessionClient): Promise<Kept> {
  const [name, id = null] = (await client.call("read_place", {})).split(" ");
  const view = viewNamed(name);
  if (!view || view === "create") return START;
  if (view === "chat" && id) await client.call("show_conversation", { conversation: id, limit: 1 });
  const isOfDesk = view === "review" || view === "note" || view === "chronology";
  if (isOfDesk && (await client.call("list_desk", {})).every((item) => item.id !== id)) return ["desk", null];
  return [view, id];
}

export function useKeptPlace() {
  const client = useClient();
  const workspace = useSessionInfo().workspace.id;
  const unknown = usePlace().unknown;

  useEffect(() => {
    if (!unknown) return;
    const asked = place.get();
    void readPlace(client)
      .catch(() => START)
      .then((kept) => place.get() === asked && go(...kept));
  }, [client, unknown]);

  useEffect(() => {
    let unsaved: string | null = null;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function save() {
      clearTimeout(timer);
      const text = unsaved;
      unsaved = null;
      // A place that is not kept costs the member a click, which is not worth a message.
      if (text) await client.call("save_place", { place: text }).catch(() => {});
    }
    function note() {
      const now = place.get();
      if (now.workspace !== workspace || now.unknown) return;
      unsaved = now.id ? `${now.view} ${now.id}` : now.view;
      clearTimeout(timer);
      timer = setTimeout(save, PAUSE_MS);
    }
    const stops = [place.subscribe(note), beforeLock(save), save];
    return () => stops.forEach((stop) => void stop());
  }, [client, workspace]);
}
