import { useCallback, useState } from "react";
import { count } from "../app/format";
import { sentence } from "../app/Notice";
import { Segmented } from "../app/Segmented";
import { useFetched } from "../app/useFetched";
import type { ModelCall, PromptPart } from "../gateway/protocol.gen";
import { activity } from "./api";
import { Facts, Verbatim } from "./Facts";
import { cachedShare, costOfCall, duration, number, textOf } from "./words";

export function ModelCallDetails({ call, error }: { call: ModelCall; error?: string }) {
  const { usage, waitMs, attempts } = call;
  const counted = `${number(usage.promptTokens)} read, ${cachedShare(usage)} from the cache; ${number(usage.completionTokens)} written`;
  return (
    <>
      <Facts
        of={{
          Tokens: usage.promptTokens ? counted : "Unknown",
          "Cache miss": call.cacheMiss,
          "First token": call.status === "ok" ? `after ${duration(waitMs)}` : "",
          Attempts: attempts > 1 ? String(attempts) : "",
          Cost: costOfCall(call),
          Server: call.server,
          Error: error,
        }}
      />
      <Request id={call.id} />
    </>
  );
}

const forms = { fresh: "What is new", all: "Everything", body: "As sent" };

function Request({ id }: { id: number }) {
  const [form, setForm] = useState("fresh");
  const { value, problem } = useFetched(useCallback(() => activity.request(id), [id]));
  if (!value) return <p className="muted">{problem ? sentence(problem) : "Loading…"}</p>;
  const skipped = form === "fresh" ? value.repeated : 0;
  return (
    <>
      <Segmented label="The request" value={form} options={forms} onChange={setForm} />
      {skipped > 0 && <p className="muted">After {count(skipped, "part")} that it was sent before:</p>}
      {form === "body" ? (
        <Verbatim label="The request’s body" text={value.body} />
      ) : (
        // biome-ignore lint/suspicious/noArrayIndexKey: a request never changes
        value.parts?.map((part, i) => i >= skipped && <Part key={i} title={part.role} part={part} />)
      )}
      {value.reasoning && <Part title="its reasoning" part={{ role: "", text: value.reasoning }} />}
      {textOf(value.reply) && <Part title="its reply" part={value.reply} />}
    </>
  );
}

const Part = ({ title, part }: { title: string; part: PromptPart }) => (
  <div className="part">
    <h2>{title}</h2>
    <Verbatim label={title} text={textOf(part)} />
  </div>
);
