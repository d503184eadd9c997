// The terms that a pass and a guest's visit share: which folders and documents, and for how long.

import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { Action, Document, Target } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Choice, Select } from "../../kit/fields";
import { formatMinute } from "../../kit/format";
import { Loaded } from "../../kit/states";
import { useNow } from "../../kit/useNow";
import { t } from "../../locales";
import { NO_SOURCES } from "../context/sources";
import { SourceTree } from "../context/SourceTree";

const RIGHTS: Action[] = ["discover", "read", "download", "manage"];

/** The documents that a pass for their folder leaves out. */
function useApart(documents: Document[] | undefined) {
  const client = useClient();
  const tables = (documents ?? []).filter(({ records, right }) => records && right !== "discover").map(({ id }) => id);
  async function queryFn() {
    const described = await Promise.all(tables.map((document) => client.call("describe_records", { document })));
    return tables.filter((_, index) => described[index]?.owner_column);
  }
  const owned = useQuery({ queryKey: ["describe_records", tables], queryFn }, client.cache).data ?? [];
  return [...owned, ...(documents ?? []).filter(({ confidential }) => confidential).map(({ id }) => id)];
}

/** Gives what has been ticked among all that the member may use for `action`, and the field to tick it in. */
export function useTargets(action: Action) {
  const folders = useRead("list_folders", {});
  const listed = useRead("list_documents", { deleted: false });
  const [chosen, setChosen] = useState(NO_SOURCES);
  const documents = useMemo(
    () =>
      listed.data?.filter(({ state, right }) => state === "active" && RIGHTS.indexOf(right) >= RIGHTS.indexOf(action)),
    [listed.data, action],
  );
  const apart = useApart(listed.data);
  const top = folders.data?.find(({ parent }) => parent === null)?.id;
  const everything = top !== undefined && chosen.folders.includes(top);
  const targets: Target[] = [
    ...(folders.data ?? [])
      .filter(({ id }) => chosen.folders.includes(id))
      .map(({ id }) => ({ kind: "folder", id }) as const),
    ...(documents ?? [])
      .filter(({ id }) => chosen.documents.includes(id))
      .map(({ id }) => ({ kind: "document", id }) as const),
  ];

  const field = (
    <fieldset className="field targets">
      <legend>{t("passes.targets.label")}</legend>
      <Loaded read={folders}>
        {(folders) => (
          <Loaded read={{ ...listed, data: documents }}>
            {(documents) => <SourceTree {...{ documents, folders, chosen, apart }} onChange={setChosen} />}
          </Loaded>
        )}
      </Loaded>
      {top && (
        <Choice
          label={t("documents.all")}
          checked={everything}
          onChange={() => setChosen({ ...chosen, folders: everything ? [] : [top] })}
        />
      )}
      <p className="hint">{t(apart.length > 0 ? "passes.targets.apart" : "passes.targets.hint")}</p>
    </fieldset>
  );
  return { targets, field };
}

export const HOUR = 60;
export const DAY = 24 * HOUR;

export const inMinutes = (minutes: number, from = Date.now()) => new Date(from + minutes * 60_000).toISOString();

function lengthLabel(minutes: number) {
  if (minutes >= DAY) return t("passes.length.days", { count: minutes / DAY });
  return minutes >= HOUR
    ? t("passes.length.hours", { count: minutes / HOUR })
    : t("passes.length.minutes", { minutes });
}

/** The form has its value, in minutes, under `minutes`. */
export function LengthField({ choices, first }: { choices: number[]; first: number }) {
  const [minutes, setMinutes] = useState(first);
  return (
    <Select
      name="minutes"
      label={t("passes.length.label")}
      hint={t("passes.until", { time: formatMinute(inMinutes(minutes, useNow())) })}
      value={minutes}
      onChange={(event) => setMinutes(Number(event.target.value))}
    >
      {choices.map((each) => (
        <option key={each} value={each}>
          {lengthLabel(each)}
        </option>
      ))}
    </Select>
  );
}
