// Translates core's English sentences. The sentence is the key, with a placeholder for each part that varies:
// `{{name}}` is left as it is, `{{size, number}}` is a number, and `{{cause, words}}` is translated in its turn.

const PLACEHOLDER = /\{\{(\w+)(?:, (number|words))?\}\}/g;

interface Pattern {
  form: RegExp;
  /** The names of the parts that are translated in their turn. */
  words: string[];
  /** What the key holds besides placeholders. */
  own: string;
  translation: string;
}

function compile(key: string, translation: string): Pattern {
  const marks = [...key.matchAll(PLACEHOLDER)];
  const literals = key.split(/\{\{.*?\}\}/);
  const groups = marks.map(([, name, kind]) => `(?<${name}>${kind === "number" ? "\\d+(?:\\.\\d+)?" : ".+?"})`);
  const source = literals.map((text, index) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&") + (groups[index] ?? ""));
  const words = marks.flatMap(([, name = "", kind]) => (kind === "words" ? [name] : []));
  return { form: new RegExp(`^${source.join("")}$`, "s"), words, own: literals.join(""), translation };
}

/** Gives a function that translates a sentence, or gives `undefined` for one that the catalogue does not have. */
export function translator(catalogue: Record<string, string>, locale: string) {
  const whole = new Map(Object.entries(catalogue));
  let patterns: Pattern[] | undefined;

  return function translate(sentence: string): string | undefined {
    if (whole.has(sentence)) return whole.get(sentence);
    // The more that a key spells out, the sooner it is tried.
    patterns ??= [...whole]
      .filter(([key]) => key.includes("{{"))
      .map(([key, translation]) => compile(key, translation))
      .sort((a, b) => b.own.length - a.own.length);

    for (const { form, words, own, translation } of patterns) {
      const parts = form.exec(sentence)?.groups;
      if (!parts) continue;
      const inner = new Map(words.map((name) => [name, translate(parts[name] ?? "")]));
      // A key that is mere punctuation fits almost anything, so it counts only if its parts are known.
      if (!/[a-z]/i.test(own) && [...inner.values()].includes(undefined)) continue;
      return translation.replace(PLACEHOLDER, (_, name: string, kind?: string) => {
        const part = parts[name] ?? "";
        return kind === "number" ? Number(part).toLocaleString(locale) : (inner.get(name) ?? part);
      });
    }
    return undefined;
  };
}

let translate: (sentence: string) => string | undefined = (sentence) => sentence;

/** Without a catalogue, sentences stay as they are. */
export function setSentences(catalogue: Record<string, string> | undefined, locale: string): void {
  translate = catalogue ? translator(catalogue, locale) : (sentence) => sentence;
}

/** One of core's sentences in the language in use, or `undefined` if the language does not have it. */
export const translateSentence = (sentence: string): string | undefined => translate(sentence);
