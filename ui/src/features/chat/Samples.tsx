// The sample documents: the offer to add them, and questions that they answer.

import { Sparkles } from "lucide-react";
import type { Document } from "../../api/generated";
import { useClient } from "../../api/session";
import { go } from "../../app/place";
import { ActionButton, Button } from "../../kit/Button";
import { useToasts } from "../../kit/Toasts";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";
import { dismissUntroubled } from "../imports/imports";
import { useAnswers } from "./answers";

/** Like the samples and their folder, these are English in every language. */
const QUESTIONS = [
  "When is the rent due?",
  "How much notice must the tenant give?",
  "Who pays for repairs to the lift?",
];

export const isSample = ({ folder }: Document) => folder === "Samples";

/** An action whose failure is told in a toast. */
function useAttempt<A extends unknown[]>(action: (...parameters: A) => Promise<unknown>) {
  const toasts = useToasts();
  return useAction((...parameters: A) => {
    const outcome = action(...parameters);
    toasts.attempt(outcome);
    return outcome;
  });
}

export function AddSamples() {
  const client = useClient();
  const adding = useAttempt(() => client.change("add_samples", {}));
  return (
    <ActionButton action={adding} icon={adding.pending ? undefined : Sparkles}>
      {t("chat.start.samples")}
    </ActionButton>
  );
}

export function Suggestions() {
  const client = useClient();
  const answers = useAnswers();
  const asking = useAttempt(async (question: string) => {
    await dismissUntroubled(client);
    go("chat", await answers.ask({ question }));
  });
  return (
    <ul className="suggestions" aria-label={t("chat.start.suggestions")}>
      {QUESTIONS.map((question) => (
        <li key={question} lang="en">
          <Button aria-disabled={asking.pending} onClick={() => asking.run(question)}>
            {question}
          </Button>
        </li>
      ))}
    </ul>
  );
}
