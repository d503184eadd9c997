// The frame of a view in the middle of the window, and the sections within it.

import { useId, type ReactNode } from "react";

interface Props {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function PageHeader({ title, actions }: Omit<Props, "children">) {
  return (
    <header className="page-header">
      <h1 className="grow clip" dir="auto">
        {title}
      </h1>
      {actions}
    </header>
  );
}

/** When `part` changes, the page starts again at its top. */
export function Page({ title, actions, wide, part, children }: Props & { wide?: boolean; part?: string }) {
  return (
    <>
      <PageHeader title={title} actions={actions} />
      <div key={part} className="page-scroll">
        <div className={wide ? "page wide" : "page"}>{children}</div>
      </div>
    </>
  );
}

export function Section({ title, text, actions, children }: Props & { text?: string }) {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <div className="row">
        <div className="grow">
          <h2 id={id}>{title}</h2>
          {text && <p className="hint">{text}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}
