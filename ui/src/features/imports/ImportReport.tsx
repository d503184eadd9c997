// The progress of each import, its controls, and what became of its files.

import "./imports.css";

import { Check, ChevronDown, ChevronUp, CircleAlert, CirclePause, Pause, Play, X } from "lucide-react";
import { useState } from "react";
import type { FileOutcome, Import, ImportCommand } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { formatDuration, formatFacts } from "../../kit/format";
import { Spinner } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { countProblems, isRunning, useImports } from "./imports";
import { Problems } from "./Problems";
import { RetryDialog } from "./RetryDialog";

/** Beside a conversation, a longer list of problems starts folded. */
const FEW = 2;

/** With `compact` it keeps out of a conversation's way, and leaves out what watched folders bring in. */
export function ImportReport({ compact = false }: { compact?: boolean }) {
  const imports = useImports().filter((entry) => !compact || !entry.watched);
  if (imports.length === 0) return null;
  return (
    <div className="imports">
      {imports.map((entry) => (
        <Card key={entry.id} entry={entry} compact={compact} />
      ))}
    </div>
  );
}

function Card({ entry, compact }: { entry: Import; compact: boolean }) {
  const client = useClient();
  const toasts = useToasts();
  const [unfolded, setUnfolded] = useState<boolean | null>(null);
  const [retrying, setRetrying] = useState<FileOutcome | null>(null);
  const { id, state, name, waiting, failed, fraction, seconds_left: left } = entry;
  const problems = countProblems(entry);
  const open = problems > 0 && (unfolded ?? (!compact || problems <= FEW));
  const control = (command: ImportCommand) => () =>
    toasts.attempt(client.change("control_import", { import: id, command }));

  const facts = [
    state === "indexing" && t("documents.import.indexing"),
    state === "paused" && waiting === 0 && t("documents.import.indexingPaused"),
    isRunning(entry) && left !== null && t("documents.import.left", { time: formatDuration(left) }),
    waiting > 0 && failed > 0 && t("documents.import.failed", { count: failed }),
    name,
  ];
  return (
    <section className="import" aria-label={t("documents.import.label", { name })}>
      <div className="row import-summary">
        <StateIcon entry={entry} />
        <div className="grow">
          {waiting > 0 ? <Reading entry={entry} /> : <Outcome entry={entry} />}
          <p className="hint">{formatFacts(facts)}</p>
        </div>
        {problems > 0 && (
          <IconButton
            small
            icon={open ? ChevronUp : ChevronDown}
            label={t("documents.import.problems")}
            aria-expanded={open}
            onClick={() => setUnfolded(!open)}
          />
        )}
        {state !== "done" && (
          <IconButton
            small
            icon={state === "paused" ? Play : Pause}
            label={t(state === "paused" ? "documents.import.resume" : "documents.import.pause")}
            onClick={control(state === "paused" ? "resume" : "pause")}
          />
        )}
        {waiting > 0 ? (
          <Button small title={t("documents.import.cancelHint")} onClick={control("cancel")}>
            {t("common.cancel")}
          </Button>
        ) : (
          <IconButton small icon={X} label={t("common.dismiss")} onClick={control("dismiss")} />
        )}
      </div>
      {state !== "done" && <progress aria-label={t("documents.import.label", { name })} value={fraction} />}
      {open && <Problems entry={entry} onRetry={setRetrying} />}
      {retrying && <RetryDialog entry={entry} file={retrying} onClose={() => setRetrying(null)} />}
    </section>
  );
}

function StateIcon({ entry }: { entry: Import }) {
  if (isRunning(entry)) return <Spinner />;
  if (entry.state === "paused") return <CirclePause />;
  return countProblems(entry) > 0 ? <CircleAlert className="troubled" /> : <Check />;
}

function Reading({ entry: { state, files, waiting } }: { entry: Import }) {
  const counts = { done: files - waiting, total: files };
  const stage =
    state === "paused"
      ? t("documents.import.paused", counts)
      : files > 1
        ? t("documents.import.progress", counts)
        : t("documents.import.reading");
  return <p>{stage}</p>;
}

function Outcome({ entry }: { entry: Import }) {
  const read = useRead("list_import_files", { import: entry.id, problems_only: false });
  const files = read.data ?? [];
  const having = (status: FileOutcome["status"]) => files.filter((file) => file.status === status).length;
  const held = files.filter((file) => file.awaits_review).length;
  const counts = [
    ["added", having("added")],
    ["updated", having("updated")],
    ["unchanged", having("unchanged") - entry.left_out],
    ["leftOut", entry.left_out],
    ["incomplete", entry.incomplete],
    ["failed", entry.failed],
    ["cancelled", entry.cancelled],
  ] as const;
  const summary = counts
    .filter(([, count]) => count > 0)
    .map(([what, count]) => t(`documents.import.${what}`, { count }));
  return (
    <>
      <p role={countProblems(entry) > 0 ? "alert" : "status"}>
        {read.error?.message ?? (read.data ? formatFacts(summary) : t("common.loading"))}
      </p>
      {held > 0 && <p className="hint">{t("documents.import.held", { count: held })}</p>}
    </>
  );
}
