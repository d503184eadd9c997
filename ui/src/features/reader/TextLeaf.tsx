// Some paragraphs of a document's text, with their highlights.

import type { Span } from "../../api/generated";
import { t } from "../../locales";
import { blocksOf } from "../source/blocks";
import type { Leaf, Spot } from "./text";

export interface Highlights {
  /** What the reader was sent to. */
  current: Spot | undefined;
  others: Spot[];
}

export function TextLeaf({
  leaf,
  text,
  code,
  current,
  others,
}: Highlights & { leaf: Leaf; text: string; code: boolean }) {
  const { sheet } = leaf;
  const own = [...(current ? [current] : []), ...others].filter(
    (spot) => spot.sheet === sheet && spot.start < leaf.end && spot.end > leaf.start,
  );

  function marked(span: Span) {
    const inside = own.flatMap(({ start, end }) => [start, end]).filter((at) => at > span.start && at < span.end);
    const cuts = [...new Set([span.start, ...inside])].sort((one, other) => one - other);
    return cuts.map((start, index) => {
      const holder = own.find((spot) => spot.start <= start && start < spot.end);
      const Tag = holder && holder === current ? "mark" : "span";
      return (
        <Tag
          key={start}
          className={holder && holder !== current ? "passage" : undefined}
          data-sheet={sheet}
          data-start={start}
        >
          {text.slice(start, cuts[index + 1] ?? span.end)}
        </Tag>
      );
    });
  }

  if (text.trim() === "") return <p className="hint">{t("documents.source.blank")}</p>;
  return (
    <div className="source-text">
      {code ? (
        <pre>{marked(leaf)}</pre>
      ) : (
        blocksOf(text, leaf).map((block) =>
          block.kind === "paragraph" ? (
            <p key={block.start} dir="auto">
              {marked(block)}
            </p>
          ) : (
            <table key={block.start} dir="auto">
              <tbody>
                {block.rows.map((cells) => (
                  <tr key={cells[0]?.start}>
                    {cells.map((cell) => (
                      <td key={cell.start}>{marked(cell)}</td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          ),
        )
      )}
    </div>
  );
}
