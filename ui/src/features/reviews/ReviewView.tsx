// A review table, with its run, its filters and its columns.

import "./reviews.css";

import { Pause, Play, Plus, Save, SearchX } from "lucide-react";
import { useDeferredValue, useMemo, useState } from "react";
import type { CellState, DeskId, Heading, ReviewRows, RowOrder } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Button } from "../../kit/Button";
import { FormDialog, NameDialog } from "../../kit/Dialog";
import { SearchField, Select } from "../../kit/fields";
import { formatDuration, formatFacts } from "../../kit/format";
import { Item } from "../../kit/Menu";
import { PageHeader } from "../../kit/Page";
import { Empty, Loaded, Notice } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { inWords } from "../../locales/words";
import { ItemActions } from "../desk/ItemActions";
import { ColumnFields, filled } from "./ColumnFields";
import { Grid } from "./Grid";

const STATES = ["found", "unsure", "not_found", "changed", "pending"] as const;

export function ReviewView({ id: review }: { id: DeskId }) {
  const client = useClient();
  const [order, setOrder] = useState<RowOrder | null>(null);
  const [state, setState] = useState("");
  const [column, setColumn] = useState("");
  const [typed, setTyped] = useState("");
  const [adding, setAdding] = useState<Heading[] | null>(null);
  const [saving, setSaving] = useState(false);
  const text = useDeferredValue(typed.trim());
  const reach = useMemo(() => {
    const undecided = state === "undecided";
    const filter = {
      text,
      undecided,
      column: column || null,
      state: state && !undecided ? (state as CellState) : null,
    };
    return { order, filter: text || state ? filter : null };
  }, [order, state, column, text]);
  const read = useRead("list_review_rows", { review }, { reach, poll: ({ running }) => running && 1000 });
  const { title = t("desk.kinds.review"), sources } = read.data ?? {};

  async function add(columns: Heading[]) {
    await client.call("add_columns", { review, columns: filled(columns) });
    await client.change("control_review", { review, running: true });
  }

  const actions = (
    <>
      <Button small icon={Plus} onClick={() => setAdding([{ label: "", question: "" }])}>
        {t("desk.review.addColumn")}
      </Button>
      <ItemActions item={review} kind="review" {...{ title, sources }}>
        <Item icon={Save} label={t("desk.review.saveSet")} onAction={() => setSaving(true)} />
      </ItemActions>
    </>
  );
  return (
    <>
      <PageHeader title={title} actions={actions} />
      <Loaded read={read}>
        {(table) => (
          <>
            <div className="desk-bar">
              <SearchField
                label={t("desk.review.filter")}
                value={typed}
                onChange={({ target }) => setTyped(target.value)}
              />
              <Select
                unlabelled
                label={t("desk.review.anyState")}
                value={state}
                onChange={({ target }) => setState(target.value)}
              >
                <option value="">{t("desk.review.anyState")}</option>
                {STATES.map((each) => (
                  <option key={each} value={each}>
                    {t(`desk.review.states.${each}`)}
                  </option>
                ))}
                <option value="undecided">{t("desk.review.undecided")}</option>
              </Select>
              {reach.filter && (
                <Select
                  unlabelled
                  label={t("desk.review.anyColumn")}
                  value={column}
                  onChange={({ target }) => setColumn(target.value)}
                >
                  <option value="">{t("desk.review.anyColumn")}</option>
                  {table.columns.map(({ id, label }) => (
                    <option key={id} value={id}>
                      {label}
                    </option>
                  ))}
                </Select>
              )}
              <Run review={review} table={table} />
            </div>
            {table.failure && <Notice tone="danger">{inWords(table.failure)}</Notice>}
            {table.rows.length > 0 ? (
              <Grid review={review} columns={table.columns} rows={table.rows} order={order} onOrder={setOrder} />
            ) : (
              <Empty icon={SearchX} title={t(table.row_count > 0 ? "desk.review.noMatch" : "desk.review.noRows")} />
            )}
          </>
        )}
      </Loaded>
      {adding && (
        <FormDialog
          wide
          title={t("desk.review.addColumn")}
          submit={t("desk.save")}
          onSubmit={() => add(adding)}
          onClose={() => setAdding(null)}
        >
          <ColumnFields columns={adding} onChange={setAdding} autoFocus />
        </FormDialog>
      )}
      {saving && (
        <NameDialog
          title={t("desk.review.saveSet")}
          submit={t("desk.save")}
          current={title}
          onName={(name) => client.call("save_column_set", { review, name })}
          onClose={() => setSaving(false)}
        />
      )}
    </>
  );
}

function Run({ review, table }: { review: DeskId; table: ReviewRows }) {
  const client = useClient();
  const toasts = useToasts();
  const { running, open, decided, seconds_left } = table;
  const total = table.row_count * table.columns.length;
  const control = () => toasts.attempt(client.change("control_review", { review, running: !running }));
  const left = seconds_left !== null && t("desk.review.timeLeft", { time: formatDuration(seconds_left) });
  return (
    <div className="row review-run">
      <span className="hint">
        {open > 0
          ? formatFacts([t("desk.review.filled", { done: total - open, total }), left])
          : t("desk.review.checked", { done: decided, total })}
      </span>
      {running && <progress aria-label={t("desk.review.running")} value={total - open} max={total} />}
      {(running || open > 0) && (
        <Button small look={running ? "plain" : "primary"} icon={running ? Pause : Play} onClick={control}>
          {t(running ? "desk.review.pause" : "desk.review.resume")}
        </Button>
      )}
    </div>
  );
}
