import { type ReactNode, useLayoutEffect, useRef } from "react";

interface Props {
  label: string;
  className: string;
  close: () => void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is drawn. Esc or a click outside asks to close it. */
export function Dialog({ label, className, close, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opened = dialog.current;
    opened?.showModal();
    return () => opened?.close(); // which gives the focus back
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={label}
      className={className}
      onCancel={close}
      onMouseDown={(event) => event.target === dialog.current && close()}
    >
      {children}
    </dialog>
  );
}
