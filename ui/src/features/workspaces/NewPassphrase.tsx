// The two fields that choose a passphrase, with its strength and a suggestion, and their check.

import { Dices } from "lucide-react";
import { useEffect, useState } from "react";
import { callApp } from "../../api/client";
import { Failure } from "../../api/failure";
import { ActionButton } from "../../kit/Button";
import { SecretField } from "../../kit/fields";
import type { Values } from "../../kit/Form";
import { Notice } from "../../kit/states";
import { useAction } from "../../kit/useAction";
import { t } from "../../locales";

const STRENGTHS = ["none", "weak", "fair", "good", "strong"] as const;
const PAUSE_MS = 150;

export function NewPassphrase({ label = t("workspaces.newPassphrase"), hint = t("workspaces.passphraseHint") }) {
  const [typed, setTyped] = useState("");
  // The form's own field of that name, for a workspace or a member that is yet to be made.
  const [name, setName] = useState("");
  const [suggested, setSuggested] = useState<string | null>(null);
  const suggest = useAction(async () => {
    const words = await callApp("suggest_passphrase", {});
    setSuggested(words);
    setTyped(words);
  });
  const hints = (
    <>
      <Strength passphrase={typed} name={name} />
      {typed === suggested ? (
        <span className="suggested" role="status">
          <strong>{suggested}</strong>
          {t("workspaces.suggested")}
        </span>
      ) : (
        hint
      )}
    </>
  );
  return (
    <>
      <SecretField
        name="new"
        label={label}
        hint={hints}
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setName(target.form?.querySelector<HTMLInputElement>("[name=name]")?.value ?? "");
        }}
      />
      <SecretField name="again" label={t("workspaces.repeatPassphrase")} />
      <ActionButton className="suggest" look="quiet" icon={Dices} action={suggest}>
        {t("workspaces.suggest")}
      </ActionButton>
      {suggest.failure && <Notice tone="danger">{suggest.failure.message}</Notice>}
    </>
  );
}

function Strength({ passphrase, name }: { passphrase: string; name: string }) {
  const [rated, setRated] = useState<number | null>(null);
  useEffect(() => {
    let current = true;
    // The meter only advises, so without a rating it stays empty.
    const rate = async () => (passphrase ? callApp("rate_passphrase", { passphrase, name }).catch(() => null) : null);
    const timer = setTimeout(() => void rate().then((score) => current && setRated(score)), PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [passphrase, name]);
  const strength = rated === null ? undefined : STRENGTHS[rated];
  return (
    <span className="strength" data-strength={strength}>
      {STRENGTHS.map((step, index) => (
        <span key={step} className={rated !== null && index <= rated ? "step reached" : "step"} />
      ))}
      <span aria-live="polite">{t(`workspaces.strength.${strength ?? "label"}`)}</span>
    </span>
  );
}

export function newPassphrase(values: Values): string {
  if (values("new").normalize() !== values("again").normalize()) {
    throw new Failure("invalid_input", t("workspaces.passphrasesDiffer"));
  }
  return values("new");
}
