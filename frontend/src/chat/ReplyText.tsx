import { ChevronRight, LoaderCircle } from "lucide-react";
import { Markdown } from "../markdown/Markdown";

export function ReplyText({ text, reasoning, streaming }: { text: string; reasoning: string; streaming?: boolean }) {
  const thinking = streaming && !text;
  return (
    <>
      {reasoning.trim() && (
        <details className="reasoning">
          <summary>
            {thinking ? <LoaderCircle className="spinning" /> : <ChevronRight className="chevron" />}
            {thinking ? "Thinking…" : "Reasoning"}
          </summary>
          <p dir="auto">{reasoning.trim()}</p>
        </details>
      )}
      {text.trim() && <Markdown text={text} streaming={streaming} />}
    </>
  );
}
