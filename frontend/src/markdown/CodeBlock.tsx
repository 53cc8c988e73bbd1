import { CopyButton } from "../app/IconButton";
import { useHighlight } from "./useHighlight";

export function CodeBlock({ code, language = "" }: { code: string; language?: string }) {
  const name = language.split(/\s/)[0] ?? "";
  const { spans, rest } = useHighlight(code, name.toLowerCase());
  return (
    <figure className="code" dir="ltr">
      <figcaption>
        <span>{name}</span>
        <CopyButton label="Copy the code" text={() => code} />
      </figcaption>
      <pre>
        {spans}
        {rest}
      </pre>
    </figure>
  );
}
