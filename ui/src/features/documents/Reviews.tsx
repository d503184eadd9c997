// The documents that await review for what they hold, each with its reason and the ways to settle it.

import type { Document } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/Page";
import { Rows } from "../../kit/Rows";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { ItemRow } from "../trash/ItemRow";
import { useTrash } from "../trash/items";

export const isInDoubt = ({ doubt }: Document) => Boolean(doubt);

function reason({ doubt, like }: Document) {
  if (doubt === "export" || doubt === "erased") return t(`documents.review.${doubt}`);
  return like ? t("documents.review.like", { name: like }) : t("documents.review.restricted");
}

export function Reviews({ documents }: { documents: Document[] }) {
  const client = useClient();
  const toasts = useToasts();
  const trash = useTrash();
  const { shared } = useSessionInfo().workspace;
  const doubted = documents.filter(isInDoubt);
  if (doubted.length === 0) return null;
  const settle = (document: string, confidential?: boolean) => () =>
    toasts.attempt(client.change("update_document", { document, state: "active", confidential }));
  return (
    <Section title={t("documents.awaitingReview")} text={shared ? t("documents.review.text") : undefined}>
      <Rows label={t("documents.awaitingReview")} items={doubted} first={3}>
        {(document) => {
          const item = { kind: "document", id: document.id } as const;
          const name = [document.folder, document.name].filter(Boolean).join("/");
          return (
            <ItemRow key={item.id} item={item} name={name} text={reason(document)}>
              <Button small onClick={settle(item.id)}>
                {t("documents.approve")}
              </Button>
              {shared && (
                <Button small onClick={settle(item.id, true)}>
                  {t("documents.review.close")}
                </Button>
              )}
              <Button small className="wary" onClick={() => trash(item)}>
                {t("common.delete")}
              </Button>
            </ItemRow>
          );
        }}
      </Rows>
    </Section>
  );
}
