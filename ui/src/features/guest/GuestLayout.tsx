// All that a guest has: a chat, search and the documents of the pass. The host's place is left as it is.

import "./guest.css";

import { Files, MessagesSquare, Search } from "lucide-react";
import { useState } from "react";
import type { ConversationId } from "../../api/generated";
import { useSessionInfo } from "../../api/session";
import { Boundary } from "../../app/Boundary";
import { Columns } from "../../app/Columns";
import { MainColumn } from "../../app/MainColumn";
import { useShortcut } from "../../kit/shortcuts";
import { t } from "../../locales";
import { SearchView } from "../search/SearchView";
import { nameOf, Tile } from "../workspaces/Tile";
import { GuestChat } from "./GuestChat";
import { GuestDocuments } from "./GuestDocuments";

const VIEWS = [
  ["chat", MessagesSquare],
  ["search", Search],
  ["documents", Files],
] as const;

export function GuestLayout() {
  const { workspace } = useSessionInfo();
  const [view, setView] = useState<(typeof VIEWS)[number][0]>("chat");
  const [conversation, setConversation] = useState<ConversationId | null>(null);
  useShortcut("search", () => setView("search"));
  const sidebar = (
    <>
      <p className="row guest-workspace">
        <Tile workspace={workspace} />
        <strong className="clip">{nameOf(workspace)}</strong>
      </p>
      <nav aria-label={t("common.work")}>
        {VIEWS.map(([each, Icon]) => (
          <button
            key={each}
            className="nav-entry"
            aria-current={each === view ? "page" : undefined}
            onClick={() => setView(each)}
          >
            <Icon />
            {t(`guest.views.${each}`)}
          </button>
        ))}
      </nav>
    </>
  );
  return (
    <Columns at={view} sidebar={sidebar}>
      <Boundary key={view === "chat" ? `chat ${conversation}` : view}>
        <MainColumn>
          {view === "chat" && <GuestChat id={conversation} onChange={setConversation} />}
          {view === "search" && <SearchView />}
          {view === "documents" && <GuestDocuments />}
        </MainColumn>
      </Boundary>
    </Columns>
  );
}
