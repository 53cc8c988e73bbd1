import "./question.css";
import { type FormEvent, useEffect, useState } from "react";
import { reveal, withTilde } from "../app/format";
import { get, useSession } from "../app/session";
import { hasShortcutKey, shortcut } from "../commands/keys";
import type { Answer, Choice, Question } from "../gateway/protocol.gen";
import { Arguments } from "./Arguments";
import { answer } from "./actions";
import { Diff } from "./Diff";
import { labelOf } from "./ToolCard";

export function QuestionCard({ question }: { question: Question }) {
  useEffect(() => {
    // A held key must not approve the questions that follow this one, nor a key meant for other text.
    const approve = (event: KeyboardEvent) => {
      const { draft, attachments, editing, picker } = get();
      const typing =
        draft.trim() || attachments.length || editing || picker || event.target instanceof HTMLInputElement;
      if (event.key !== "Enter" || !hasShortcutKey(event) || event.repeat || typing || question.kind === "clarify")
        return;
      void answer({ questionId: question.id, approved: true });
    };
    window.addEventListener("keydown", approve);
    return () => window.removeEventListener("keydown", approve);
  }, [question.id, question.kind]);

  return <QuestionForm question={question} answer={answer} />;
}

interface Asking {
  question: Question;
  answer: (reply: Answer) => Promise<unknown>;
  /** Away from its chat, there is neither a composer to answer in nor a key to approve with. */
  standalone?: boolean;
}

export function QuestionForm(asking: Asking) {
  const { question } = asking;
  return (
    <section className="question" aria-label="Question">
      {question.kind === "approval" && <Approval {...asking} />}
      {question.kind === "limit" && <Limit {...asking} />}
      {question.kind === "clarify" && <Clarification {...asking} />}
    </section>
  );
}

const choiceLabels: Record<Choice["scope"], string> = {
  once: "Allow once",
  chat: "Allow for this chat",
  always: "Always allow",
};

function Approval({ question, answer, standalone }: Asking) {
  const home = useSession((session) => session.status?.home);
  const [reason, setReason] = useState("");
  const choices = question.choices ?? [];
  const refuse = (event: FormEvent) => {
    event.preventDefault();
    void answer({ questionId: question.id, approved: false, reason: reason.trim() });
  };
  return (
    <>
      <h2>
        Allow this? <span className="tool-name">{question.call && labelOf(question.call)}</span>
      </h2>
      <p>{withTilde(question.reason, home)}</p>
      {question.call && (
        <Arguments call={question.call} folded={question.diff ? ["content", "old_str", "new_str", "edits"] : []} />
      )}
      {(question.diff || question.preview) && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <section className="tool-body" aria-label="The change" tabIndex={0}>
          {question.diff && <Diff diff={question.diff} />}
          {question.preview && <pre>{reveal(question.preview)}</pre>}
        </section>
      )}
      <form className="choices" onSubmit={refuse}>
        {choices.map(({ scope }, i) => (
          <button
            key={scope}
            type="button"
            className={i === 0 ? "button primary" : "button"}
            onClick={() => answer({ questionId: question.id, approved: true, scope })}
          >
            {choiceLabels[scope]} {i === 0 && !standalone && <kbd aria-hidden>{shortcut("↵")}</kbd>}
          </button>
        ))}
        <button type="submit" className="button">
          Don’t allow
        </button>
        <input
          aria-label="Why not"
          placeholder="Say why not"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </form>
      <Covers choices={choices} home={home} />
    </>
  );
}

/** Says what the lasting answers would go on allowing. */
function Covers({ choices, home }: { choices: Choice[]; home?: string }) {
  const [chat, always] = ["chat", "always"].map((scope) => choices.find((choice) => choice.scope === scope)?.covers);
  if (!chat || !always) return null;
  const text = chat === always ? `A lasting answer lets it ${chat}.` : `For this chat: ${chat}. Always: ${always}.`;
  return <p className="covers">{withTilde(text, home)}</p>;
}

function Limit({ question, answer, standalone }: Asking) {
  return (
    <>
      <h2>Keep going?</h2>
      <p>{question.reason}</p>
      <div className="choices">
        <button
          type="button"
          className="button primary"
          title={standalone ? undefined : shortcut("Enter")}
          onClick={() => answer({ questionId: question.id, approved: true })}
        >
          Keep going
        </button>
        <button type="button" className="button" onClick={() => answer({ questionId: question.id, approved: false })}>
          Wrap up
        </button>
      </div>
    </>
  );
}

function Clarification({ question, answer, standalone }: Asking) {
  const [text, setText] = useState("");
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void answer({ questionId: question.id, approved: true, text: text.trim() });
  };
  return (
    <>
      <p className="asked" dir="auto">
        {question.reason}
      </p>
      <form className="choices" onSubmit={submit}>
        {standalone && (
          <>
            <input
              aria-label="Your answer"
              placeholder="Your answer"
              dir="auto"
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
            <button type="submit" className="button primary" disabled={!text.trim()}>
              Answer
            </button>
          </>
        )}
        <button
          type="button"
          className={standalone ? "button" : "button small"}
          onClick={() => answer({ questionId: question.id, approved: false })}
        >
          Let it decide
        </button>
      </form>
    </>
  );
}
