import type { ToolCall } from "../gateway/protocol.gen";
import { argumentsOf } from "./items";

const labels = new Map([
  ["old_str", "replace"],
  ["new_str", "with"],
]);

/** All of a call's arguments. The folded ones, which a diff shows better, are one click away. */
export function Arguments({ call, folded = [] }: { call: ToolCall; folded?: string[] }) {
  const all = [...argumentsOf(call)];
  const later = all.filter(([name]) => folded.includes(name));
  return (
    <>
      <List values={all.filter(([name]) => !folded.includes(name))} />
      {later.length > 0 && (
        <details className="exact">
          <summary>The exact text</summary>
          <List values={later} />
        </details>
      )}
    </>
  );
}

function List({ values }: { values: [string, string][] }) {
  if (values.length === 0) return null;
  return (
    <dl className="arguments">
      {values.map(([name, value]) => (
        <div key={name}>
          <dt>{labels.get(name) ?? name.replaceAll("_", " ")}</dt>
          <dd>
            <pre>{value}</pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}
