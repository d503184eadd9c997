// The one shape of error that the page shows.

import { t } from "../locales";
import { inWords } from "../locales/words";
import type { Code, Words } from "./generated";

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
    if (typeof error === "object" && error !== null && "code" in error && "key" in error) {
      const { code, ...words } = error as { code: Code } & Words;
      return new Failure(code, inWords(words));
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
