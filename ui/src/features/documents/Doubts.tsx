// Asks before files go into what may be the wrong client's workspace. It never says which other one they belong to.

import { useState, type ReactNode } from "react";
import type { Doubts, Ticket } from "../../api/generated";
import { useClient } from "../../api/session";
import { Button } from "../../kit/Button";
import { requiredContext } from "../../kit/context";
import { Dialog } from "../../kit/Dialog";
import { useToasts } from "../../kit/Toasts";
import { t } from "../../locales";
import { usePresenting } from "../workspaces/presenting";

/** Gives the ticket back if its files are to go in, and otherwise `null`. */
type Check = (ticket: Ticket | null) => Promise<Ticket | null>;

const [CheckContext, useCheckFiles] = requiredContext<Check>();
export { useCheckFiles };

type Question = Doubts & { answer: (wanted: boolean) => void };

/** A check that takes longer says that it is under way. */
const SLOW_MS = 1500;

/** `name` is that of the workspace which would get the files. */
export function DoubtsArea({ name, children }: { name: string; children: ReactNode }) {
  const client = useClient();
  const toasts = useToasts();
  // A file's own name may be that of the other client.
  const discreet = usePresenting();
  const [[question], setQuestions] = useState<Question[]>([]);

  async function check(ticket: Ticket | null) {
    if (!ticket) return null;
    const slow = setTimeout(() => toasts.say(t("documents.doubts.checking")), SLOW_MS);
    const doubts = await client.call("check_files", { ticket }).finally(() => clearTimeout(slow));
    if (doubts.count === 0) return ticket;
    const wanted = await new Promise((answer) => setQuestions((waiting) => [...waiting, { ...doubts, answer }]));
    return wanted ? ticket : null;
  }

  function answer(wanted: boolean) {
    setQuestions((waiting) => waiting.slice(1));
    question?.answer(wanted);
  }

  return (
    <CheckContext value={check}>
      {children}
      {question && (
        <Dialog title={t("documents.doubts.title")} onClose={() => answer(false)}>
          <p>{t("documents.doubts.text", { count: question.count })}</p>
          {!discreet && (
            <ul className="card rows" aria-label={t("documents.doubts.list")}>
              {question.names.map((file, index) => (
                <li key={index} className="row">
                  <bdi>{file}</bdi>
                </li>
              ))}
              {question.count > question.names.length && (
                <li className="row hint">{t("common.more", { count: question.count - question.names.length })}</li>
              )}
            </ul>
          )}
          <div className="form-actions">
            <Button autoFocus onClick={() => answer(false)}>
              {t("common.cancel")}
            </Button>
            <Button look="primary" onClick={() => answer(true)}>
              <span className="clip">{t("documents.doubts.submit", { name })}</span>
            </Button>
          </div>
        </Dialog>
      )}
    </CheckContext>
  );
}
