// The two sides of a comparison, as the place of its view holds them.

import type { DocumentId, Version } from "../../api/generated";
import { go } from "../../app/place";

interface Side {
  document: DocumentId;
  revision?: number | null;
}

export const compare = (old: Side | null, latest: Side | null) =>
  go("compare", [old, latest].map((side) => (side ? `${side.document}.${side.revision ?? ""}` : "")).join("_"));

export function versionsAt(id: string | null): [Version | null, Version | null] {
  const [old = null, latest = null] = (id ?? "").split("_").map((side) => {
    const [document, revision] = side.split(".");
    return document ? { document, revision: revision ? Number(revision) : null } : null;
  });
  return [old, latest];
}
