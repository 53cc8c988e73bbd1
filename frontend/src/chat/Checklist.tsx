import { Circle, CircleCheck } from "lucide-react";

/** Each line starts with "[x] " or "[ ] ". */
export function Checklist({ lines }: { lines: string[] }) {
  return (
    <ul className="checklist" aria-label="Checklist">
      {lines.map((line, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: each version of the list is drawn anew
        <li key={i} className={line.startsWith("[x]") ? "done" : ""} dir="auto">
          {line.startsWith("[x]") ? (
            <CircleCheck role="img" aria-label="Done" />
          ) : (
            <Circle role="img" aria-label="Open" />
          )}
          {line.slice(4)}
        </li>
      ))}
    </ul>
  );
}
