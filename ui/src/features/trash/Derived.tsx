// The choice to erase what came from documents, with what that would take.

import { useState } from "react";
import type { Doomed, Item } from "../../api/generated";
import { useRead, useSessionInfo } from "../../api/session";
import { Choice } from "../../kit/fields";
import { Rows } from "../../kit/Rows";
import { Loaded } from "../../kit/states";
import { t } from "../../locales";

const lines = ({ conversations, memories, others }: Doomed) => [
  ...conversations.map(({ title, count }) =>
    t("trash.derived.answers", { title: title || t("exchange.untitled"), count }),
  ),
  ...memories.map((text) => t("trash.derived.memory", { text: text || "…" })),
  ...(others > 0 ? [t("trash.derived.others", { count: others })] : []),
];

function List({ label, items }: { label: string; items: string[] }) {
  return (
    <Rows label={label} items={items} first={3}>
      {(line, index) => (
        <li key={index} className="row">
          <bdi className="clip" title={line}>
            {line}
          </bdi>
        </li>
      )}
    </Rows>
  );
}

interface Props {
  items: Item[];
  /** It also offers to erase what only followed. That value is called `descendants`. */
  further?: boolean;
}

export function DerivedPreview({ items, further }: Props) {
  const read = useRead("preview_erasure", { items });
  return (
    <Loaded read={read}>
      {({ derived, descendants }) => {
        const [going, later] = [lines(derived), lines(descendants)];
        return (
          <>
            {going.length > 0 ? (
              <List label={t("trash.derived.goes")} items={going} />
            ) : (
              <p className="hint">{t("trash.derived.nothing")}</p>
            )}
            {further && later.length > 0 && (
              <>
                <Choice name="descendants" label={t("trash.derived.later")} hint={t("trash.derived.laterHint")} />
                <List label={t("trash.derived.later")} items={later} />
              </>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

/** Its value is called `derived`. */
export function DerivedChoice({ items, further }: Props) {
  const { shared } = useSessionInfo().workspace;
  const [chosen, setChosen] = useState(false);
  return (
    <>
      <Choice
        name="derived"
        label={t("trash.derived.label", { count: items.length })}
        hint={t(shared ? "trash.derived.sharedHint" : "trash.derived.hint")}
        checked={chosen}
        onChange={(event) => setChosen(event.target.checked)}
      />
      {chosen && <DerivedPreview items={items} further={further} />}
    </>
  );
}
