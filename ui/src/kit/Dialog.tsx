// Modal dialogs. They hold the focus, and give it back when they close.

import { X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { t } from "../locales";
import { IconButton } from "./Button";
import { Field } from "./fields";
import { Form, type FormProps, type Values } from "./Form";

interface Props {
  title: string;
  wide?: boolean;
  /** It fills the window, and its content scrolls. */
  full?: boolean;
  /** Without it, only the dialog's own content can close it. */
  onClose?: () => void;
  children: ReactNode;
}

export function Dialog({ title, wide, full, onClose, children }: Props) {
  return (
    <ModalOverlay className="backdrop" isOpen isKeyboardDismissDisabled={!onClose} onOpenChange={onClose}>
      <Modal className={full ? "modal full" : wide ? "modal wide" : "modal"}>
        <AriaDialog className="dialog">
          <Heading slot="title">{title}</Heading>
          {children}
          {onClose && <IconButton className="dialog-close" label={t("common.close")} icon={X} onClick={onClose} />}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

/** What a form's action gives to keep its dialog open, as when the user cancels a file dialog. */
export const STAY = Symbol();

/** A dialog that closes when its form succeeds. It stays while the form is sent, so that no outcome is missed. */
export function FormDialog({
  title,
  wide,
  onClose,
  onSubmit,
  ...form
}: FormProps & Pick<Props, "title" | "wide"> & { onClose: () => void }) {
  const [pending, setPending] = useState(false);
  async function send(values: Values) {
    setPending(true);
    try {
      if ((await onSubmit(values)) !== STAY) onClose();
    } finally {
      setPending(false);
    }
  }
  return (
    <Dialog title={title} wide={wide} onClose={pending ? undefined : onClose}>
      <Form {...form} onSubmit={send} onCancel={onClose} />
    </Dialog>
  );
}

interface NameProps {
  title: string;
  submit?: string;
  current?: string;
  onName: (name: string) => unknown;
  onClose: () => void;
}

/** Asks for a name, or for a new one. */
export function NameDialog({ title, submit = t("common.rename"), current, onName, onClose }: NameProps) {
  return (
    <FormDialog title={title} submit={submit} onSubmit={(values) => onName(values("name"))} onClose={onClose}>
      <Field name="name" label={t("common.name")} defaultValue={current} autoFocus onFocus={(e) => e.target.select()} />
    </FormDialog>
  );
}
