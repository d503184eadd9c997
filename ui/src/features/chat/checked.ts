// What the check of an answer makes of it: its one mark, its text as it is shown, and its text as it is copied.

import type { Message, Searched, Span } from "../../api/generated";
import { formatList, formatPlace } from "../../kit/format";
import { t } from "../../locales";
import { sourceName } from "../source/source";

type Checked = Pick<
  Message,
  "text" | "grounding" | "ending" | "citations" | "markers" | "unverified" | "corrections" | "searched"
>;

export interface Mark {
  title: string;
  details: string[];
  /** The reader may take it for what a document says, and must not. */
  warns: boolean;
}

function notFoundIn({ name, unread_pages, incomplete }: Searched): string {
  if (unread_pages.length === 0) return t(incomplete ? "chat.mark.partlyRead" : "chat.mark.searched", { name });
  return t("chat.mark.unreadPages", { name, count: unread_pages.length, pages: formatList(unread_pages.map(String)) });
}

/** An answer that is backed throughout has none, and nor has small talk. */
export function markOf({ grounding, ending, unverified, corrections, searched }: Checked): Mark | null {
  const missing = searched.filter(({ found }) => found === false).map(notFoundIn);
  const doubts = [
    ...(unverified.length > corrections.length ? [t("chat.unverified")] : []),
    ...(corrections.length > 0 ? [t("chat.mark.corrected")] : []),
  ];
  if (grounding === "not_found") {
    const details = missing.length > 0 ? missing : [t("chat.mark.noSuchDocument")];
    return { title: t("chat.mark.notFound"), details, warns: true };
  }
  if (grounding === "unsure") {
    return { title: t("chat.mark.unsure"), details: [t("chat.mark.mayNotAnswer"), ...doubts], warns: true };
  }
  if (grounding === "unbacked" || doubts.length > 0) {
    const details = [...(doubts.length > 0 ? doubts : [t("chat.unbacked")]), ...missing];
    return { title: t("chat.mark.unbacked"), details, warns: true };
  }
  if (grounding === "unrelated") {
    const details = [t(ending === "passages" ? "chat.noPassages" : "chat.unrelated")];
    return { title: t("chat.mark.unrelated"), details, warns: false };
  }
  return missing.length > 0 ? { title: t("chat.mark.partlyFound"), details: missing, warns: true } : null;
}

/** A document's words stay words among a model's Markdown. Brackets are not escaped, as that would open a formula. */
const literal = (text: string) =>
  text
    .replace(/\s+/g, " ")
    .replace(/[\\`*_<>~|$&]/g, "\\$&")
    .replaceAll("](", "] (");

/** Its text with the document's words in place of each sentence that they contradict, and those sentences. */
export function corrected({ text, citations, markers, unverified, corrections }: Checked) {
  const changes = corrections.flatMap(({ span, citation }) => {
    const quote = citations.find(({ number }) => number === citation)?.quote;
    return quote === undefined ? [] : [{ ...span, words: `“${literal(quote)}”` }];
  });
  const moved = ({ start, end }: Span) => {
    const before = changes.filter((change) => change.end <= start);
    const shift = before.reduce((sum, change) => sum + change.words.length - (change.end - change.start), 0);
    return { start: start + shift, end: end + shift };
  };
  return {
    text: changes.reduceRight((shown, { start, end, words }) => shown.slice(0, start) + words + shown.slice(end), text),
    markers: markers.map(moved),
    unverified: unverified.filter((span) => !changes.some(({ start }) => start === span.start)).map(moved),
    folded: changes.map(({ start, end }) => text.slice(start, end)),
  };
}

/** The mark and the sources go with the text, so that what is pasted claims no more than the window does. */
export function copied(message: Checked): string {
  const { text, citations, unverified, corrections, ending } = message;
  const marked = unverified.reduceRight((all, { start, end }) => {
    const correction = corrections.find(({ span }) => span.start === start);
    const note = correction ? t("chat.mark.contradicted", { number: correction.citation }) : t("chat.mark.inline");
    return `${all.slice(0, end)} [${note}]${all.slice(end)}`;
  }, text);
  const mark = markOf({ ...message, unverified: [], corrections: [] });
  const sources = citations.map((citation) => {
    const source = `[${citation.number}] ${formatList([sourceName(citation), formatPlace(citation.place)])}`;
    return ending === "passages" ? source : `${source}: “${citation.quote}”`;
  });
  return [mark && `${mark.title}: ${mark.details.join(" ")}`, marked, sources.join("\n")].filter(Boolean).join("\n\n");
}
