// A cell names its clause above the quote, so the quote need not begin with it too.

const WORD = /[\p{L}\p{N}]+/gu;

/** Leaves out the words of the place if a new line follows them, or a capital, as a PDF's lines are joined. */
export function withoutHeading({ quote, place }: { quote: string; place: string | null }): string {
  const words = place?.replace(/(?<=^|, )cl\. /, "").match(WORD);
  if (!words) return quote;
  const heading = `^${words.join("[^\\p{L}\\p{N}]+")}[.:]?`;
  return quote.replace(new RegExp(`${heading}(?: *\\n\\s*(?=\\S)| +(?=\\p{Lu}))`, "u"), "");
}
