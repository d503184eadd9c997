// The answers that one session's view is waiting for.

import { RECHECK_MS, type RequestOf, type SessionClient } from "../../api/client";
import { Failure } from "../../api/failure";
import type { ConversationId, MessageId, Progress, ToolUse } from "../../api/generated";
import type { OnProgress } from "../../api/shell";
import { requiredContext } from "../../kit/context";
import { createStore } from "../../kit/store";

/** How far an answer has come. It is `null` until there is any news. */
export type News = Extract<Progress, { kind: "answer" | "summarising" | "reading" }> | null;

export type Evidence = Extract<Progress, { kind: "evidence" }>;

export type LiveAnswer = (
  { state: "writing"; news: News; tools?: ToolUse[]; evidence?: Evidence } | { state: "failed"; failure: Failure }
) & {
  /** The stored answer that this one is written in place of. */
  replaces?: MessageId;
};

export class Answers {
  readonly live = createStore<Partial<Record<ConversationId, LiveAnswer>>>({});

  constructor(private readonly client: SessionClient) {}

  /** Resolves as soon as the question is stored, and rejects if it is not. The answer then comes through `live`. */
  ask(request: RequestOf<"ask">) {
    return new Promise<ConversationId>((resolve, reject) => {
      let stored: ConversationId | null = null;
      const onStored = (id: ConversationId) => {
        stored = id;
        this.#set(id, { state: "writing", news: null });
        void this.#refresh();
        resolve(id);
      };
      this.client
        .call("ask", request, (progress) => {
          if (progress.kind === "asked") onStored(progress.conversation);
          else if (stored) this.#hear(stored, progress);
        })
        .then(
          (answer) => {
            resolve(answer.conversation_id);
            return this.#finish(answer.conversation_id);
          },
          (error) => {
            if (stored) return this.#fail(stored, error);
            reject(error);
            return this.#refresh();
          },
        );
    });
  }

  /** Writes another answer beside `replaces`, or else answers the last question. */
  retry(conversation: ConversationId, replaces?: MessageId) {
    void this.#watch(conversation, replaces, (news) =>
      this.client.call("retry_answer", { conversation, message: replaces }, news),
    );
  }

  /** Picks up an answer that was begun before this view was made. */
  follow(conversation: ConversationId) {
    if (this.live.get()[conversation]) return;
    void this.#watch(conversation, undefined, (news) => this.client.call("follow_answer", { conversation }, news));
  }

  stop(conversation: ConversationId) {
    return this.client.call("stop_answer", { conversation });
  }

  /** Makes the branch that holds this message the current one. A failure on the one that is left is forgotten. */
  async switchBranch(conversation: ConversationId, message: MessageId) {
    await this.client.call("switch_branch", { conversation, message });
    if (this.live.get()[conversation]?.state === "failed") this.#set(conversation, undefined);
  }

  /**
   * Rights may have changed. Each progress is checked before it is sent, so streamed text that none renews in time
   * is taken down. It comes back whole with the next, and the quotes and the calls of tools with the stored answer.
   */
  withdraw() {
    const unconfirmed = Object.entries(this.live.get());
    setTimeout(() => {
      for (const [id, answer] of unconfirmed) {
        const hasText =
          answer?.state === "writing" && (answer.news?.kind === "answer" || answer.tools || answer.evidence);
        if (hasText && this.live.get()[id] === answer)
          this.#set(id, { ...answer, news: null, tools: undefined, evidence: undefined });
      }
    }, RECHECK_MS);
  }

  #hear(id: ConversationId, news: Progress) {
    const before = this.live.get()[id];
    const { tools, evidence } = before?.state === "writing" ? before : {};
    const writing = { state: "writing", replaces: before?.replaces, evidence } as const;
    if (news.kind === "evidence") this.#set(id, { ...writing, news: null, evidence: news });
    if (news.kind === "tool") this.#set(id, { ...writing, news: null, tools: [...(tools ?? []), news.used] });
    if (news.kind === "answer" || news.kind === "summarising" || news.kind === "reading") {
      this.#set(id, { ...writing, news, tools });
    }
  }

  async #watch(id: ConversationId, replaces: MessageId | undefined, call: (news: OnProgress) => Promise<unknown>) {
    this.#set(id, { state: "writing", news: null, replaces });
    try {
      await call((progress) => this.#hear(id, progress));
      await this.#finish(id);
    } catch (error) {
      await this.#fail(id, error);
    }
  }

  /** The streamed text stays until the stored answer is there to take its place. */
  async #finish(id: ConversationId) {
    void this.client.refresh("list_conversations");
    await this.client.renew("show_conversation");
    this.#set(id, undefined);
  }

  /** The streamed text of a failed answer is void, and goes at once. */
  #fail(id: ConversationId, error: unknown) {
    this.#set(id, { state: "failed", failure: Failure.from(error), replaces: this.live.get()[id]?.replaces });
    return this.#refresh();
  }

  #refresh() {
    return this.client.refresh("show_conversation", "list_conversations");
  }

  #set(id: ConversationId, answer: LiveAnswer | undefined) {
    this.live.set({ ...this.live.get(), [id]: answer });
  }
}

export const [AnswersContext, useAnswers] = requiredContext<Answers>();
