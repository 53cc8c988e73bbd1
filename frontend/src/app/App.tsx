import { Access } from "../access/Access";
import { Jobs } from "../chat/Jobs";
import { Transcript } from "../chat/Transcript";
import { Composer } from "../composer/Composer";
import { ModelSetup } from "../setup/ModelSetup";
import { TokenPrompt } from "../setup/TokenPrompt";
import { WorkspacePicker } from "../workspace/WorkspacePicker";
import { Footer } from "./Footer";
import { Notice } from "./Notice";
import { refreshStatus, useSession } from "./session";

export function App() {
  const status = useSession((session) => session.status);
  const needsToken = useSession((session) => session.needsToken);
  const view = useSession((session) => session.view);
  const problem = useSession((session) => session.problem || session.lost);
  const notice = problem && <Notice tone="error">{problem}</Notice>;

  if (needsToken || (status && !status.configProblem && (view === "model" || !status.model))) {
    return (
      <main className="panel">
        {status && !needsToken ? <ModelSetup status={status} /> : <TokenPrompt />}
        {notice}
      </main>
    );
  }
  if (status && (view === "workspace" || view === "access")) {
    return (
      <main className="panel">
        {view === "workspace" ? <WorkspacePicker status={status} /> : <Access status={status} />}
        {notice}
      </main>
    );
  }
  return (
    <main className="panel">
      <h1 className="unseen">OSagent</h1>
      <Transcript />
      {status?.configProblem ? (
        <Notice tone="error" action={{ label: "Check again", run: refreshStatus }}>
          {status.configProblem}
        </Notice>
      ) : (
        notice
      )}
      {status?.hotkeyProblem && <HotkeyNotice problem={status.hotkeyProblem} />}
      <Jobs />
      <Composer />
      {status?.model && <Footer status={status} />}
    </main>
  );
}

/** Shown on an empty chat only: it is worth knowing, but not worth room beside an answer. */
function HotkeyNotice({ problem }: { problem: string }) {
  const empty = useSession((session) => session.chat.entries.length === 0);
  return empty && <Notice tone="quiet">{problem}</Notice>;
}
