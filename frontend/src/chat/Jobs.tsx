import { Activity } from "lucide-react";
import { reveal } from "../app/format";
import { useSession } from "../app/session";
import { stopJob } from "./actions";

export function Jobs() {
  const jobs = useSession((session) => session.chat.live.jobs);
  if (!jobs?.length) return null;
  return (
    <ul className="jobs" aria-label="Background jobs">
      {jobs.map((job) => (
        <li key={job.id}>
          <Activity /> Still running
          <code title={job.command}>{reveal(job.command)}</code>
          <button
            type="button"
            className="button small"
            aria-label={`Stop job ${job.id}`}
            onClick={() => stopJob(job.id)}
          >
            Stop job
          </button>
        </li>
      ))}
    </ul>
  );
}
