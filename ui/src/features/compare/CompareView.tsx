// Two documents or revisions, and what has changed between them.

import "./compare.css";

import { ArrowLeftRight, Download, GitCompareArrows } from "lucide-react";
import { useState } from "react";
import type { Document, Version } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Button, IconButton } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { PageHeader } from "../../kit/Page";
import { Empty, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { ExportDialog } from "../desk/ExportDialog";
import { Unread } from "../desk/Unread";
import { Redline } from "./Redline";
import { compare, versionsAt } from "./versions";

export function CompareView({ id }: { id: string | null }) {
  const client = useClient();
  const [old, latest] = versionsAt(id);
  const documents =
    useRead("list_documents", { deleted: false }).data?.filter(({ right }) => right !== "discover") ?? [];
  const [beside, setBeside] = useState(false);
  const [exporting, setExporting] = useState(false);
  const both = old && latest && { old, new: latest };
  const actions = both && (
    <>
      <div className="source-views" role="group" aria-label={t("documents.source.views.label")}>
        {[false, true].map((each) => (
          <Button key={String(each)} small look="quiet" aria-pressed={beside === each} onClick={() => setBeside(each)}>
            {t(each ? "reader.compare.beside" : "reader.compare.inline")}
          </Button>
        ))}
      </div>
      <Button small icon={Download} onClick={() => setExporting(true)}>
        {t("desk.export")}
      </Button>
    </>
  );
  return (
    <>
      <PageHeader title={t("desk.new.compare")} actions={actions} />
      <div className="desk-bar compare-sides">
        <Side
          label={t("reader.compare.old")}
          documents={documents}
          version={old}
          onChange={(version) => compare(version, latest)}
        />
        <IconButton small icon={ArrowLeftRight} label={t("reader.compare.swap")} onClick={() => compare(latest, old)} />
        <Side
          label={t("reader.compare.new")}
          documents={documents}
          version={latest}
          onChange={(version) => compare(old, version)}
        />
      </div>
      {both ? (
        <Compared key={id} {...both} beside={beside} />
      ) : (
        <Empty icon={GitCompareArrows} title={t("reader.compare.start")} text={t("desk.about.compare")} />
      )}
      {both && exporting && (
        <ExportDialog
          name={t("reader.compare.name")}
          word={t("reader.compare.tracked")}
          write={(ticket) => client.call("export_comparison", { ...both, ticket })}
          onClose={() => setExporting(false)}
        />
      )}
    </>
  );
}

interface SideProps {
  label: string;
  documents: Document[];
  version: Version | null;
  onChange: (version: Version | null) => void;
}

function Side({ label, documents, version, onChange }: SideProps) {
  const chosen = documents.find(({ id }) => id === version?.document);
  return (
    <>
      <Select
        label={label}
        value={chosen?.id ?? ""}
        onChange={({ target }) => onChange(target.value ? { document: target.value, revision: null } : null)}
      >
        <option value="">{t("reader.compare.choose")}</option>
        {documents.map(({ id, folder, name }) => (
          <option key={id} value={id}>
            {folder ? `${folder}/${name}` : name}
          </option>
        ))}
      </Select>
      {chosen && chosen.revision > 1 && chosen.right === "manage" && (
        <Select
          unlabelled
          label={`${label}: ${t("documents.revisions.action")}`}
          value={version?.revision ?? chosen.revision}
          onChange={({ target }) => onChange({ document: chosen.id, revision: Number(target.value) })}
        >
          {Array.from({ length: chosen.revision }, (_, at) => (
            <option key={at} value={at + 1}>
              {t("documents.version", { revision: at + 1 })}
            </option>
          ))}
        </Select>
      )}
    </>
  );
}

function Compared({ beside, ...versions }: { old: Version; new: Version; beside: boolean }) {
  return (
    <Loaded read={useRead("compare_documents", versions)}>
      {(compared) => (
        <>
          <Unread documents={[compared.old, compared.new]} />
          <Redline compared={compared} beside={beside} />
        </>
      )}
    </Loaded>
  );
}
