// A document's versions, each to read or save, with what was left out of it.

import type { Document } from "../../api/generated";
import { useRead } from "../../api/session";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { formatBytes, formatFacts, formatMinute } from "../../kit/format";
import { Badge, Loaded } from "../../kit/states";
import { t } from "../../locales";
import { compare } from "../compare/versions";
import { useSource } from "../source/source";
import { LeftOut } from "./LeftOut";
import { useSaveOriginal } from "./useSaveOriginal";

interface Props {
  document: Pick<Document, "id" | "name" | "right" | "revision">;
  onClose: () => void;
}

export function RevisionsDialog({ document, onClose }: Props) {
  const { show } = useSource();
  const save = useSaveOriginal(document);
  const read = useRead("list_revisions", { document: document.id });

  function open(revision: number) {
    onClose();
    show({ kind: "document", document: document.id, revision });
  }

  return (
    <Dialog wide title={t("documents.revisions.title", { name: document.name })} onClose={onClose}>
      <Loaded read={read}>
        {(revisions) => (
          <ul className="card">
            {revisions.map(({ number: revision, created_at, format, bytes, pages, unread_pages, warning_words }) => (
              <li key={revision} className="row">
                <div className="grow">
                  <div className="row">
                    <strong>{t("documents.version", { revision })}</strong>
                    {revision === document.revision && <Badge tone="accent">{t("documents.revisions.current")}</Badge>}
                    {unread_pages.length + warning_words.length > 0 && (
                      <Badge tone="warning">{t("documents.incomplete")}</Badge>
                    )}
                  </div>
                  <p className="hint">
                    {formatFacts([
                      formatMinute(created_at),
                      format.toUpperCase(),
                      pages && t("documents.pages", { count: pages }),
                      formatBytes(bytes),
                    ])}
                  </p>
                  <LeftOut unread_pages={unread_pages} warning_words={warning_words} />
                </div>
                {revision < document.revision && (
                  <Button small onClick={() => compare({ document: document.id, revision }, { document: document.id })}>
                    {t("reader.compare.withCurrent")}
                  </Button>
                )}
                <Button
                  small
                  aria-label={t("documents.revisions.readOne", { revision })}
                  onClick={() => open(revision)}
                >
                  {t("documents.revisions.read")}
                </Button>
                {save && (
                  <Button
                    small
                    aria-label={t("documents.revisions.saveOne", { revision })}
                    onClick={() => save(revision)}
                  >
                    {t("common.save")}
                  </Button>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
