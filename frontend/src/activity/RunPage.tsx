import { useCallback, useEffect } from "react";
import { reveal, when } from "../app/format";
import { sentence } from "../app/Notice";
import { useFetched } from "../app/useFetched";
import { openChat } from "../chat/actions";
import { activity } from "./api";
import { Replays } from "./Replays";
import { Waterfall } from "./Waterfall";
import { cachedShare, cost, dotted, duration, tokens } from "./words";

export function RunPage({ id }: { id: string }) {
  const { value, problem, reload } = useFetched(
    useCallback(() => activity.run(id), [id]),
    "chats",
  );
  const working = value?.run.state === "running";
  useEffect(() => {
    if (!working) return;
    const timer = setTimeout(reload, 2000); // a step is no news of the chats'
    return () => clearTimeout(timer);
  }, [working, reload]);
  if (!value || problem) return <p className="muted">{problem ? sentence(problem) : "Loading…"}</p>;
  const { run, spans } = value;
  const { spending } = run;
  return (
    <>
      <header className="activity-head">
        <h1>
          <bdi>{reveal(run.title)}</bdi>
        </h1>
        <button type="button" className="button" onClick={() => openChat(run.chat)}>
          Open the chat
        </button>
        <p className="muted">
          {dotted(
            when(run.time),
            run.state,
            run.model && reveal(run.model),
            duration(run.durationMs),
            tokens(spending),
            spending.promptTokens && `${cachedShare(spending)} cached`,
            cost(spending),
          )}
        </p>
        {run.error && <p className="warning">{sentence(reveal(run.error))}</p>}
      </header>
      <Waterfall spans={spans ?? []} />
      {spending.calls > 0 && <Replays run={run.id} />}
    </>
  );
}
