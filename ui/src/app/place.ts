// Where the window stands. It is kept in the URL's hash, which outlives the reload that follows a lock, and so
// holds ids and nothing else.

import type { DocumentId, MessageId, WorkspaceId } from "../api/generated";
import { createStore, useStore } from "../kit/store";

const VIEWS = [
  "chat",
  "search",
  "documents",
  "records",
  "desk",
  "review",
  "note",
  "chronology",
  "compare",
  "memory",
  "people",
  "passes",
  "activity",
  "trash",
  "models",
  "settings",
  "create",
] as const;

/** The `id` under which the view for a new workspace restores one instead. */
export const RESTORE = "restore";

export type View = (typeof VIEWS)[number];

export interface Place {
  workspace: WorkspaceId | null;
  view: View;
  /** The conversation, folder, table or part of the view that is open. */
  id: string | null;
  /** The message to jump to. It is not remembered. */
  message?: MessageId;
  /** The document to open beside the view. Nor is this. */
  document?: DocumentId;
  /** The workspace itself knows where its member left off, and has not been asked yet. */
  unknown?: boolean;
}

export const viewNamed = (name: string | null | undefined) => VIEWS.find((view) => view === name);

/** Besides the place: `pull` names a model that is downloading, `opening` a workspace just switched to, and `guide` its page. */
type Key = "workspace" | "view" | "id" | "pull" | "opening" | "guide";

const hash = () => new URLSearchParams(location.hash.slice(1));

export const recall = (key: Key) => hash().get(key);

export function remember(values: Partial<Record<Key, string | null>>) {
  const next = hash();
  for (const [key, value] of Object.entries(values)) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  history.replaceState(null, "", `#${next}`);
}

export const place = createStore<Place>({
  workspace: recall("workspace"),
  view: viewNamed(recall("view")) ?? "chat",
  id: recall("id"),
  unknown: recall("view") === null,
});

const lastPlaces = new Map<WorkspaceId | null, Place>();

let previous: WorkspaceId | null = null;

/** The workspace that was shown before the form for a new one. */
export const previousWorkspace = () => previous;

function moveTo(next: Place) {
  previous = place.get().workspace ?? previous;
  lastPlaces.set(place.get().workspace, { ...place.get(), message: undefined, document: undefined });
  remember({ workspace: next.workspace, view: next.unknown ? null : next.view, id: next.id });
  place.set(next);
}

export const usePlace = () => useStore(place);

/** Opens a view of the workspace that is shown. */
export function go(view: View, id: string | null = null, message?: MessageId) {
  moveTo({ workspace: place.get().workspace, view, id, message });
}

/** Opens a document beside the view that is shown, for a caller that stands outside it. */
export function openDocument(document: DocumentId) {
  const { workspace, view, id } = place.get();
  moveTo({ workspace, view, id, document });
}

/** Shows a workspace as it was left, or with `null` the form for a new one. */
export function enter(workspace: WorkspaceId | null) {
  if (workspace === null) moveTo({ workspace, view: "create", id: null });
  else if (workspace !== place.get().workspace) moveTo(lastPlaces.get(workspace) ?? unknownPlace(workspace));
}

const unknownPlace = (workspace: WorkspaceId | null): Place => ({ workspace, view: "chat", id: null, unknown: true });

/** Drops the place in the workspace that is shown, in favour of the one that its next member has kept. */
export const forgetPlace = () => moveTo(unknownPlace(place.get().workspace));
