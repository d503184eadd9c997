// Finds passages in the documents that the member may read.

import "./search.css";

import { FileText, SearchX, TextSearch } from "lucide-react";
import { useState } from "react";
import { useRead } from "../../api/session";
import { Button } from "../../kit/Button";
import { SearchField } from "../../kit/fields";
import { formatPlace } from "../../kit/format";
import { Page } from "../../kit/Page";
import { Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { sourceName, useSource } from "../source/source";
import { Occurrences } from "./Occurrences";

const LIMIT = 20;

export function SearchView() {
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  const [all, setAll] = useState(false);
  const modes = (
    <div className="source-views" role="group" aria-label={t("documents.source.views.label")}>
      {[false, true].map((each) => (
        <Button key={String(each)} small look="quiet" aria-pressed={all === each} onClick={() => setAll(each)}>
          {t(each ? "reader.all.title" : "reader.all.best")}
        </Button>
      ))}
    </div>
  );
  return (
    <Page title={t("documents.search.title")} actions={modes}>
      <form
        className="search-form"
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          setQuery(typed.trim());
        }}
      >
        <SearchField
          label={t("documents.search.label")}
          value={typed}
          onChange={(e) => setTyped(e.target.value)}
          autoFocus
        />
        <Button type="submit" look="primary">
          {t("documents.search.submit")}
        </Button>
      </form>
      {query ? (
        all ? (
          <Occurrences query={query} />
        ) : (
          <Results query={query} />
        )
      ) : (
        <Empty
          icon={TextSearch}
          title={t("documents.search.start")}
          text={t(all ? "reader.all.startText" : "documents.search.startText")}
        />
      )}
    </Page>
  );
}

export function Results({ query }: { query: string }) {
  const { source, show } = useSource();
  const read = useRead("search", { query, limit: LIMIT });
  return (
    <Loaded read={read}>
      {({ results }) =>
        results.length === 0 ? (
          <Empty icon={SearchX} title={t("documents.search.none")} text={t("documents.search.noneText")} />
        ) : (
          <>
            <p className="hint" role="status">
              {t("documents.search.count", { count: results.length })}
            </p>
            <ol className="results" aria-label={t("documents.search.results")}>
              {results.map((result, index) => (
                <li key={index}>
                  <button
                    className="result"
                    aria-expanded={
                      source?.kind === "document" &&
                      source.document === result.document_id &&
                      source.page === result.page &&
                      source.passage === result.text
                    }
                    onClick={() =>
                      show({
                        kind: "document",
                        document: result.document_id,
                        page: result.page,
                        place: result.place,
                        passage: result.text,
                      })
                    }
                  >
                    <span className="row">
                      <FileText />
                      <strong className="clip">{sourceName(result)}</strong>
                      <span className="hint grow clip">{formatPlace(result.place)}</span>
                    </span>
                    <span dir="auto">{result.text}</span>
                  </button>
                </li>
              ))}
            </ol>
          </>
        )
      }
    </Loaded>
  );
}
