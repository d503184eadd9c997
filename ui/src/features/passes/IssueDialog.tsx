// Issues a pass, and then shows its configuration for the only time.

import { useState } from "react";
import type { Action } from "../../api/generated";
import { useClient } from "../../api/session";
import { Button } from "../../kit/Button";
import { CopyButton } from "../../kit/CopyButton";
import { Dialog, FormDialog, STAY } from "../../kit/Dialog";
import { Field, Select } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { Notice } from "../../kit/states";
import { t } from "../../locales";
import { DAY, HOUR, inMinutes, LengthField, useTargets } from "./terms";

const ACTIONS = ["discover", "read", "download"] as const;

export function IssueDialog({ onClose }: { onClose: () => void }) {
  const client = useClient();
  const [name, setName] = useState("");
  const [action, setAction] = useState<Action>("read");
  const [configuration, setConfiguration] = useState<string | null>(null);
  const { targets, field } = useTargets(action);

  async function issue(values: Values) {
    const until = inMinutes(Number(values("minutes")));
    const issued = await client.change("issue_pass", { name, targets, action, until });
    setConfiguration(issued.configuration);
    return STAY;
  }

  if (configuration) {
    return (
      <Dialog wide title={t("passes.issued.title", { name })}>
        <p>{t("passes.issued.text")}</p>
        <pre className="configuration" role="region" tabIndex={0} aria-label={t("passes.issued.label")}>
          {configuration}
        </pre>
        <Notice tone="warning">{t("passes.elsewhere")}</Notice>
        <p className="hint">{t("passes.ends")}</p>
        <div className="form-actions">
          <CopyButton text={configuration} label={t("passes.issued.copy")} />
          <Button look="primary" onClick={onClose}>
            {t("common.done")}
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog
      wide
      title={t("passes.issue.title")}
      submit={t("passes.issue.submit")}
      disabled={name.trim() === "" || targets.length === 0}
      onSubmit={issue}
      onClose={onClose}
    >
      <div className="field-row">
        <Field
          value={name}
          onChange={(event) => setName(event.target.value)}
          label={t("common.name")}
          hint={t("passes.issue.nameHint")}
          autoFocus
        />
        <Select
          label={t("passes.issue.action")}
          value={action}
          onChange={(event) => setAction(event.target.value as Action)}
        >
          {ACTIONS.map((each) => (
            <option key={each} value={each}>
              {t(`passes.actions.${each}`)}
            </option>
          ))}
        </Select>
        <LengthField choices={[HOUR, 4 * HOUR, 8 * HOUR, DAY, 7 * DAY, 30 * DAY]} first={4 * HOUR} />
      </div>
      {field}
      <Notice tone="warning">{t("passes.elsewhere")}</Notice>
    </FormDialog>
  );
}
