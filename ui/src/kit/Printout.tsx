// A page that only paper shows, where it takes the place of the whole window.

import "./printout.css";

import type { ReactNode } from "react";
import { createPortal } from "react-dom";

export function Printout({ children }: { children: ReactNode }) {
  return createPortal(<article className="printout">{children}</article>, document.body);
}
