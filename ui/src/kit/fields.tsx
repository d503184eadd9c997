// Labelled form controls. They are the browser's own, so keyboards and screen readers know them.

import { ChevronDown, Eye, EyeOff, Search } from "lucide-react";
import { useId, useLayoutEffect, useRef, useState, type ComponentProps, type ReactNode, type RefObject } from "react";
import { Failure } from "../api/failure";
import { t } from "../locales";
import { IconButton } from "./Button";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

/** Keeps what is typed away from the system's spelling and autofill stores. */
export const PRIVATE_INPUT = { autoComplete: "off", autoCorrect: "off", autoCapitalize: "off", spellCheck: false };

function Labelling({
  id,
  label,
  hint,
  unlabelled,
  children,
}: Labelled & { id: string; unlabelled?: boolean; children: ReactNode }) {
  return (
    <div className="field">
      <label htmlFor={id} className={unlabelled ? "unseen" : undefined}>
        {label}
      </label>
      <div className="field-control">{children}</div>
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, children, ...input }: Labelled & ComponentProps<"input">) {
  const id = useId();
  return (
    <Labelling id={id} label={label} hint={hint}>
      <input
        id={id}
        className="input"
        dir="auto"
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...PRIVATE_INPUT}
        {...input}
      />
      {children}
    </Labelling>
  );
}

type GrowingProps = Omit<ComponentProps<"textarea">, "ref"> & {
  value: string;
  ref?: RefObject<HTMLTextAreaElement | null>;
  /** With it, Enter calls this, and Shift+Enter begins a line. */
  onEnter?: () => void;
};

/** A text area that is as tall as its text. */
export function GrowingText({ ref, onEnter, onKeyDown, ...area }: GrowingProps) {
  const own = useRef<HTMLTextAreaElement>(null);
  const element = ref ?? own;
  useLayoutEffect(() => fitHeight(element.current), [element, area.value]);
  return (
    <textarea
      ref={element}
      rows={1}
      dir="auto"
      {...PRIVATE_INPUT}
      onFocus={({ target }) =>
        target.selectionEnd === 0 && target.setSelectionRange(target.value.length, target.value.length)
      }
      {...area}
      onKeyDown={(event) => {
        onKeyDown?.(event);
        if (onEnter && event.key === "Enter" && !event.shiftKey) {
          event.preventDefault();
          onEnter();
        }
      }}
    />
  );
}

function fitHeight(area: HTMLTextAreaElement | null) {
  if (!area?.parentElement) return;
  // The parent keeps its height meanwhile, or whatever scrolls around it would lose its place.
  const { style, offsetHeight } = area.parentElement;
  style.minHeight = `${offsetHeight}px`;
  area.style.height = "auto";
  area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
  style.minHeight = "";
}

export function TextField({ label, hint, unlabelled, ...area }: Labelled & { unlabelled?: boolean } & GrowingProps) {
  const id = useId();
  return (
    <Labelling id={id} label={label} hint={hint} unlabelled={unlabelled}>
      <GrowingText id={id} className="input" aria-describedby={hint ? `${id}-hint` : undefined} {...area} />
    </Labelling>
  );
}

export function SecretField(props: Labelled & ComponentProps<"input">) {
  const [shown, setShown] = useState(false);
  return (
    <Field type={shown ? "text" : "password"} {...props}>
      <IconButton
        small
        label={t(shown ? "common.hideTyped" : "common.showTyped")}
        icon={shown ? EyeOff : Eye}
        onClick={() => setShown(!shown)}
      />
    </Field>
  );
}

/** With `unlabelled`, only a screen reader gives the label. */
export function Select({
  label,
  hint,
  unlabelled,
  ...select
}: Labelled & { unlabelled?: boolean } & ComponentProps<"select">) {
  const id = useId();
  return (
    <Labelling id={id} label={label} hint={hint} unlabelled={unlabelled}>
      <select id={id} className="input" aria-describedby={hint ? `${id}-hint` : undefined} {...select} />
      <ChevronDown />
    </Labelling>
  );
}

/** A checkbox, or with `type="radio"` one of several options. */
export function Choice({ label, hint, children, ...input }: Labelled & ComponentProps<"input">) {
  const id = useId();
  return (
    <div className="choice">
      <input id={id} type="checkbox" aria-describedby={hint ? `${id}-hint` : undefined} {...input} />
      <div className="grow">
        <label htmlFor={id}>{label}</label>
        {hint && (
          <p id={`${id}-hint`} className="hint">
            {hint}
          </p>
        )}
      </div>
      {children}
    </div>
  );
}

/** Reads what was typed as a whole number from 1 to `max`, and otherwise fails, naming the field. */
export function wholeNumber(typed: string, label: string, max: number): number {
  const number = /^\d+$/.test(typed.trim()) ? Number(typed) : 0;
  if (number < 1 || number > max) throw new Failure("invalid_input", t("common.badNumber", { label, max }));
  return number;
}

export function SearchField({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <div className="search-field">
      <Search />
      <input
        type="search"
        className="input"
        dir="auto"
        aria-label={label}
        placeholder={label}
        {...PRIVATE_INPUT}
        {...input}
      />
    </div>
  );
}
