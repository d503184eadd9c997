// The files of an import that could not be read, or only in part, each with its cause.

import { useState } from "react";
import type { FileOutcome, Import } from "../../api/generated";
import { useClient, useRead } from "../../api/session";
import { Button } from "../../kit/Button";
import { Badge } from "../../kit/states";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { whyNot } from "../../locales/words";
import { LeftOut } from "../documents/LeftOut";
import { fileName, remedyFor } from "./RetryDialog";

const PAGE = 100;

export function Problems({ entry, onRetry }: { entry: Import; onRetry: (file: FileOutcome) => void }) {
  const client = useClient();
  const toasts = useToasts();
  const read = useRead("list_import_files", { import: entry.id, problems_only: true });
  const [limit, setLimit] = useState(PAGE);
  const files = read.data ?? [];

  function action(file: FileOutcome) {
    if (file.status === "unchanged" && file.message_words) return null;
    const remedy = remedyFor(file);
    if (remedy) {
      return (
        <Button small onClick={() => onRetry(file)}>
          {t(`documents.import.${remedy}.ask`)}
        </Button>
      );
    }
    const retry = () => toasts.attempt(client.change("retry_file", { import: entry.id, number: file.number }));
    return (
      <Button small look="quiet" onClick={retry}>
        {t("common.tryAgain")}
      </Button>
    );
  }

  return (
    <ul aria-label={t("documents.import.problems")}>
      {read.error && <li className="hint">{read.error.message}</li>}
      {files.slice(0, limit).map((file) => (
        <li key={file.number} className="row">
          <div className="grow">
            <strong title={file.path}>{fileName(file)}</strong>{" "}
            {!file.message_words && <Badge tone="warning">{t("documents.incomplete")}</Badge>}
            {file.message_words ? <p className="hint">{whyNot(file)}</p> : <LeftOut {...file} />}
          </div>
          {action(file)}
        </li>
      ))}
      {files.length > limit && (
        <li>
          <Button small onClick={() => setLimit(limit + PAGE)}>
            {t("common.showMore")}
          </Button>
        </li>
      )}
    </ul>
  );
}
