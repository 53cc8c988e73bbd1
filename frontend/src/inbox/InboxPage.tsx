import "./inbox.css";
import { X } from "lucide-react";
import { type MouseEvent, useState } from "react";
import { when, withTilde } from "../app/format";
import { IconButton } from "../app/IconButton";
import { Notice } from "../app/Notice";
import { attempt, gateway, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { openChat } from "../chat/actions";
import { QuestionForm } from "../chat/QuestionCard";
import type { InboxItem } from "../gateway/protocol.gen";
import { showPage } from "../main/navigation";
import { ReceiptCard } from "../receipt/ReceiptCard";
import { Section } from "../settings/rows";
import { inbox } from "./api";

const shownAtFirst = 15;

export function InboxPage() {
  const { value, problem, reload } = useFetched(inbox.list, "inbox");
  const items = value?.items ?? [];
  // The oldest is first, so that a new one moves no button from under the pointer.
  const questions = items.filter(({ question }) => question).reverse();
  const events = items.filter(({ question }) => !question);
  const fresh = events.filter(({ seen }) => !seen);
  return (
    <>
      <header className="inbox-header">
        <h1>Inbox</h1>
        {fresh.length > 0 && (
          <button type="button" className="button small" onClick={() => attempt(inbox.seeAll)}>
            Mark all as seen
          </button>
        )}
        {events.length > 0 && (
          <button type="button" className="button small" onClick={() => attempt(inbox.dismissAll)}>
            Dismiss all
          </button>
        )}
      </header>
      {problem && (
        <Notice tone="error" action={{ label: "Try again", run: reload }}>
          {problem}
        </Notice>
      )}
      {!problem && items.length === 0 && (
        <Section>
          <p className="setting muted">
            {value ? "Nothing needs you. Questions wait here, with what your automations did." : "Loading…"}
          </p>
        </Section>
      )}
      <Items title="Waiting for you" items={questions} />
      <Items title="New" items={fresh} />
      <Items title="Seen" items={events.filter(({ seen }) => seen)} />
    </>
  );
}

function Items({ title, items }: { title: string; items: InboxItem[] }) {
  const [limit, setLimit] = useState(shownAtFirst);
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      {items.slice(0, limit).map((item) => (
        <Item key={`${item.id} ${item.run}`} item={item} />
      ))}
      {items.length > limit && (
        <button type="button" className="setting add" onClick={() => setLimit(limit * 3)}>
          Show more
        </button>
      )}
    </Section>
  );
}

/** The second click of two would land on the item that has moved up. */
function ignoreDoubleClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

function Item({ item }: { item: InboxItem }) {
  const { id, kind, label, title, time, note, page, chat, run, changed, question } = item;
  const home = useSession((session) => session.status?.home);
  return (
    <article className="inbox-item" aria-label={`${label}: ${title}`} onClickCapture={ignoreDoubleClick}>
      <header>
        <div>
          <bdi>{title}</bdi>
          <small>
            <span className={kind === "finished" ? undefined : "warning"}>{label}</span> · {when(time)}
          </small>
        </div>
        <button type="button" className="button small" onClick={() => (chat ? openChat(chat) : showPage(page))}>
          Open
        </button>
        {!question && <IconButton icon={X} label="Dismiss" onClick={() => attempt(() => inbox.dismiss(id))} />}
      </header>
      {question && chat ? (
        <QuestionForm standalone question={question} answer={(reply) => attempt(() => gateway.answer(chat, reply))} />
      ) : (
        note && <p dir="auto">{withTilde(note, home)}</p>
      )}
      {chat && run && changed && <ReceiptCard chat={chat} run={run} />}
    </article>
  );
}
