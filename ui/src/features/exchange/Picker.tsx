// Conversations to tick. Only the rows in sight are laid out, and the list is one stop for the Tab key.

import "./exchange.css";

import { useVirtualizer } from "@tanstack/react-virtual";
import { Check } from "lucide-react";
import { useDeferredValue, useId, useMemo, useRef, useState, type KeyboardEvent } from "react";
import { Button } from "../../kit/Button";
import { SearchField } from "../../kit/fields";
import { matches } from "../../kit/format";
import { t } from "../../locales";

export interface Option {
  key: string;
  title: string;
  facts: string;
  disabled?: boolean;
  /** It is ticked only by itself. */
  wary?: boolean;
}

interface Props {
  options: Option[];
  chosen: ReadonlySet<string>;
  onChange: (chosen: ReadonlySet<string>) => void;
}

const ROW_HEIGHT = 32;
const PAGE = 8;

export function Picker({ options, chosen, onChange }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [filter, setFilter] = useState("");
  const typed = useDeferredValue(filter.trim());
  const shown = useMemo(
    () => (typed ? options.filter(({ title }) => matches(title, typed)) : options),
    [options, typed],
  );
  const [cursor, setCursor] = useState(0);
  const active = Math.min(cursor, shown.length - 1);
  // eslint-disable-next-line react-hooks/incompatible-library -- The page is built without React's compiler.
  const virtualizer = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const open = shown.filter(({ disabled, wary }) => !disabled && !wary);
  const allChosen = open.length > 0 && open.every(({ key }) => chosen.has(key));

  function tick(changed: Option[], ticked: boolean) {
    const next = new Set(chosen);
    for (const { key } of changed) {
      if (ticked) next.add(key);
      else next.delete(key);
    }
    onChange(next);
  }

  function toggle(index: number) {
    const option = shown[index];
    setCursor(index);
    if (option && !option.disabled) tick([option], !chosen.has(option.key));
  }

  function onKeyDown(event: KeyboardEvent) {
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE, PageDown: PAGE, Home: -Infinity, End: Infinity, " ": 0 };
    const step = (steps as Partial<Record<string, number>>)[event.key];
    if (step === undefined || shown.length === 0) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(shown.length - 1, active + step));
    virtualizer.scrollToIndex(next);
    if (step === 0) toggle(next);
    else setCursor(next);
  }

  return (
    <div className="stack picker">
      <div className="row">
        <div className="grow">
          <SearchField
            label={t("exchange.picker.filter")}
            value={filter}
            autoFocus
            onChange={(event) => {
              setFilter(event.target.value);
              setCursor(0);
              virtualizer.scrollToOffset(0);
            }}
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
        </div>
        <Button disabled={open.length === 0} onClick={() => tick(allChosen ? shown : open, !allChosen)}>
          {t(`exchange.picker.${allChosen ? "none" : "all"}${typed ? "Found" : ""}`)}
        </Button>
      </div>
      <div
        ref={scroller}
        className="picker-list"
        role="listbox"
        tabIndex={0}
        aria-label={t("chat.history.title")}
        aria-multiselectable
        aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
        onKeyDown={onKeyDown}
      >
        <div role="presentation" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const option = shown[index];
            return (
              option && (
                <div
                  key={index}
                  id={`${id}-${index}`}
                  className={index === active ? "row active" : "row"}
                  role="option"
                  aria-selected={chosen.has(option.key)}
                  aria-disabled={option.disabled}
                  aria-posinset={index + 1}
                  aria-setsize={shown.length}
                  style={{ top: start, height: ROW_HEIGHT }}
                  onClick={() => toggle(index)}
                >
                  <Check />
                  <bdi className="grow clip" title={option.title}>
                    {option.title || t("exchange.untitled")}
                  </bdi>
                  <span className="hint">{option.facts}</span>
                </div>
              )
            );
          })}
        </div>
        {shown.length === 0 && <p className="hint">{t("exchange.picker.noMatch")}</p>}
      </div>
      <p className="hint" role="status">
        {t("exchange.picker.count", { chosen: chosen.size, total: options.length })}
      </p>
    </div>
  );
}
