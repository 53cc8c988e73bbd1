import { useSession } from "../app/session";
import type { Entry, Reply } from "../gateway/protocol.gen";

function lastCounted(entries: Entry[]): Reply | undefined {
  // A count from before a compaction no longer holds.
  const body = entries.findLast(
    ({ body }) => body.type === "compaction" || (body.type === "reply" && body.data.usage?.promptTokens),
  )?.body;
  return body?.type === "reply" ? body.data : undefined;
}

/** How full the context is, by the server's own count for the last reply. */
export function Meter() {
  const entries = useSession((session) => session.chat.entries);
  const reply = lastCounted(entries);
  if (!reply?.usage || !reply.window) return null;
  const { promptTokens, cachedTokens, completionTokens } = reply.usage;
  const used = promptTokens + completionTokens;
  const percent = Math.min(Math.max(Math.round((100 * used) / reply.window), 1), 100);
  const cached = cachedTokens > 0 && `${Math.floor((100 * cachedTokens) / promptTokens)}% cached`;
  const speed = reply.tokensPerSecond && Number(reply.tokensPerSecond.toFixed(reply.tokensPerSecond < 10 ? 1 : 0));
  const details = [cached, speed && `${speed} tokens/s`].filter(Boolean);
  const full = `${used.toLocaleString("en")} of ${reply.window.toLocaleString("en")} tokens`;
  return (
    <span className={`meter ${percent >= 75 ? "warning" : ""}`} title={["Context", full, ...details].join(" · ")}>
      <svg viewBox="0 0 16 16" role="img" aria-label={`Context: ${full}`}>
        <circle cx="8" cy="8" r="6" />
        <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} />
      </svg>
      {percent}%<span className="meter-details">{details.map((detail) => ` · ${detail}`)}</span>
    </span>
  );
}
