import { reveal } from "../app/format";

const mostLines = 3000;

const lineKinds: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk", "\\": "hunk" };

export function Diff({ diff }: { diff: string }) {
  const all = diff.replace(/\n$/, "").split("\n");
  const body = all[0]?.startsWith("--- ") ? all.slice(2) : all; // after the two file names
  const lines =
    body.length > mostLines ? [...body.slice(0, mostLines), `\\ and ${body.length - mostLines} more lines`] : body;
  return (
    <pre className="diff">
      {lines.map((line, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a diff never changes
        <span key={i} className={lineKinds[line.charAt(0)]}>
          {reveal(line.replace(/^@@ \S+ \+(\d+).*/, (_, first) => `From line ${Math.max(first, 1)}`))}
        </span>
      ))}
    </pre>
  );
}
