import { useState } from "react";
import { count, reveal } from "../app/format";
import { sentence } from "../app/Notice";
import { useFetched } from "../app/useFetched";
import { useRequest } from "../app/useRequest";
import { Diff } from "../chat/Diff";
import type { Comparison, Replay } from "../gateway/protocol.gen";
import { savedProviders } from "../providers/api";
import { Row, Section } from "../settings/rows";
import { activity } from "./api";
import { Verbatim } from "./Facts";
import { duration, textOf } from "./words";

export function Replays({ run }: { run: string }) {
  const [replay, play] = useRequest<Replay>();
  const [compared, compare] = useRequest<Comparison>();
  const [provider, setProvider] = useState("");
  const providers = useFetched(savedProviders.list).value?.providers;
  return (
    <Section title="Replay">
      <Row label="From its record" note="With today’s settings, and no model. No tool runs.">
        <button
          type="button"
          className="button small"
          disabled={replay.busy}
          onClick={() => play(() => activity.replay(run))}
        >
          {replay.busy ? "Replaying…" : "Replay"}
        </button>
      </Row>
      {replay.problem && <p className="setting warning">{sentence(replay.problem)}</p>}
      {replay.value && <Replayed {...replay.value} />}
      <Row label="With a model" note="It is sent this chat, once for each step. None of its calls runs.">
        <select aria-label="The model to compare" value={provider} onChange={({ target }) => setProvider(target.value)}>
          <option value="">The one in use</option>
          {providers?.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button
          type="button"
          className="button small"
          disabled={compared.busy}
          onClick={() => compare(() => activity.compare(run, provider))}
        >
          {compared.busy ? "Asking…" : "Compare"}
        </button>
      </Row>
      {compared.problem && <p className="setting warning">{sentence(compared.problem)}</p>}
      {compared.value && <Compared {...compared.value} />}
    </Section>
  );
}

function Replayed({ modelCalls, toolCalls, divergence }: Replay) {
  return (
    <div className="unfolded" role="status">
      <p className={divergence ? "warning" : undefined}>
        {divergence
          ? reveal(divergence.what)
          : `The same as the record: ${count(modelCalls, "model call")} and ${count(toolCalls, "tool call")}.`}
      </p>
      {divergence?.diff && <Diff diff={divergence.diff} />}
    </div>
  );
}

function Compared({ model, steps }: Comparison) {
  const all = steps ?? [];
  const same = all.filter(({ verdict }) => verdict === "same").length;
  return (
    <div className="unfolded" role="status">
      <p>
        {reveal(model)} did the same in {same} of {count(all.length, "step")}.
      </p>
      {all.map(
        (step, i) =>
          step.verdict !== "same" && (
            // biome-ignore lint/suspicious/noArrayIndexKey: the steps never change
            <div key={i} className="compared">
              <h3>
                Step {i + 1}, as recorded · {duration(step.recordedMs)}
              </h3>
              <h3>
                {step.verdict} · {duration(step.otherMs)}
              </h3>
              <Verbatim label={`Step ${i + 1}, as recorded`} text={textOf(step.recorded)} />
              <Verbatim label={`Step ${i + 1}, by the other model`} text={step.error || textOf(step.other)} />
            </div>
          ),
      )}
    </div>
  );
}
