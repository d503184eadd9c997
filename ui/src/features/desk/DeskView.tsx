// A member's review tables, notes and chronologies, and the way to new ones.

import "./desk.css";

import { GitCompareArrows } from "lucide-react";
import { useState } from "react";
import type { DeskKind, Heading, Sources } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { go } from "../../app/place";
import { FormDialog } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { formatFacts, formatMinute } from "../../kit/format";
import { Page } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { Badge, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { ColumnFields, filled } from "../reviews/ColumnFields";
import { Coverage, coversNothing } from "./Coverage";
import { DESK_ICONS } from "./kinds";

const STARTS = { ...DESK_ICONS, compare: GitCompareArrows };

export function DeskView() {
  const read = useRead("list_desk", {}, { poll: (items) => items.some(({ running }) => running) && 5000 });
  const [making, setMaking] = useState<DeskKind | null>(null);
  return (
    <Page title={t("desk.title")}>
      <div className="desk-starts">
        {(["review", "compare", "chronology", "note"] as const).map((kind) => {
          const Icon = STARTS[kind];
          return (
            <button
              key={kind}
              className="result"
              onClick={() => (kind === "compare" ? go("compare") : setMaking(kind))}
            >
              <span className="row">
                <Icon />
                <strong>{t(`desk.new.${kind}`)}</strong>
              </span>
              <span className="hint">{t(`desk.about.${kind}`)}</span>
            </button>
          );
        })}
      </div>
      <Loaded read={read}>
        {(items) =>
          items.length > 0 && (
            <Rows label={t("desk.title")} items={items}>
              {({ id, kind, title, updated_at, running }) => {
                const Icon = DESK_ICONS[kind];
                return (
                  <li key={id} className="row">
                    <Icon />
                    <button className="grow" onClick={() => go(kind, id)}>
                      <strong className="clip" dir="auto">
                        {title}
                      </strong>
                      <span className="hint">{formatFacts([t(`desk.kinds.${kind}`), formatMinute(updated_at)])}</span>
                    </button>
                    {running && <Badge tone="accent">{t("desk.review.running")}</Badge>}
                  </li>
                );
              }}
            </Rows>
          )
        }
      </Loaded>
      {making && <NewItem kind={making} onClose={() => setMaking(null)} />}
    </Page>
  );
}

function NewItem({ kind, onClose }: { kind: DeskKind; onClose: () => void }) {
  const client = useClient();
  const [sources, setSources] = useState<Sources>({ kind: "all" });
  const [columns, setColumns] = useState<Heading[]>([{ label: "", question: "" }]);

  async function create(title: string) {
    if (kind === "note") return client.call("create_note", { title });
    if (kind === "chronology") return client.call("create_chronology", { title, sources });
    const review = await client.call("create_review", { title, sources, columns: filled(columns) });
    await client.call("control_review", { review, running: true });
    return review;
  }

  return (
    <FormDialog
      wide={kind !== "note"}
      title={t(`desk.new.${kind}`)}
      submit={t("desk.create")}
      disabled={coversNothing(sources)}
      onSubmit={async (values) => go(kind, await create(values("name").trim() || t(`desk.kinds.${kind}`)))}
      onClose={onClose}
    >
      <Field name="name" label={t("common.name")} placeholder={t(`desk.kinds.${kind}`)} autoFocus />
      {kind !== "note" && <Coverage sources={sources} onChange={setSources} />}
      {kind === "review" && <ColumnFields columns={columns} onChange={setColumns} />}
    </FormDialog>
  );
}
