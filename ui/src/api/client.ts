// The typed client. Names, requests and responses all follow from the generated list of operations.

import { QueryClient, useQuery, type Query } from "@tanstack/react-query";
import type { Failure } from "./failure";
import { TRAITS, type Handle, type OpenOperations, type SessionOperations } from "./generated";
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

type AppRead = "list_workspaces" | "list_models" | "list_scan_languages" | "get_preferences";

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

/** What a cached read holds. Its key begins with the name of its operation. */
const gives = ({ queryKey: [name] }: Query) => TRAITS[name as SessionOperation].gives;

/** Dropped at each of an import's changes, one of these would never arrive. It finishes, and is fetched once more. */
const isLongRead = (query: Query) => gives(query) === "list";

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
    const isWanted = (query: Query) =>
      operations.length === 0 ? gives(query) !== "page" : operations.some((name) => name === query.queryKey[0]);
    const predicate = (query: Query) => !isLongRead(query) && isWanted(query);
    if (operations.length === 0 || operations.some((name) => TRAITS[name].gives === "list"))
      void this.#refreshLongReads();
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

  async #refreshLongReads() {
    this.#longReadDue = true;
    if (this.#longReadRunning) return;
    this.#longReadRunning = true;
    while (this.#longReadDue) {
      await this.cache.refetchQueries({ predicate: isLongRead, fetchStatus: "fetching" }, { cancelRefetch: false });
      this.#longReadDue = false;
      await this.cache.invalidateQueries({ predicate: isLongRead });
    }
    this.#longReadRunning = false;
  }

  /** Rights may have changed: fetches everything again, and takes down any text that is not confirmed in time. */
  withdraw() {
    void this.refresh();
    setTimeout(() => {
      void this.cache.resetQueries({
        predicate: (query) => query.state.isInvalidated && query.state.data !== undefined && gives(query) === "text",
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
