import { useState } from "react";

interface Props {
  label: string;
  /** What the second click does, and cannot be taken back. */
  confirm: string;
  run: () => void;
}

export function ConfirmButton({ label, confirm, run }: Props) {
  const [armed, setArmed] = useState(false);
  return (
    <button
      type="button"
      className={`button small ${armed ? "danger" : ""}`}
      onBlur={() => setArmed(false)}
      onClick={(event) => {
        if (armed && event.detail > 1) return; // a double click is one decision
        if (armed) run();
        setArmed(!armed);
      }}
    >
      {armed ? confirm : label}
    </button>
  );
}
