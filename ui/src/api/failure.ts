// The one shape of error that the page shows.

import { t } from "../locales";
import { translateSentence } from "../locales/sentences";
import type { Code } from "./generated";

/** One of core's English sentences in the language in use. One that is not known follows a line for its code. */
export function inWords(english: string, code?: Code): string {
  const known = translateSentence(english);
  return known ?? (code ? t("language.untranslated", { line: t(`language.codes.${code}`), english }) : english);
}

export class Failure extends Error {
  constructor(
    /** `null` if the failure does not come from an operation. */
    readonly code: Code | null,
    message: string,
  ) {
    super(message);
  }

  static from(error: unknown): Failure {
    if (error instanceof Failure) return error;
    if (typeof error === "object" && error !== null && "code" in error && "message" in error) {
      const code = error.code as Code;
      return new Failure(code, inWords(String(error.message), code));
    }
    return new Failure(null, t("common.unexpected"));
  }
}

/** Gives a `catch` handler that puts the page's own words on one kind of failure. */
export function reword(code: Code, message: string) {
  return (error: unknown): never => {
    const failure = Failure.from(error);
    throw failure.code === code ? new Failure(code, message) : failure;
  };
}
