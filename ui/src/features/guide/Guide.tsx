// The guide, with its contents beside a page. Unlike an answer, it shows pictures and has links, but only its own.

import "../markdown/markdown.css";
import "./guide.css";

import { useEffect, useRef } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Dialog } from "../../kit/Dialog";
import { t } from "../../locales";
import { closeGuide, openGuide } from "./opening";
import { CONTENTS, PAGES, PICTURES, titleOf } from "./pages";

const COMPONENTS: Components = {
  // Without an address, no click, drag or context menu can take the web view away.
  a: ({ href = "", children }) =>
    PAGES.has(href) ? (
      <button role="link" className="guide-link" onClick={() => openGuide(href)}>
        {children}
      </button>
    ) : (
      children
    ),
  img: ({ src = "", alt }) => <img src={PICTURES.get(src)} alt={alt} draggable={false} />,
  // The dialog's title is of the second level.
  h1: "h3",
  h2: "h4",
};

export function Guide({ page }: { page: string }) {
  const article = useRef<HTMLElement>(null);
  // A link goes with its page, and the arrow keys are to scroll the next.
  useEffect(() => article.current?.focus(), [page]);
  return (
    <Dialog full title={t("common.guide.title")} onClose={closeGuide}>
      <div className="guide">
        <nav aria-label={t("common.guide.contents")}>
          {CONTENTS.map((each) => (
            <button
              key={each}
              lang="en"
              className="nav-entry"
              aria-current={each === page ? "page" : undefined}
              onClick={() => openGuide(each)}
            >
              {titleOf(each)}
            </button>
          ))}
          <p className="hint">{t("common.guide.note")}</p>
        </nav>
        <article key={page} ref={article} lang="en" tabIndex={0} aria-label={titleOf(page)}>
          <div className="markdown">
            <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
              {PAGES.get(page)}
            </ReactMarkdown>
          </div>
        </article>
      </div>
    </Dialog>
  );
}
