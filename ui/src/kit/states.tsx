// What a view shows besides its content: that it is loading, empty or failed, and notices.

import { CircleAlert, Info, LoaderCircle, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Failure } from "../api/failure";
import { t } from "../locales";
import { Button } from "./Button";

export function Spinner() {
  return <LoaderCircle className="spinner" />;
}

export function Loading({ label = t("common.loading") }: { label?: string }) {
  return (
    <div className="loading" role="status">
      <Spinner />
      {label}
    </div>
  );
}

/** A long operation's progress. Without a total there is no bar. */
export function Working({ label, done, total }: { label: string; done?: number; total?: number }) {
  return (
    <div className="field" role="status">
      <p className="hint">{label}</p>
      {total !== undefined && <progress aria-label={label} value={done} max={total} />}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text?: string;
  role?: "alert";
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, role, children }: EmptyProps) {
  return (
    <div className="empty" role={role}>
      <span className="emblem">
        <Icon />
      </span>
      <h2>{title}</h2>
      {text && <p>{text}</p>}
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export interface Read<T> {
  data: T | undefined;
  error: Failure | null;
  refetch: () => unknown;
}

/** Shows a read's result once it is there, and its loading or failed state until then. */
export function Loaded<T>({ read, children }: { read: Read<T>; children: (data: T) => ReactNode }) {
  if (read.error) {
    return (
      <Empty role="alert" icon={CircleAlert} title={t("common.notLoaded")} text={read.error.message}>
        <Button onClick={() => read.refetch()}>{t("common.tryAgain")}</Button>
      </Empty>
    );
  }
  return read.data === undefined ? <Loading /> : children(read.data);
}

type Tone = "neutral" | "warning" | "danger";

const TONE_ICONS = { neutral: Info, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "neutral", icon: Icon = TONE_ICONS[tone], action, children }: NoticeProps) {
  return (
    <div className={`notice ${tone}`} role={tone === "danger" ? "alert" : "note"}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tone | "accent"; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}
