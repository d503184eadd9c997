// The quotes that an answer rests on, each with its document, clause and page.

import type { Citation } from "../../api/generated";
import { formatPlace } from "../../kit/format";
import { Badge } from "../../kit/states";
import { t } from "../../locales";
import { sourceName } from "../source/source";

interface Props {
  citations: Citation[];
  /** The quotes are the answer, and none is cut short. */
  whole: boolean;
  /** The number of the citation that the panel shows. */
  open?: number | null;
  /** Missing until the answer is stored. */
  onOpen?: (number: number) => void;
}

export function Sources({ citations, whole, open, onOpen }: Props) {
  if (citations.length === 0) return null;
  return (
    <ol className={whole ? "sources whole" : "sources"} aria-label={t("chat.sources")}>
      {citations.map((citation) => (
        <li key={citation.number}>
          {onOpen ? (
            <button
              className="source-card"
              aria-expanded={citation.number === open}
              onClick={() => onOpen(citation.number)}
            >
              <Quote citation={citation} />
            </button>
          ) : (
            <div className="source-card">
              <Quote citation={citation} />
            </div>
          )}
        </li>
      ))}
    </ol>
  );
}

function Quote({ citation }: { citation: Citation }) {
  return (
    <>
      <span className="marker">{citation.number}</span>
      <span className="grow">
        <span className="row">
          <strong className="clip">{sourceName(citation)}</strong>
          <StandingBadge citation={citation} />
        </span>
        {citation.place && <span className="source-clause clip">{formatPlace(citation.place)}</span>}
        <span className="source-quote" dir="auto">
          {citation.quote}
        </span>
      </span>
    </>
  );
}

function StandingBadge({ citation: { standing, imported } }: { citation: Citation }) {
  if (imported) return <Badge>{t("chat.badge.imported")}</Badge>;
  if (standing !== "changed" && standing !== "removed") return null;
  return <Badge tone="warning">{t(`chat.badge.${standing}`)}</Badge>;
}
