// Allows or denies someone an action on one folder or document.

import { useRef, useState } from "react";
import { Failure } from "../../api/failure";
import type { Action, Effect, People, Rule, Target } from "../../api/generated";
import { useClient, useSessionInfo } from "../../api/session";
import { Field, Select } from "../../kit/fields";
import { Form, type Values } from "../../kit/Form";
import { Notice } from "../../kit/states";
import { t } from "../../locales";

const ACTIONS: Action[] = ["discover", "read", "download", "manage"];
const HOURS = { hour: 1, day: 24, week: 24 * 7, month: 24 * 30 };
const ENDS = ["never", "hour", "day", "week", "month", "date"] as const;

interface Props {
  target: Target;
  people: People;
  /** Those that bear on the target already. */
  rules: Rule[];
}

export function RuleForm({ target, people: { members, groups }, rules }: Props) {
  const client = useClient();
  const me = useSessionInfo().member;
  const [who, setWho] = useState(() => members.find(({ id }) => id !== me)?.id ?? me);
  const [effect, setEffect] = useState<Effect>("allow");
  const [action, setAction] = useState<Action>("read");
  const [end, setEnd] = useState<(typeof ENDS)[number]>("never");
  const date = useRef<HTMLInputElement>(null);
  const group = groups.find(({ id }) => id === who);
  const denied = rules.some((rule) => rule.effect === "deny" && rule.subject.id === who);

  function choose(next: Effect) {
    setEffect(next);
    setAction(next === "deny" ? "discover" : "read");
  }

  function until(values: Values): string | null {
    if (end === "never") return null;
    if (end !== "date") return new Date(Date.now() + HOURS[end] * 3_600_000).toISOString();
    const time = new Date(`${values("date")}T23:59:59`);
    if (Number.isNaN(time.getTime())) {
      date.current?.focus();
      throw new Failure("invalid_input", t("sharing.form.noDate"));
    }
    return time.toISOString();
  }

  const save = (values: Values) =>
    client.change("set_rule", {
      subject: { kind: group ? "group" : "member", id: who },
      target,
      effect,
      action,
      until: until(values),
    });

  const options = (list: { id: string; name: string }[]) =>
    list.map(({ id, name }) => (
      <option key={id} value={id}>
        {name}
      </option>
    ));

  return (
    <div className="rule-form">
      <Form submit={t(`sharing.effects.${effect}`)} danger={effect === "deny"} onSubmit={save}>
        <div className="field-row">
          <Select label={t("sharing.form.who")} value={who} onChange={(e) => setWho(e.target.value)} autoFocus>
            {options(members)}
            {groups.length > 0 && <optgroup label={t("people.groups.title")}>{options(groups)}</optgroup>}
          </Select>
          <Select label={t("sharing.form.effect")} value={effect} onChange={(e) => choose(e.target.value as Effect)}>
            <option value="allow">{t("sharing.effects.allow")}</option>
            <option value="deny">{t("sharing.effects.deny")}</option>
          </Select>
          <Select label={t("sharing.form.action")} value={action} onChange={(e) => setAction(e.target.value as Action)}>
            {options(ACTIONS.map((id) => ({ id, name: t(`sharing.actions.${id}`) })))}
          </Select>
          <Select label={t("sharing.form.ends")} value={end} onChange={(e) => setEnd(e.target.value as typeof end)}>
            {options(ENDS.map((id) => ({ id, name: t(`sharing.ends.${id}`) })))}
          </Select>
          {end === "date" && <Field ref={date} type="date" name="date" label={t("sharing.form.lastDay")} />}
        </div>
        {effect === "deny" && (who === me || group?.members.includes(me)) && (
          <Notice tone="warning">{t("sharing.form.bindsYou")}</Notice>
        )}
        {denied && <Notice>{t("sharing.form.denialStays")}</Notice>}
        <p className="hint">{t(`sharing.meaning.${effect}.${action}`)}</p>
      </Form>
    </div>
  );
}
