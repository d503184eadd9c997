// What is asked of a table: a key, conditions, and a column to add up.

import { ListFilter, X } from "lucide-react";
import { useRef } from "react";
import type { Comparison, QueryRecords, RecordFilter, RecordTable } from "../../api/generated";
import { Button, IconButton } from "../../kit/Button";
import { PRIVATE_INPUT, SearchField, Select } from "../../kit/fields";
import { plainNumber } from "../../kit/format";
import { t } from "../../locales";
import words from "../../locales/en/records.json";

export type Query = Pick<QueryRecords, "key" | "filters" | "sum">;

export const EVERY_ROW: Query = { key: null, filters: [], sum: null };
export const COMPARISONS = Object.keys(words.comparisons) as Comparison[];

const MOST_FILTERS = 16;

interface Props {
  table: RecordTable;
  draft: Query;
  onDraft: (draft: Query) => void;
  onQuery: (query: Query) => void;
}

/** What a form asks for. */
export function queryOf({ key, filters, sum }: Query): Query {
  const plain = (filter: RecordFilter) =>
    filter.comparison === "contains" ? filter : { ...filter, value: plainNumber(filter.value) };
  return { key: key?.trim() || null, filters: filters.map(plain), sum };
}

/** Each query is an entry in the audit log, so what is typed waits for Enter. */
export function QueryForm({ table: { columns, key_column }, draft, onDraft: setDraft, onQuery }: Props) {
  const adder = useRef<HTMLButtonElement>(null);
  const { key, filters, sum } = draft;

  function send(next: Query) {
    setDraft(next);
    onQuery(queryOf(next));
  }

  function add() {
    setDraft({ ...draft, filters: [...filters, { column: columns[0] ?? "", comparison: "equals", value: "" }] });
  }

  function remove(index: number) {
    send({ ...draft, filters: filters.filter((_, other) => other !== index) });
    // The button may be disabled until this has been drawn.
    setTimeout(() => adder.current?.focus());
  }

  return (
    <form
      className="record-query"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        send(draft);
      }}
    >
      <div className="row wrap">
        <SearchField
          label={t("records.lookUp", { column: key_column })}
          value={key ?? ""}
          onChange={(event) => setDraft({ ...draft, key: event.target.value })}
        />
        <Button type="submit" look="primary">
          {t("records.find")}
        </Button>
        <Button ref={adder} icon={ListFilter} disabled={filters.length >= MOST_FILTERS} onClick={add}>
          {t("records.filter.add")}
        </Button>
        <span className="grow" />
        <Select
          unlabelled
          label={t("records.sum.label")}
          value={sum ?? ""}
          onChange={(event) => send({ ...draft, sum: event.target.value || null })}
        >
          <option value="">{t("records.sum.none")}</option>
          {columns.map((column) => (
            <option key={column} value={column}>
              {t("records.sum.of", { column })}
            </option>
          ))}
        </Select>
      </div>
      {filters.map((filter, index) => (
        <Filter
          key={index}
          number={index + 1}
          columns={columns}
          filter={filter}
          onChange={(next) => setDraft({ ...draft, filters: filters.map((old, at) => (at === index ? next : old)) })}
          onRemove={() => remove(index)}
        />
      ))}
    </form>
  );
}

interface FilterProps {
  number: number;
  columns: string[];
  filter: RecordFilter;
  onChange: (filter: RecordFilter) => void;
  onRemove: () => void;
}

function Filter({ number, columns, filter, onChange, onRemove }: FilterProps) {
  return (
    <div className="record-filter" role="group" aria-label={t("records.filter.numbered", { number })}>
      <Select
        unlabelled
        autoFocus
        label={t("records.filter.column")}
        value={filter.column}
        onChange={(event) => onChange({ ...filter, column: event.target.value })}
      >
        {columns.map((column) => (
          <option key={column} value={column}>
            {column}
          </option>
        ))}
      </Select>
      <Select
        unlabelled
        label={t("records.filter.comparison")}
        value={filter.comparison}
        onChange={(event) => onChange({ ...filter, comparison: event.target.value as Comparison })}
      >
        {COMPARISONS.map((comparison) => (
          <option key={comparison} value={comparison}>
            {t(`records.comparisons.${comparison}`)}
          </option>
        ))}
      </Select>
      <input
        className="input"
        aria-label={t("records.filter.value")}
        placeholder={t("records.filter.value")}
        {...PRIVATE_INPUT}
        value={filter.value}
        onChange={(event) => onChange({ ...filter, value: event.target.value })}
      />
      <IconButton icon={X} label={t("records.filter.remove", { number })} onClick={onRemove} />
    </div>
  );
}
