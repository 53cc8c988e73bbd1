import { ChevronRight, LoaderCircle } from "lucide-react";
import { useSession } from "../app/session";
import type { Reply } from "../gateway/protocol.gen";
import { Markdown } from "../markdown/Markdown";

/** Without a reply, it follows the one that is streaming. All that changes with each token is in here. */
export function ReplyText({ reply }: { reply?: Reply }) {
  const { text, reasoning = "" } = useSession((session) => reply ?? session.chat.live);
  const activity = useSession((session) => !reply && session.chat.live.activity);
  const thinking = !reply && !text;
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
      {text.trim() && <Markdown text={text} streaming={!reply} />}
      {thinking && !reasoning && (
        <p className="working">
          <LoaderCircle className="spinning" /> {activity || "Working"}…
        </p>
      )}
    </>
  );
}
