import "./chat.css";
import { ArrowDown, Clock, RotateCcw, X } from "lucide-react";
import { memo, useMemo, useRef } from "react";
import { Virtualizer } from "virtua";
import { CopyButton, IconButton } from "../app/IconButton";
import { Notice } from "../app/Notice";
import { useSession } from "../app/session";
import { ArtifactCard } from "../artifact/ArtifactCard";
import { Attachments } from "../composer/Attachments";
import type { RunEnded } from "../gateway/protocol.gen";
import { Citations } from "../knowledge/Citations";
import { ReceiptCard } from "../receipt/ReceiptCard";
import { retry, withdraw } from "./actions";
import { Checklist } from "./Checklist";
import { type Item, itemsOf, upcomingReply } from "./items";
import { QuestionCard } from "./QuestionCard";
import { ReplyText } from "./ReplyText";
import { runState } from "./state";
import { ToolCard } from "./ToolCard";
import { UserBubble } from "./UserBubble";
import { useFollow } from "./useFollow";

/** The latest rows, up to twice this many, are always drawn. Earlier ones are drawn only while in view. */
const recentRows = 30;

export function Transcript() {
  const entries = useSession((session) => session.chat.entries);
  const chat = useSession((session) => session.chatId ?? "");
  const items = useMemo(() => itemsOf(entries), [entries]);
  const replying = useSession(({ chat }) => {
    const last = chat.entries.at(-1)?.body.type;
    return runState(chat) === "running" && last !== "intent" && last !== "receipt";
  });
  const last = entries.at(-1);
  const { scroller, content, following, follow } = useFollow(
    last?.body.type === "user" || last?.body.type === "question" ? last.seq : undefined,
  );
  // Rows become earlier ones only while the end is followed, so nothing moves under someone who is reading.
  const split = useRef(0);
  if (following || split.current > items.length)
    split.current = Math.max(Math.floor(items.length / recentRows) - 1, 0) * recentRows;
  const earlier = useMemo(() => items.slice(0, split.current), [items]);

  return (
    <div className="transcript-frame">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div ref={scroller} className="transcript" role="log" aria-label="Chat" tabIndex={0}>
        <div ref={content} className="rows">
          {earlier.length > 0 && (
            <Virtualizer data={earlier} scrollRef={scroller} itemSize={64}>
              {(item) => <Row key={item.key} chat={chat} item={item} />}
            </Virtualizer>
          )}
          {[...items.slice(earlier.length), ...(replying ? [upcomingReply(entries)] : [])].map((item) => (
            <Row key={item.key} chat={chat} item={item} />
          ))}
          <Queued />
          <Afterwards items={items} />
        </div>
      </div>
      {!following && (
        <div className="to-end">
          <IconButton icon={ArrowDown} label="Go to the end" onClick={follow} />
        </div>
      )}
    </div>
  );
}

const Row = memo(({ chat, item }: { chat: string; item: Item }) => (
  <div className={`row row-${item.kind}`} aria-busy={(item.kind === "reply" && !item.reply) || undefined}>
    <RowContent chat={chat} item={item} />
  </div>
));

function RowContent({ chat, item }: { chat: string; item: Item }) {
  switch (item.kind) {
    case "user":
      return <UserBubble message={item.message} seq={item.seq} editable={item.beganRun} />;
    case "reply":
      return <ReplyText reply={item.reply} />;
    case "call":
      return <ToolCard call={item.call} intent={item.intent} result={item.result} steps={item.steps} />;
    case "artifact":
      return <ArtifactCard chat={chat} artifact={item.artifact} />;
    case "question":
      return <QuestionCard question={item.question} />;
    case "checklist":
      return <Checklist lines={item.lines} />;
    case "receipt":
      return (
        <>
          <Citations citations={item.receipt.citations} />
          <ReceiptCard chat={chat} run={item.run} receipt={item.receipt} />
        </>
      );
    case "notice":
      return <Notice tone="quiet">{item.text}</Notice>;
    case "end":
      return <Notice tone={item.end.status === "failed" ? "error" : "quiet"}>{describeEnd(item.end)}</Notice>;
  }
}

function describeEnd({ status, error }: RunEnded): string {
  if (status === "interrupted")
    return "Interrupted: OSagent closed before this was finished. The steps above are saved.";
  return error ?? "Stopped.";
}

function Queued() {
  const queued = useSession((session) => session.chat.live.queued);
  if (!queued?.length) return null;
  return (
    <div className="row row-user queued">
      <div className="bubble">
        <p dir="auto">{queued.map((message) => message.text).join("\n")}</p>
        <Attachments paths={[...new Set(queued.flatMap((message) => message.attachments ?? []))]} />
      </div>
      <p className="working">
        <Clock /> Joins at the next step <IconButton icon={X} label="Take it back" onClick={withdraw} />
      </p>
    </div>
  );
}

function Afterwards({ items }: { items: Item[] }) {
  const idle = useSession((session) => runState(session.chat) === "idle");
  if (!idle) return null;
  const said = items.findLast(({ kind }) => kind === "reply" || kind === "user");
  if (items.at(-1)?.kind === "end")
    return (
      <div className="row">
        <button type="button" className="button small again" onClick={retry}>
          <RotateCcw /> Try again
        </button>
      </div>
    );
  return (
    <div className="row afterwards">
      {said?.kind === "reply" && <CopyButton label="Copy the answer" text={() => said.reply?.text ?? ""} />}
      <IconButton icon={RotateCcw} label="Try again" onClick={retry} />
    </div>
  );
}
