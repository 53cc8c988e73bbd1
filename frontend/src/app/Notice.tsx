import { CircleAlert, Info } from "lucide-react";

interface Props {
  tone: "error" | "quiet";
  children: string;
  action?: { label: string; run: () => void };
}

/** The core's messages are written to follow "osagent: ". A path or a name keeps its case. */
export function sentence(text: string): string {
  const capitalised = /^[a-z]+ /.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  return /[a-z)]$/.test(text) ? `${capitalised}.` : capitalised;
}

export function Notice({ tone, children, action }: Props) {
  return (
    <div className={`notice notice-${tone}`} role={tone === "error" ? "alert" : "status"}>
      {tone === "error" ? <CircleAlert /> : <Info />}
      <span>{sentence(children)}</span>
      {action && (
        <button type="button" className="button small" onClick={action.run}>
          {action.label}
        </button>
      )}
    </div>
  );
}
