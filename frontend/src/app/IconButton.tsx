import { Check, Copy, type LucideIcon, X } from "lucide-react";
import { useState } from "react";
import { copyText } from "../host/host";

interface Props {
  icon: LucideIcon;
  label: string;
  /** The shortcut that does the same. */
  keys?: string;
  pressed?: boolean;
  onClick: () => void;
}

export function IconButton({ icon: Icon, label, keys, pressed, onClick }: Props) {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      aria-pressed={pressed}
      title={keys ? `${label} (${keys})` : label}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}

export function CopyButton({ label, text }: { label: string; text: () => string | Promise<string> }) {
  const [copied, setCopied] = useState<boolean>();
  const copy = async () => {
    setCopied(await Promise.resolve(text()).then(copyText, () => false));
    setTimeout(() => setCopied(undefined), 1500);
  };
  if (copied === undefined) return <IconButton icon={Copy} label={label} onClick={copy} />;
  return <IconButton icon={copied ? Check : X} label={copied ? "Copied" : "Could not copy"} onClick={copy} />;
}
