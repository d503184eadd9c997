// A list in a card, which shows a long one a part at a time.

import { useState, type ReactNode } from "react";
import { t } from "../locales";
import { Button } from "./Button";

interface Props<T> {
  label: string;
  items: T[];
  /** How many are shown at first. */
  first?: number;
  /** Gives an `li` of the class `row`, with its key. */
  children: (item: T, index: number) => ReactNode;
}

const MORE = 100;

export function Rows<T>({ label, items, first = 50, children }: Props<T>) {
  const [limit, setLimit] = useState(first);
  return (
    <ul className="card rows" aria-label={label}>
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <li className="row">
          <span className="hint grow">{t("common.more", { count: items.length - limit })}</span>
          <Button small look="quiet" onClick={() => setLimit(limit + MORE)}>
            {t("common.showMore")}
          </Button>
        </li>
      )}
    </ul>
  );
}
