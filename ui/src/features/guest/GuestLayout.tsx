// All that a guest has: a chat, search and the documents of the pass. The host's place is left as it is.

import "./guest.css";

import { Files, MessagesSquare, Search } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import type { ConversationId } from "../../api/generated";
import { useSessionInfo } from "../../api/session";
import { Boundary } from "../../app/Boundary";
import { Columns } from "../../app/Columns";
import { useShortcut } from "../../kit/shortcuts";
import { t } from "../../locales";
import { SearchView } from "../search/SearchView";
import { SourceContext, type Source } from "../source/source";
import { SourcePanel } from "../source/SourcePanel";
import { nameOf, Tile } from "../workspaces/Switcher";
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
        <Content>
          {view === "chat" && <GuestChat id={conversation} onChange={setConversation} />}
          {view === "search" && <SearchView />}
          {view === "documents" && <GuestDocuments />}
        </Content>
      </Boundary>
    </Columns>
  );
}

function Content({ children }: { children: ReactNode }) {
  const [source, show] = useState<Source | null>(null);
  const main = useRef<HTMLElement>(null);
  // The keyboard follows to a new view, unless the view has put it in a field of its own.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, []);
  return (
    <SourceContext value={{ source, show }}>
      <main ref={main} className="main" tabIndex={-1}>
        {children}
      </main>
      {source && <SourcePanel key={JSON.stringify(source)} source={source} onClose={() => show(null)} />}
    </SourceContext>
  );
}
