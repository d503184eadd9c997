// Chooses the folders and documents of a review or a chronology.

import type { Sources } from "../../api/generated";
import { useRead } from "../../api/session";
import { Choice } from "../../kit/fields";
import { t } from "../../locales";
import { NO_SOURCES, useSearchable } from "../context/sources";
import { SourceTree } from "../context/SourceTree";

export const coversNothing = (sources: Sources) =>
  sources.kind === "chosen" && sources.folders.length + sources.documents.length === 0;

export function Coverage({ sources, onChange }: { sources: Sources; onChange: (sources: Sources) => void }) {
  const documents = useSearchable();
  const folders = useRead("list_folders", {}).data;
  return (
    <>
      <Choice
        label={t("desk.all")}
        hint={t("desk.allHint")}
        checked={sources.kind === "all"}
        onChange={({ target }) => onChange(target.checked ? { kind: "all" } : NO_SOURCES)}
      />
      {sources.kind === "chosen" && documents && folders && (
        <SourceTree {...{ documents, folders, onChange }} chosen={sources} />
      )}
    </>
  );
}
