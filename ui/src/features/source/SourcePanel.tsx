// The right-hand column: the page behind a citation or a search result, or a document to read.

import "./source.css";

import { EyeOff, FileText, FoldHorizontal, UnfoldHorizontal, X } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useRead } from "../../api/session";
import { IconButton } from "../../kit/Button";
import { Empty, Loaded, type Read } from "../../kit/states";
import { t } from "../../locales";
import { Reader } from "../reader/Reader";
import { CellPanel } from "../reviews/CellPanel";
import { Citation, type CitationView } from "./Citation";
import { PageText } from "./PageText";
import { sourceName, type Source } from "./source";

type Of<Kind> = Extract<Source, { kind: Kind }>;

export function SourcePanel({ source, onClose }: { source: Source; onClose: () => void }) {
  const panel = useRef<HTMLElement>(null);
  const [opener] = useState(() => document.activeElement);
  const [wide, setWide] = useState(false);
  const aside = source.kind === "cell" || (source.kind === "document" && source.aside);
  useEffect(() => {
    if (!aside) panel.current?.focus({ preventScroll: true });
  }, [aside]);

  function close() {
    // In a narrow window, the opener is hidden until the panel has gone.
    flushSync(onClose);
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  return (
    <aside
      ref={panel}
      className={wide ? "source-panel wide" : "source-panel"}
      tabIndex={-1}
      aria-label={t("documents.source.label")}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <IconButton
        className="source-close source-widen"
        icon={wide ? FoldHorizontal : UnfoldHorizontal}
        label={t(wide ? "reader.narrow" : "reader.widen")}
        onClick={() => setWide(!wide)}
      />
      <IconButton className="source-close" icon={X} label={t("documents.source.close")} onClick={close} />
      {source.kind === "citation" && <Cited source={source} />}
      {source.kind === "quote" && <Quoted source={source} />}
      {source.kind === "document" && <Whole source={source} />}
      {source.kind === "cell" && <OfCell source={source} />}
    </aside>
  );
}

function Frame<T>({ name, read, children }: { name?: string; read: Read<T>; children: (data: T) => ReactNode }) {
  const gone = read.error?.code === "not_found" || read.error?.code === "forbidden";
  return (
    <>
      <header className="source-header">
        <FileText />
        <h2 className="clip" dir="auto">
          {(read.data && name) || t("documents.source.label")}
        </h2>
      </header>
      {gone ? (
        <Empty icon={EyeOff} title={t("documents.source.gone")} text={t("documents.source.goneText")} />
      ) : (
        <Loaded read={read}>{children}</Loaded>
      )}
    </>
  );
}

function Cited({ source }: { source: Of<"citation"> }) {
  const { conversation, message, number } = source;
  const read = useRead("open_citation", { conversation, message, number });
  const messages = useRead("show_conversation", { conversation, limit: 1, through: message }).data?.messages;
  const standing = messages?.find(({ id }) => id === message)?.citations.find((c) => c.number === number)?.standing;
  const [chosen, choose] = useState<CitationView | null>(null);
  return (
    <Frame name={read.data?.name} read={read}>
      {(cited) => <Citation source={source} cited={cited} standing={standing} chosen={chosen} onChoose={choose} />}
    </Frame>
  );
}

function Quoted({ source: { conversation, message, number } }: { source: Of<"quote"> }) {
  const read = useRead("show_conversation", { conversation, limit: 1, through: message });
  const citation = read.data?.messages.find(({ id }) => id === message)?.citations.find((c) => c.number === number);
  return (
    <Frame name={citation && sourceName(citation)} read={read}>
      {() =>
        citation ? (
          <>
            <p className="source-note" role="note">
              {t("documents.source.imported")}
            </p>
            <PageText text={citation.quote} quote={{ start: 0, end: citation.quote.length }} />
          </>
        ) : (
          <Empty icon={EyeOff} title={t("documents.source.gone")} text={t("documents.source.goneText")} />
        )
      }
    </Frame>
  );
}

function Whole({ source: { document, revision, ...sought } }: { source: Of<"document"> }) {
  const read = useRead("open_document", { version: { document, revision: revision ?? null } });
  return (
    <Frame name={read.data?.name} read={read}>
      {(opened) => <Reader opened={opened} {...sought} />}
    </Frame>
  );
}

function OfCell({ source }: { source: Of<"cell"> }) {
  const read = useRead("open_document", { version: { document: source.document, revision: null } });
  return (
    <Frame name={read.data?.name} read={read}>
      {(opened) => <CellPanel opened={opened} review={source.review} column={source.column} />}
    </Frame>
  );
}
