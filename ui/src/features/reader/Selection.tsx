// What can be done with selected words.

import { Check, MessageSquare, Pin } from "lucide-react";
import { useState } from "react";
import type { Excerpt, OpenedDocument, Stretch } from "../../api/generated";
import { go } from "../../app/place";
import { Button } from "../../kit/Button";
import { CopyButton } from "../../kit/CopyButton";
import { FormDialog } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { t } from "../../locales";
import { useAnswers } from "../chat/answers";
import { useVisit } from "../guest/visit";
import { PinDialog } from "../notes/PinDialog";
import { withReference, wordsOf } from "./text";

interface Props {
  opened: OpenedDocument;
  stretches: Stretch[];
  onEvidence?: (excerpt: Excerpt) => void;
}

export function Selection({ opened, stretches, onEvidence }: Props) {
  const answers = useAnswers();
  const usable = !useVisit() && opened.is_current;
  const [task, setTask] = useState<{ kind: "ask" | "pin"; excerpt: Excerpt } | null>(null);
  const excerpt = { document: opened.document_id, stretches };
  const close = () => setTask(null);
  return (
    <>
      {stretches.length > 0 && (
        // A press would end the selection before the click arrives.
        <div className="source-tools reader-selection" onMouseDown={(event) => event.preventDefault()}>
          {onEvidence && (
            <Button small look="primary" icon={Check} onClick={() => onEvidence(excerpt)}>
              {t("reader.evidence")}
            </Button>
          )}
          <CopyButton small text={withReference(opened, stretches)} label={t("documents.source.copy")} />
          {usable && (
            <>
              <Button small icon={MessageSquare} onClick={() => setTask({ kind: "ask", excerpt })}>
                {t("reader.ask")}
              </Button>
              <Button small icon={Pin} onClick={() => setTask({ kind: "pin", excerpt })}>
                {t("desk.note.pin")}
              </Button>
            </>
          )}
        </div>
      )}
      {task?.kind === "pin" && <PinDialog what={{ kind: "quote", excerpt: task.excerpt }} onClose={close} />}
      {task?.kind === "ask" && (
        <FormDialog
          title={t("reader.askTitle")}
          submit={t("reader.ask")}
          onClose={close}
          onSubmit={async (values) =>
            go("chat", await answers.ask({ question: values("question"), selection: task.excerpt }))
          }
        >
          <blockquote className="desk-quote clamped" dir="auto">
            {wordsOf(task.excerpt.stretches)}
          </blockquote>
          <Field name="question" label={t("desk.review.question")} autoFocus />
        </FormDialog>
      )}
    </>
  );
}
