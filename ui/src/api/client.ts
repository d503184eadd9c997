// The typed client. Names, requests and responses all follow from the generated list of operations.

import { QueryClient, useQuery, type Query } from "@tanstack/react-query";
import type { Failure } from "./failure";
import type { Handle, OpenOperations, SessionOperations } from "./generated";
import { call, pick, type OnProgress, type Pickable } from "./shell";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Failure;
  }
}

type Operations = OpenOperations & SessionOperations;
type Nullable<T> = { [K in keyof T]-?: null extends T[K] ? K : never }[keyof T];
type Sparse<T> = Omit<T, Nullable<T>> & Partial<Pick<T, Nullable<T>>>;

export type SessionOperation = keyof SessionOperations;
export type RequestOf<O extends keyof Operations> = Sparse<Operations[O]["request"]>;
export type ResponseOf<O extends keyof Operations> = Operations[O]["response"];

/** A cache that holds only what is on screen, and fetches again only when told to. */
function createCache() {
  return new QueryClient({
    defaultOptions: { queries: { networkMode: "always", retry: false, staleTime: Infinity, gcTime: 0 } },
  });
}

/** What the page knows outside any session. None of it is protected. */
export const appCache = createCache();

export function callApp<O extends keyof OpenOperations>(operation: O, request: RequestOf<O>, onProgress?: OnProgress) {
  return call<ResponseOf<O>>(operation, null, request, onProgress);
}

type AppRead = "list_workspaces" | "list_models" | "get_preferences";

function appQuery<O extends AppRead>(operation: O) {
  return { queryKey: [operation], queryFn: () => call<ResponseOf<O>>(operation, null, {}) };
}

export function useAppRead<O extends AppRead>(operation: O) {
  // The command line may have changed these while another window had the focus.
  return useQuery({ ...appQuery(operation), refetchOnWindowFocus: "always" }, appCache);
}

/** Starts a read before any view asks for it, and keeps its result while the page lives. */
export const readAhead = (operation: AppRead) => appCache.prefetchQuery({ ...appQuery(operation), gcTime: Infinity });

export const refreshApp = (operation: AppRead) => appCache.invalidateQueries({ queryKey: [operation] });

export const lockSession = (handle: Handle) => call("lock", handle, {});

const READS_OF_TEXT: unknown[] = [
  "show_conversation",
  "search_history",
  "read_summary",
  "explain_answer",
  "list_memories",
  "open_citation",
  "read_document",
  "search",
  "describe_records",
  "query_records",
];

/** A cited page never changes, and is shown only under its `open_citation`, which is checked again in its stead. */
const DRAWN_ONCE: SessionOperation = "draw_citation";

/**
 * With many documents, this read outlasts the pause between an import's changes. Dropped at each, it would never
 * arrive, so it finishes and is then fetched once more. It holds names and no text.
 */
const LONG_READ: SessionOperation = "list_documents";

/** How long text may stay on screen while it is checked again. Taking it off at once would flicker. */
export const RECHECK_MS = 400;

/** One view's line to one session. Once it is closed, no result and no progress comes through it. */
export class SessionClient {
  readonly cache = createCache();
  #open = true;
  #longReadDue = false;
  #longReadRunning = false;

  constructor(private readonly handle: Handle) {}

  /** Opens the line, and gives the function that closes it. */
  connect() {
    this.#open = true;
    return () => {
      this.#open = false;
    };
  }

  call<O extends SessionOperation>(operation: O, request: RequestOf<O>, onProgress?: OnProgress) {
    return this.#whileOpen(
      call<ResponseOf<O>>(operation, this.handle, request, (progress) => {
        if (this.#open) onProgress?.(progress);
      }),
    );
  }

  /** Calls an operation that changes something, and has the view fetch again. */
  async change<O extends SessionOperation>(operation: O, request: RequestOf<O>, onProgress?: OnProgress) {
    try {
      return await this.call(operation, request, onProgress);
    } finally {
      void this.refresh();
    }
  }

  pick(what: Pickable) {
    return this.#whileOpen(pick(what));
  }

  /** Fetches again what these operations gave, or everything. A read under way may be stale, so it is dropped. */
  async refresh(...operations: SessionOperation[]) {
    const isWanted = (name: unknown) =>
      operations.length === 0 ? name !== DRAWN_ONCE : operations.some((operation) => operation === name);
    const predicate = ({ queryKey: [name] }: { queryKey: readonly unknown[] }) => name !== LONG_READ && isWanted(name);
    if (isWanted(LONG_READ)) void this.#refreshLongRead();
    await this.cache.cancelQueries({ predicate });
    await this.cache.invalidateQueries({ predicate });
  }

  /** Like `refresh`, but if another refresh drops this fetch, it waits for that one. */
  async renew(operation: SessionOperation) {
    await this.refresh(operation);
    const due = {
      queryKey: [operation],
      type: "active",
      predicate: ({ state }: Query) => state.isInvalidated && !state.error,
    } as const;
    while (this.cache.getQueryCache().findAll(due).length > 0)
      await this.cache.refetchQueries(due, { cancelRefetch: false });
  }

  async #refreshLongRead() {
    const queryKey = [LONG_READ];
    this.#longReadDue = true;
    if (this.#longReadRunning) return;
    this.#longReadRunning = true;
    while (this.#longReadDue) {
      await this.cache.refetchQueries({ queryKey, fetchStatus: "fetching" }, { cancelRefetch: false });
      this.#longReadDue = false;
      await this.cache.invalidateQueries({ queryKey });
    }
    this.#longReadRunning = false;
  }

  /** Rights may have changed: fetches everything again, and takes down any text that is not confirmed in time. */
  withdraw() {
    void this.refresh();
    setTimeout(() => {
      void this.cache.resetQueries({
        predicate: ({ queryKey, state }) =>
          state.isInvalidated && state.data !== undefined && READS_OF_TEXT.includes(queryKey[0]),
      });
    }, RECHECK_MS);
  }

  #whileOpen<T>(result: Promise<T>) {
    return new Promise<T>((resolve, reject) => {
      result.then(
        (value) => this.#open && resolve(value),
        (error) => this.#open && reject(error),
      );
    });
  }
}
