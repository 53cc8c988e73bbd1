import { useEffect } from "react";
import { answer, useSession } from "../app/session";
import { hasShortcutKey, shortcut } from "../app/shortcuts";
import type { Question } from "../gateway/protocol.gen";
import { argumentsOf } from "./items";

const argumentLabels: Record<string, string> = { old_str: "replace", new_str: "with" };

export function QuestionCard({ question }: { question: Question }) {
  const isLimit = question.kind === "tool_limit";
  useEffect(() => {
    // A held key must not approve the questions that follow this one.
    const approve = (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !hasShortcutKey(event) || event.repeat || useSession.getState().draft.trim()) return;
      void answer({ questionId: question.id, approved: true });
    };
    window.addEventListener("keydown", approve);
    return () => window.removeEventListener("keydown", approve);
  }, [question.id]);

  return (
    <section className="question" aria-label="Question">
      <h2>{isLimit ? "Keep going?" : "Allow this?"}</h2>
      <p>{question.reason}</p>
      {question.call && (
        <dl>
          {[...argumentsOf(question.call)].map(([name, value]) => (
            <div key={name}>
              <dt>{argumentLabels[name] ?? name}</dt>
              <dd>
                <pre>{value}</pre>
              </dd>
            </div>
          ))}
        </dl>
      )}
      <div className="choices">
        <button
          type="button"
          className="button primary"
          title={shortcut("Enter")}
          onClick={() => answer({ questionId: question.id, approved: true })}
        >
          {isLimit ? "Keep going" : "Allow once"}
        </button>
        <button type="button" className="button" onClick={() => answer({ questionId: question.id, approved: false })}>
          {isLimit ? "Wrap up" : "Don’t allow"}
        </button>
      </div>
    </section>
  );
}
