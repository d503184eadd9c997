// Every place where something stands, by document.

import { ChevronDown, ChevronRight, ChevronUp, SearchX } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Counted } from "../../api/generated";
import { useRead } from "../../api/session";
import { IconButton } from "../../kit/Button";
import { Field, Select } from "../../kit/fields";
import { formatDate, formatFacts, formatPlace } from "../../kit/format";
import { Rows } from "../../kit/Rows";
import { Badge, Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { Unread } from "../desk/Unread";
import { useSource } from "../source/source";

export function Occurrences({ query }: { query: string }) {
  const [filters, setFilters] = useState({ folder: "", format: "", from: "", until: "" });
  const [formats, setFormats] = useState<string[]>([]);
  const folders = useRead("list_folders", {}).data ?? [];
  const { folder, format, from, until } = filters;
  const request = {
    query,
    folder: folder || null,
    formats: format ? [format] : [],
    from: from || null,
    until: until || null,
  };
  const read = useRead("count_occurrences", request);
  if (read.data && read.data.formats.join() !== formats.join()) setFormats(read.data.formats);
  const bound = (name: keyof typeof filters) => ({
    value: filters[name],
    onChange: ({ target }: { target: { value: string } }) => setFilters({ ...filters, [name]: target.value }),
  });
  return (
    <>
      <div className="field-row occurrence-filters">
        <Select label={t("reader.all.folder")} {...bound("folder")}>
          {folders.map(({ id, path }) => (
            <option key={id} value={path && id}>
              {path || t("reader.all.any")}
            </option>
          ))}
        </Select>
        <Select label={t("reader.all.type")} {...bound("format")}>
          <option value="">{t("reader.all.any")}</option>
          {formats.map((each) => (
            <option key={each} value={each}>
              {each.toUpperCase()}
            </option>
          ))}
        </Select>
        <Field type="date" label={t("reader.all.from")} {...bound("from")} />
        <Field type="date" label={t("reader.all.until")} {...bound("until")} />
      </div>
      <Loaded read={read}>
        {({ documents, searched, unread }) => (
          <>
            <Unread documents={unread} />
            {documents.length > 0 ? (
              <Found key={JSON.stringify(request)} query={query} documents={documents} searched={searched} />
            ) : (
              <Empty icon={SearchX} title={t("reader.all.none")} text={t("reader.all.noneText", { count: searched })} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Found({ query, documents, searched }: { query: string; documents: Counted[]; searched: number }) {
  /** The open document, and the match that is shown of it. */
  const [[open, at], setPlace] = useState<[number, number | null]>([0, null]);
  const total = documents.reduce((sum, { count }) => sum + count, 0);
  function step(by: 1 | -1) {
    const next = (at ?? (by > 0 ? -1 : 0)) + by;
    if (next >= 0 && next < (documents[open]?.count ?? 0)) return setPlace([open, next]);
    const other = (open + by + documents.length) % documents.length;
    setPlace([other, by > 0 ? 0 : (documents[other]?.count ?? 1) - 1]);
  }
  return (
    <>
      <div className="row">
        <p className="hint grow" role="status">
          {formatFacts([
            t("reader.matches", { count: total }),
            t("reader.all.in", { found: documents.length, count: searched }),
          ])}
        </p>
        <IconButton small icon={ChevronUp} label={t("reader.previous")} onClick={() => step(-1)} />
        <IconButton small icon={ChevronDown} label={t("reader.next")} onClick={() => step(1)} />
      </div>
      <Rows label={t("reader.all.title")} items={documents} first={200}>
        {({ document_id, name, folder, date, count }, index) => (
          <li key={document_id} className="occurrences">
            <button
              className="row"
              aria-expanded={index === open}
              onClick={() => setPlace([index === open ? -1 : index, null])}
            >
              {index === open ? <ChevronDown /> : <ChevronRight />}
              <strong className="grow clip" dir="auto">
                {name}
              </strong>
              <span className="hint clip">{formatFacts([folder, formatDate(date)])}</span>
              <Badge tone="accent">{count}</Badge>
            </button>
            {index === open && (
              <Matches query={query} document={document_id} at={at} onPick={(picked) => setPlace([open, picked])} />
            )}
          </li>
        )}
      </Rows>
    </>
  );
}

function Matches({
  query,
  document,
  at,
  onPick,
}: {
  query: string;
  document: string;
  at: number | null;
  onPick: (at: number) => void;
}) {
  const { show } = useSource();
  const read = useRead("list_matches", { query, version: { document, revision: null } });
  const open = (index: number | null) => {
    const match = index === null ? undefined : read.data?.[index];
    if (match)
      show({ kind: "document", document, spot: { sheet: match.sheet, ...match.span }, find: query, aside: true });
  };
  const follow = useEffectEvent(() => open(at));
  const isRead = read.data !== undefined;
  useEffect(() => follow(), [at, isRead]);
  return (
    <Loaded read={read}>
      {(matches) => (
        <Rows label={t("reader.all.title")} items={matches}>
          {({ page, place, before, text, after }, index) => (
            <li key={index} aria-current={index === at || undefined}>
              <button dir="auto" onClick={() => (index === at ? open(index) : onPick(index))}>
                <span className="hint">
                  {formatFacts([formatPlace(place), page && t("documents.source.page", { page })])}
                </span>
                <span>
                  {before}
                  <mark>{text}</mark>
                  {after}
                </span>
              </button>
            </li>
          )}
        </Rows>
      )}
    </Loaded>
  );
}
