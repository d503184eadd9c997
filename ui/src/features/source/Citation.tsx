// What a citation opens: a PDF's page as it is drawn, or else the text around the passage.

import { BookOpen, Maximize2, Pin } from "lucide-react";
import { useState } from "react";
import type { CitedPage, Standing } from "../../api/generated";
import { useRead } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { CopyButton } from "../../kit/CopyButton";
import { Dialog } from "../../kit/Dialog";
import { formatFacts, formatList, formatPlace } from "../../kit/format";
import { Loading } from "../../kit/states";
import { t } from "../../locales";
import { useVisit } from "../guest/visit";
import { PinDialog } from "../notes/PinDialog";
import { DrawnPage } from "./DrawnPage";
import { PageText } from "./PageText";
import { sourceName, useSource, type Source } from "./source";

/** One drawing serves both the panel and the enlarged page. */
const drawingWidth = () => Math.min(2400, Math.round(1200 * Math.max(1, devicePixelRatio)));

function withReference(cited: CitedPage) {
  const { text, quote, place } = cited;
  const source = formatList([sourceName(cited), formatPlace(place)]);
  return t("documents.source.reference", { quote: text.slice(quote.start, quote.end), source });
}

export type CitationView = "page" | "text";

interface Props {
  source: Extract<Source, { kind: "citation" }>;
  cited: CitedPage;
  standing: Standing | undefined;
  /** The caller keeps it, so that it outlasts the moments in which the text is checked again. */
  chosen: CitationView | null;
  onChoose: (view: CitationView) => void;
}

/** It stands only while `open_citation` is confirmed, so the drawing is withdrawn with the text. */
export function Citation({ source: { conversation, message, number }, cited, standing, chosen, onChoose }: Props) {
  const { page, place, text, passage, quote, format } = cited;
  const drawable = format === "pdf" && page !== null;
  const [width] = useState(drawingWidth);
  const read = useRead("draw_citation", { conversation, message, number, width }, { enabled: drawable });
  const [unpainted, setUnpainted] = useState(false);
  const [pinning, setPinning] = useState(false);
  const { show } = useSource();
  const visit = useVisit();
  const [enlarged, setEnlarged] = useState(false);

  const undrawn = drawable && (read.error !== null || unpainted);
  const drawing = drawable && !undrawn ? read.data : undefined;
  const unplaced = drawing !== undefined && drawing.passage.length + drawing.quote.length === 0;
  const view = !drawable || undrawn ? "text" : (chosen ?? (unplaced ? "text" : "page"));
  const drawn = drawing && <DrawnPage drawing={drawing} onFail={() => setUnpainted(true)} />;

  return (
    <>
      <div className="source-bar">
        <span className="marker">{number}</span>
        <strong>{t("documents.source.from")}</strong>
        <span className="grow clip source-place">
          {formatFacts([page !== null && t("documents.source.page", { page }), formatPlace(place)])}
        </span>
      </div>
      {(standing === "changed" || standing === "removed") && (
        <p className="source-standing" role="note">
          {t(`documents.source.${standing}`)}
        </p>
      )}
      {(undrawn || unplaced) && (
        <p className="source-note" role="note">
          {undrawn ? (read.error?.message ?? t("documents.source.undrawn")) : t("documents.source.unplaced")}
        </p>
      )}
      {view === "text" ? (
        <PageText key={text} text={text} format={format} passage={passage} quote={quote} />
      ) : (
        (drawn ?? <Loading label={t("documents.source.drawing")} />)
      )}
      <div className="source-tools">
        {drawable && !undrawn && (
          <div className="source-views" role="group" aria-label={t("documents.source.views.label")}>
            {(["page", "text"] as const).map((each) => (
              <Button key={each} small look="quiet" aria-pressed={view === each} onClick={() => onChoose(each)}>
                {t(`documents.source.views.${each}`)}
              </Button>
            ))}
          </div>
        )}
        {drawn && (
          <IconButton small icon={Maximize2} label={t("documents.source.enlarge")} onClick={() => setEnlarged(true)} />
        )}
        {format !== null && (
          <IconButton
            small
            icon={BookOpen}
            label={t("reader.open")}
            onClick={() =>
              show({
                kind: "document",
                document: cited.document_id,
                page,
                place,
                passage: text.slice(quote.start, quote.end),
              })
            }
          />
        )}
        {!visit && <IconButton small icon={Pin} label={t("desk.note.pinQuote")} onClick={() => setPinning(true)} />}
        <span className="grow" />
        <CopyButton small text={withReference(cited)} label={t("documents.source.copy")} />
      </div>
      {pinning && (
        <PinDialog what={{ kind: "citation", conversation, message, number }} onClose={() => setPinning(false)} />
      )}
      {enlarged && drawn && (
        <Dialog full title={sourceName(cited)} onClose={() => setEnlarged(false)}>
          {drawn}
        </Dialog>
      )}
    </>
  );
}
