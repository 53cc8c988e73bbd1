import { Notice } from "./Notice";
import { attempt, gateway, refresh, set, useSession } from "./session";

/** What stands in the way just now, if anything does. */
export function Problem() {
  const problem = useSession((session) => session.problem);
  const lost = useSession((session) => session.lost && !session.needsToken);
  const broken = useSession((session) => session.status?.configProblem);
  const setAside = useSession((session) => session.status?.dataNotice);
  const tone = useSession((session) => (session.status?.justRestored ? "quiet" : "error"));
  if (lost) return <Notice tone="error">Reconnecting to OSagent…</Notice>;
  if (broken) {
    return (
      <Notice tone="error" action={{ label: "Check again", run: () => attempt(refresh) }}>
        {broken}
      </Notice>
    );
  }
  if (problem) {
    return (
      <Notice tone="error" action={{ label: "Dismiss", run: () => set({ problem: "" }) }}>
        {problem}
      </Notice>
    );
  }
  return (
    setAside && (
      <Notice tone={tone} action={{ label: "Dismiss", run: () => attempt(() => gateway.dismissNotice()) }}>
        {setAside}
      </Notice>
    )
  );
}
