// The names behind the log's ids. The log holds none, so each comes from a list of what the viewer may know of now.

import { useMemo } from "react";
import { useRead, useSessionInfo } from "../../api/session";
import { t } from "../../locales";

/** By id, and for the viewer's own conversations by pseudonym. */
export type Names = ReadonlyMap<string, string>;

export function useNames(): Names {
  // Only an administrator's entries have details.
  const forDetails = { enabled: useSessionInfo().is_admin };
  const documents = useRead("list_documents", { deleted: false }, forDetails).data;
  const deleted = useRead("list_documents", { deleted: true }, forDetails).data;
  const folders = useRead("list_folders", {}, forDetails).data;
  const people = useRead("list_people", {}, forDetails).data;
  const passes = useRead("list_passes", {}, forDetails).data;
  const conversations = useRead("list_conversations", {}).data;
  const desk = useRead("list_desk", {}).data;
  const pseudonyms = useRead("list_pseudonyms", {}).data;

  return useMemo(() => {
    const names = new Map<string, string>();
    for (const list of [documents, deleted, people?.members, people?.groups, passes]) {
      for (const { id, name } of list ?? []) if (name) names.set(id, name);
    }
    for (const { id, path } of folders ?? []) names.set(id, path || t("documents.all"));
    const titles = new Map([...(conversations ?? []), ...(desk ?? [])].map(({ id, title }) => [id, title]));
    for (const { conversation, pseudonym } of pseudonyms ?? []) {
      const title = titles.get(conversation);
      if (title) names.set(pseudonym, title);
    }
    return names;
  }, [documents, deleted, folders, people, passes, conversations, desk, pseudonyms]);
}

/** The names among these ids, each once. */
export const named = (names: Names, ids: (string | null)[]) =>
  [...new Set(ids)].flatMap((id) => (id && names.get(id)) || []);
