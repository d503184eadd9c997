// The three columns of an unlocked workspace: the sidebar, a view, and on demand a source.

import { useSessionInfo } from "../api/session";
import { ActivityView } from "../features/activity/ActivityView";
import { ChatView } from "../features/chat/ChatView";
import { useStartTemporary } from "../features/chat/temporary";
import { SessionSwitching } from "../features/commands/SessionSwitching";
import { CompareView } from "../features/compare/CompareView";
import { ChronologyView } from "../features/desk/ChronologyView";
import { DeskView } from "../features/desk/DeskView";
import { DocumentsView } from "../features/documents/DocumentsView";
import { DropTarget } from "../features/documents/DropTarget";
import { useAdding } from "../features/documents/useAdding";
import { MemoryView } from "../features/memory/MemoryView";
import { ModelsView } from "../features/models/ModelsView";
import { NoteView } from "../features/notes/NoteView";
import { PassesView } from "../features/passes/PassesView";
import { PeopleView } from "../features/people/PeopleView";
import { RecordsView } from "../features/records/RecordsView";
import { ReviewView } from "../features/reviews/ReviewView";
import { SearchView } from "../features/search/SearchView";
import { SettingsView } from "../features/settings/SettingsView";
import { TrashView } from "../features/trash/TrashView";
import { UnsavedKey } from "../features/workspaces/UnsavedKey";
import { useShortcut } from "../kit/shortcuts";
import { Loading } from "../kit/states";
import { Boundary } from "./Boundary";
import { Columns } from "./Columns";
import { useKeptPlace } from "./keptPlace";
import { MainColumn } from "./MainColumn";
import { go, usePlace, type Place } from "./place";
import { Sidebar } from "./Sidebar";

export function Layout() {
  const place = usePlace();
  const adding = useAdding(place.view === "documents" ? place.id : null);

  function add(kind: "documents" | "directory") {
    adding?.pick(kind);
    // Only these two views show how an import is going.
    if (place.view !== "chat" && place.view !== "documents") go("documents");
  }

  useKeptPlace();
  useShortcut("newConversation", () => go("chat"));
  useShortcut("temporaryChat", useStartTemporary());
  useShortcut("search", () => go("search"));
  useShortcut("documents", () => go("documents"));
  useShortcut("addDocuments", adding && (() => add("documents")));
  useShortcut("settings", () => go("settings"));
  return (
    <Columns at={place} sidebar={<Sidebar />}>
      <Boundary key={place.view === "chat" ? `chat ${place.id}` : place.view}>
        {place.unknown ? (
          <Loading />
        ) : (
          <MainColumn>
            <Content {...place} />
          </MainColumn>
        )}
      </Boundary>
      {place.view !== "chat" && <DropTarget />}
      <UnsavedKey />
      <SessionSwitching onAddFolder={adding && (() => add("directory"))} />
    </Columns>
  );
}

function Content({ view, id }: Place) {
  const { is_admin } = useSessionInfo();
  if (view === "search") return <SearchView />;
  if (view === "documents") return <DocumentsView folder={id} />;
  if (view === "records" && id) return <RecordsView document={id} onBack={() => go("documents")} />;
  if (view === "desk") return <DeskView />;
  if (view === "review" && id) return <ReviewView key={id} id={id} />;
  if (view === "note" && id) return <NoteView key={id} id={id} />;
  if (view === "chronology" && id) return <ChronologyView key={id} id={id} />;
  if (view === "compare") return <CompareView id={id} />;
  if (view === "memory") return <MemoryView />;
  if (view === "models") return <ModelsView />;
  if (view === "people" && is_admin) return <PeopleView />;
  if (view === "passes") return <PassesView />;
  if (view === "activity") return <ActivityView />;
  if (view === "trash") return <TrashView />;
  if (view === "settings") return <SettingsView part={id} />;
  return <ChatView conversation={view === "chat" ? id : null} />;
}
