import "./chat.css";
import { ChevronRight, LoaderCircle } from "lucide-react";
import { memo, useLayoutEffect, useMemo, useRef } from "react";
import { Notice } from "../app/Notice";
import { useSession } from "../app/session";
import { Attachments } from "../composer/Attachments";
import type { Entry, RunEnded } from "../gateway/protocol.gen";
import { Markdown } from "../markdown/Markdown";
import { ReceiptCard } from "../receipt/ReceiptCard";
import { Checklist } from "./Checklist";
import { type Item, itemsOf } from "./items";
import { QuestionCard } from "./QuestionCard";
import { runState } from "./state";
import { ToolCard } from "./ToolCard";

export function Transcript() {
  const chat = useSession((session) => session.chat);
  const scroller = useRef<HTMLDivElement>(null);
  // New text is followed only while the user has not scrolled up to read.
  const following = useRef(true);
  const last = chat.entries.at(-1)?.body.type;

  useLayoutEffect(() => {
    if (last === "user" || last === "question" || !last) following.current = true;
  }, [last]);
  useLayoutEffect(() => {
    if (following.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  });

  if (!last) return null;
  const { text, reasoning, activity } = chat.live;
  const awaitsModel = runState(chat) === "running" && last !== "intent" && last !== "receipt" && !text && !reasoning;
  return (
    <div
      ref={scroller}
      className="transcript"
      role="log"
      aria-label="Chat"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      onScroll={({ currentTarget: box }) => {
        following.current = box.scrollHeight - box.scrollTop - box.clientHeight < 40;
      }}
    >
      <Rows entries={chat.entries} />
      <ReplyText text={text} reasoning={reasoning} streaming />
      {awaitsModel && (
        <p className="working">
          <LoaderCircle className="spinning" /> {activity || "Working"}…
        </p>
      )}
    </div>
  );
}

const Rows = memo(({ entries }: { entries: Entry[] }) => {
  const items = useMemo(() => itemsOf(entries), [entries]);
  return items.map((item) => <Row key={item.key} item={item} />);
});

function Row({ item }: { item: Item }) {
  switch (item.kind) {
    case "user":
      return (
        <div className="user">
          {item.message.text && <p dir="auto">{item.message.text}</p>}
          <Attachments paths={[...new Set(item.message.attachments)]} />
        </div>
      );
    case "reply":
      return <ReplyText text={item.reply.text} reasoning={item.reply.reasoning ?? ""} />;
    case "call":
      return <ToolCard call={item.call} intent={item.intent} result={item.result} />;
    case "question":
      return <QuestionCard question={item.question} />;
    case "checklist":
      return <Checklist lines={item.lines} />;
    case "receipt":
      return <ReceiptCard run={item.run} receipt={item.receipt} />;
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

function ReplyText({ text, reasoning, streaming }: { text: string; reasoning: string; streaming?: boolean }) {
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
