// A PDF's page as it is drawn, scrolled to its highlighted passage.

import { useEffect, useEffectEvent, useRef, type RefObject } from "react";
import type { Area, Drawing } from "../../api/generated";
import { t } from "../../locales";

const percent = (fraction: number) => `${fraction * 100}%`;

export const placed = ({ x, y, width, height }: Area) => ({
  left: percent(x),
  top: percent(y),
  width: percent(width),
  height: percent(height),
});

/** A canvas that is shown at less than half its size has ragged letters, so it gets no more pixels than that. */
function fill(canvas: HTMLCanvasElement, bitmap: ImageBitmap) {
  const scale = Math.min(1, (canvas.clientWidth * devicePixelRatio * 2) / bitmap.width);
  canvas.width = bitmap.width * scale;
  canvas.height = bitmap.height * scale;
  const context = canvas.getContext("2d");
  if (!context) return;
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
}

/** The page may load no image from a URL, not even a `data:` one, so the pixels are painted. */
export async function paint(canvas: RefObject<HTMLCanvasElement | null>, png: string) {
  const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes], { type: "image/png" }));
  if (canvas.current) fill(canvas.current, bitmap);
  bitmap.close();
}

export function DrawnPage({ drawing, onFail }: { drawing: Drawing; onFail: () => void }) {
  const { png, width, height, passage, quote } = drawing;
  const page = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const fail = useEffectEvent(onFail);

  useEffect(() => {
    paint(canvas, png).catch(() => fail());
    (page.current?.querySelector("mark") ?? page.current?.querySelector("span"))?.scrollIntoView({ block: "center" });
  }, [png]);

  return (
    <div className="source-scroll" tabIndex={0}>
      <div ref={page} className="drawn-page" role="img" aria-label={t("documents.source.drawn")}>
        <canvas ref={canvas} width={width} height={height} />
        <div className="highlights">
          {passage.map((area, index) => (
            <span key={index} style={placed(area)} />
          ))}
          {quote.map((area, index) => (
            <mark key={index} style={placed(area)} />
          ))}
        </div>
      </div>
    </div>
  );
}
