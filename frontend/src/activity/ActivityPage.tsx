import "./activity.css";
import { ArrowLeft } from "lucide-react";
import { useCallback, useState } from "react";
import { count, reveal, when } from "../app/format";
import { Segmented } from "../app/Segmented";
import { useFetched } from "../app/useFetched";
import { showPage } from "../main/navigation";
import { Audit } from "./Audit";
import { activity } from "./api";
import { Listing } from "./Listing";
import { RunPage } from "./RunPage";
import { Usage } from "./Usage";
import { cost, dotted, duration, isTrouble, tokens } from "./words";

const views = { runs: "Runs", usage: "Usage", audit: "Audit log" };

/** Its name is a view, or a run's id. */
export function ActivityPage({ name }: { name: string }) {
  const view = name || "runs";
  if (!Object.hasOwn(views, view)) {
    return (
      <>
        <button type="button" className="quiet muted back" onClick={() => showPage("activity")}>
          <ArrowLeft /> All runs
        </button>
        <RunPage id={name} />
      </>
    );
  }
  return (
    <>
      <header className="activity-head">
        <h1>Activity</h1>
        <Segmented label="View" value={view} options={views} onChange={(chosen) => showPage(`activity/${chosen}`)} />
      </header>
      {view === "usage" ? <Usage /> : view === "audit" ? <Audit /> : <Runs />}
    </>
  );
}

function Runs() {
  const [limit, setLimit] = useState(30);
  const fetched = useFetched(
    useCallback(() => activity.runs(limit), [limit]),
    "chats",
  );
  return (
    <Listing {...fetched} none="Nothing has run yet." limit={limit} setLimit={setLimit}>
      {(run) => (
        <button key={run.id} type="button" className="setting line" onClick={() => showPage(`activity/${run.id}`)}>
          <span className="words">
            <bdi>{reveal(run.title)}</bdi>
            <small>
              {dotted(
                when(run.time),
                duration(run.durationMs),
                run.toolCalls && count(run.toolCalls, "tool call"),
                tokens(run.spending),
                cost(run.spending),
              )}
            </small>
          </span>
          <small className={isTrouble(run.state) ? "warning" : "muted"}>{run.state}</small>
        </button>
      )}
    </Listing>
  );
}
