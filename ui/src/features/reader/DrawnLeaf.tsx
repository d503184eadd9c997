// A page of a PDF as it is drawn, under its words, which are invisible and can be selected.

import { useEffect, useRef, useState, type ReactNode } from "react";
import type { OpenedDocument, PlacedWord } from "../../api/generated";
import { useRead } from "../../api/session";
import { t } from "../../locales";
import { paint, placed } from "../source/DrawnPage";
import type { Spot } from "./text";
import type { Highlights } from "./TextLeaf";

/** A page that only scrolls past is not drawn. */
const SETTLE_MS = 120;
/** A drawing serves all widths up to a multiple of this. */
const STEP = 400;
/** The height of A4 to its width. */
export const PROPORTION = 1.414;

let ruler: CanvasRenderingContext2D | null = null;

/** In ems. */
function widthOf(text: string): number {
  ruler ??= document.createElement("canvas").getContext("2d");
  if (!ruler) return text.length / 2;
  ruler.font = "100px sans-serif";
  return ruler.measureText(text).width / 100;
}

const holds = (spot: Spot | undefined, { sheet, span }: PlacedWord) =>
  spot?.sheet === sheet && spot.start < span.end && span.start < spot.end;

interface Props extends Highlights {
  opened: OpenedDocument;
  page: number;
  width: number;
  /** What stands in its place if it cannot be drawn. */
  children: ReactNode;
}

export function DrawnLeaf({ opened, page, width, current, others, children }: Props) {
  const [enabled, setEnabled] = useState(false);
  const [unpainted, setUnpainted] = useState(false);
  const canvas = useRef<HTMLCanvasElement>(null);
  const version = { document: opened.document_id, revision: opened.revision };
  const pixels = Math.min(2400, Math.ceil((width * Math.max(1.5, devicePixelRatio)) / STEP) * STEP);
  const { data: drawing, error } = useRead("draw_page", { version, page, width: pixels }, { enabled });
  const words = useRead("place_words", { version, page }, { enabled }).data ?? [];
  useEffect(() => {
    const timer = setTimeout(() => setEnabled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  useEffect(() => {
    if (drawing) paint(canvas, drawing.png).catch(() => setUnpainted(true));
  }, [drawing]);
  if (error || unpainted) return children;

  const height = width * (drawing ? drawing.height / drawing.width : PROPORTION);
  const near = others.filter(({ sheet }) => sheet === page - 1 || sheet === page - 2);
  return (
    <div className="drawn-page reader-page" style={{ width, height }}>
      <canvas ref={canvas} role="img" aria-label={t("documents.source.page", { page })} />
      <div className="highlights">
        {words.map((word, index) =>
          holds(current, word) ? (
            <mark key={index} style={placed(word.area)} />
          ) : (
            near.some((spot) => holds(spot, word)) && <span key={index} style={placed(word.area)} />
          ),
        )}
      </div>
      <div className="reader-words">
        {words.map(({ sheet, span, area }, index) => {
          const text = opened.sheets[sheet]?.text.slice(span.start, span.end) ?? "";
          const [fontSize, { left, top }] = [area.height * height, placed(area)];
          const transform = `scaleX(${(area.width * width) / (widthOf(text) * fontSize)})`;
          return (
            <span key={index} data-sheet={sheet} data-start={span.start} style={{ left, top, fontSize, transform }}>
              {text}{" "}
            </span>
          );
        })}
      </div>
    </div>
  );
}
