// The right-hand column: the page behind a citation or a search result, or a document to read.

import "./source.css";

import { ChevronLeft, ChevronRight, EyeOff, FileText, X } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useRead } from "../../api/session";
import { IconButton } from "../../kit/Button";
import { Empty, Loaded, type Read } from "../../kit/states";
import { t } from "../../locales";
import { useVisit } from "../guest/visit";
import { Citation } from "./Citation";
import { PageText } from "./PageText";
import { sourceName, type Source } from "./source";

type Of<Kind> = Extract<Source, { kind: Kind }>;

export function SourcePanel({ source, onClose }: { source: Source; onClose: () => void }) {
  const panel = useRef<HTMLElement>(null);
  const [opener] = useState(() => document.activeElement);
  useEffect(() => panel.current?.focus({ preventScroll: true }), []);

  function close() {
    // In a narrow window, the opener is hidden until the panel has gone.
    flushSync(onClose);
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }

  return (
    <aside
      ref={panel}
      className="source-panel"
      tabIndex={-1}
      aria-label={t("documents.source.label")}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <IconButton className="source-close" icon={X} label={t("documents.source.close")} onClick={close} />
      {source.kind === "citation" && <Cited source={source} />}
      {source.kind === "quote" && <Quoted source={source} />}
      {source.kind === "document" && <Whole source={source} />}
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
  return (
    <Frame name={read.data?.name} read={read}>
      {(cited) => <Citation source={source} cited={cited} standing={standing} />}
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

function Whole({ source: { document, revision, page, passage, name: attached } }: { source: Of<"document"> }) {
  const read = useRead("read_document", { document, revision });
  const revisions = useRead("list_revisions", { document }, { enabled: !useVisit() }).data;
  const version = revision ? revisions?.find(({ number }) => number === revision) : revisions?.[0];
  const name = useRead("list_documents", { deleted: false }).data?.find(({ id }) => id === document)?.name;
  const [turned, setTurned] = useState<number | null>(null);
  return (
    <Frame name={name ?? attached} read={read}>
      {({ pages }) => {
        const first = Math.max(
          0,
          pages.findIndex((other) => other.page === page && other.text.includes(passage ?? "")),
        );
        const index = Math.min(turned ?? first, pages.length - 1);
        const shown = pages[index];
        const text = shown?.text ?? "";
        const start = passage && index === first ? text.indexOf(passage) : -1;
        const span = passage && start >= 0 ? { start, end: start + passage.length } : undefined;
        // A button that is `disabled` would drop the keyboard on reaching the first or last page.
        const turn = (to: number) => ({ "aria-disabled": !pages[to], onClick: () => pages[to] && setTurned(to) });
        return (
          <>
            {version && version !== revisions?.[0] && (
              <p className="source-standing" role="note">
                {t("documents.source.older", { revision: version.number })}
              </p>
            )}
            {pages.length > 1 && (
              <div className="source-bar">
                <span className="grow" role="status">
                  {t("documents.source.pageOf", {
                    page: shown?.page ?? index + 1,
                    pages: pages.at(-1)?.page ?? pages.length,
                  })}
                </span>
                <IconButton small icon={ChevronLeft} label={t("documents.source.previous")} {...turn(index - 1)} />
                <IconButton small icon={ChevronRight} label={t("documents.source.next")} {...turn(index + 1)} />
              </div>
            )}
            <PageText
              key={`${index} ${version?.format === "code"}`}
              text={text}
              format={version?.format}
              passage={span}
              quote={span}
            />
          </>
        );
      }}
    </Frame>
  );
}
