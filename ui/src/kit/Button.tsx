// Buttons, with words or with an icon alone.

import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "danger" | "quiet";
  small?: boolean;
  icon?: LucideIcon;
}

export function Button({ look = "plain", small, icon: Icon, children, className = "", ...rest }: Props) {
  return (
    <button type="button" className={`button ${look} ${small ? "small" : ""} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "", ...rest }: Props & { label: string; icon: LucideIcon }) {
  return <Button look="quiet" aria-label={label} title={label} className={`icon ${className}`} {...rest} />;
}

/** Runs what `useAction` gave. It keeps the keyboard meanwhile, which a disabled button would lose. */
export function ActionButton({
  action,
  children,
  ...rest
}: Props & { action: { pending?: boolean; run: () => void } }) {
  return (
    <Button aria-disabled={action.pending} onClick={() => action.run()} {...rest}>
      {action.pending && <LoaderCircle className="spinner" />}
      {children}
    </Button>
  );
}
