// Short news of an action that has no form to report in. Each workspace's view has its own.
// It goes by itself, but not from under the pointer or the keyboard.

import { Check, CircleAlert, X } from "lucide-react";
import { useEffect, useMemo, useState, type ReactNode } from "react";
import { Failure } from "../api/failure";
import { t } from "../locales";
import { Button, IconButton } from "./Button";
import { requiredContext } from "./context";
import { shortcutLabel, useShortcut } from "./shortcuts";

type Undo = () => Promise<unknown>;

interface Toasts {
  say: (text: string, undo?: Undo) => void;
  /** Reports the action's failure, if it fails. */
  attempt: (action: Promise<unknown>) => void;
}

const [ToastContext, useToasts] = requiredContext<Toasts>();
export { useToasts };

function isTyping() {
  const field = document.activeElement;
  return (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.value !== "";
}

export function ToastArea({ children }: { children: ReactNode }) {
  const [toast, setToast] = useState<{ text: string; failed: boolean; undo?: Undo } | null>(null);
  const toasts = useMemo<Toasts>(
    () => ({
      say: (text, undo) => setToast({ text, failed: false, undo }),
      attempt: (action) => void action.catch((error) => setToast({ text: Failure.from(error).message, failed: true })),
    }),
    [],
  );
  const [held, setHeld] = useState<typeof toast>(null);
  const hold = () => setHeld(toast);
  const release = () => setHeld(null);
  useEffect(() => {
    if (!toast || toast.failed || toast === held) return;
    // A newer one may have come that is not drawn yet.
    const timer = setTimeout(() => setToast((now) => (now === toast ? null : now)), toast.undo ? 12_000 : 5000);
    return () => clearTimeout(timer);
  }, [toast, held]);

  function undo() {
    setToast(null);
    if (toast?.undo) toasts.attempt(toast.undo());
  }
  useShortcut("undo", undo, () => toast?.undo !== undefined && !isTyping());

  return (
    <ToastContext value={toasts}>
      {children}
      {/* The attribute keeps a toast readable and clickable above an open dialog. */}
      <div className="toasts" aria-live="polite" data-react-aria-top-layer>
        {toast && (
          <div
            className="toast"
            role={toast.failed ? "alert" : "status"}
            onPointerMove={hold}
            onPointerLeave={release}
            onFocus={hold}
            onBlur={release}
          >
            {toast.failed ? <CircleAlert /> : <Check />}
            <span className="grow">{toast.text}</span>
            {toast.undo && (
              <Button small title={shortcutLabel("undo")} onClick={undo}>
                {t("common.undo")}
              </Button>
            )}
            <IconButton small label={t("common.dismiss")} icon={X} onClick={() => setToast(null)} />
          </div>
        )}
      </div>
    </ToastContext>
  );
}
