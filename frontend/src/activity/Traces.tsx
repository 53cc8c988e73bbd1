import { count, size } from "../app/format";
import { sentence } from "../app/Notice";
import { attempt } from "../app/session";
import { useFetched } from "../app/useFetched";
import { saveText } from "../host/files";
import { Amount, Row, Section, Switch } from "../settings/rows";
import { activity } from "./api";

const days = (kept: number) => (kept ? count(kept, "day") : "Ever");

const exportTraces = () =>
  attempt(async () => saveText("osagent-traces.jsonl", (await activity.exportTraces()).text, activity.saveTraces));

export function Traces() {
  const { value: stats, problem } = useFetched(activity.traces);
  const held = stats && `${count(stats.turns, "turn")} of ${count(stats.chats, "chat")}, ${size(stats.bytes)}.`;
  return (
    <Section title="What is kept" note="All of it stays on this computer.">
      <Amount
        setting="activity.keepDays"
        label="Keep what models were sent for"
        usual={[1, 7, 30, 90, 365]}
        word={days}
      />
      <Switch setting="traces.enabled" label="Write traces" note="A JSON line for each turn, with secrets redacted." />
      <Amount setting="traces.keepDays" label="Keep traces for" usual={[0, 7, 30, 90, 365]} word={days} />
      <Row label="Export traces for fine-tuning" note={problem ? sentence(problem) : held}>
        <button type="button" className="button small" disabled={!stats?.finished} onClick={exportTraces}>
          Export…
        </button>
      </Row>
    </Section>
  );
}
