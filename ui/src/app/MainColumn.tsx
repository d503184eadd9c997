// The middle column, and beside it the source that its view has opened.

import { useEffect, useRef, useState, type ReactNode } from "react";
import { SourceContext, sourceKey, type Source } from "../features/source/source";
import { SourcePanel } from "../features/source/SourcePanel";
import { usePlace, type Place } from "./place";

export function MainColumn({ children }: { children: ReactNode }) {
  const [source, show] = useState<Source | null>(null);
  const place = usePlace();
  const [opened, setOpened] = useState<Place>();
  if (place.document && place !== opened) {
    setOpened(place);
    show({ kind: "document", document: place.document });
  }
  const main = useRef<HTMLElement>(null);
  // The keyboard follows to a new view, unless the view has put it in a field of its own.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, []);
  return (
    <SourceContext value={{ source, show }}>
      <main ref={main} className="main" tabIndex={-1}>
        {children}
      </main>
      {source && <SourcePanel key={sourceKey(source)} source={source} onClose={() => show(null)} />}
    </SourceContext>
  );
}
