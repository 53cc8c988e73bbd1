import { useCallback, useState } from "react";
import { count, reveal } from "../app/format";
import { sentence } from "../app/Notice";
import { Segmented } from "../app/Segmented";
import { useFetched } from "../app/useFetched";
import type { NamedSpending, Spending } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";
import { activity } from "./api";
import { Chart } from "./Chart";
import { Prices } from "./Prices";
import { Traces } from "./Traces";
import { cachedShare, cost, dollars, dotted, duration, number, purposes, tokens } from "./words";

const periods = { "7": "7 days", "30": "30 days", "90": "90 days" };

const tokenSeries = {
  Cached: (spent: Spending) => spent.cachedTokens,
  Read: (spent: Spending) => Math.max(spent.promptTokens - spent.cachedTokens, 0),
  Written: (spent: Spending) => spent.completionTokens,
};

export function Usage() {
  const [days, setDays] = useState("30");
  const { value, problem, reload } = useFetched(
    useCallback(() => activity.usage(Number(days)), [days]),
    "chats",
  );
  const total = value?.total;
  return (
    <>
      <div>
        <Segmented label="Period" value={days} options={periods} onChange={setDays} />
      </div>
      {(problem || !total?.calls) && (
        <p className="muted">
          {problem ? sentence(problem) : total ? "No model was called in that time." : "Loading…"}
        </p>
      )}
      {value && total && total.calls > 0 && (
        <>
          <dl className="totals">
            <Total name="Model calls" value={number(total.calls)} />
            <Total name="Tokens" value={tokens(total).replace(/ ?tokens ?/, "") || "none"} />
            <Total name="From the cache" value={cachedShare(total)} />
            <Total name="Cost" value={cost(total).replace("cost ", "") || "none"} />
          </dl>
          <Chart title="Tokens each day" days={value.byDay ?? []} series={tokenSeries} word={number} />
          {total.costUsd > 0 && (
            <Chart
              title="Known cost each day"
              days={value.byDay ?? []}
              series={{ cost: (spent) => spent.costUsd }}
              word={dollars}
            />
          )}
          <Groups title="By model" groups={value.byModel} />
          <Groups title="By purpose" groups={value.byPurpose} names={purposes} />
        </>
      )}
      <Prices changed={reload} />
      <Traces />
    </>
  );
}

const Total = ({ name, value }: { name: string; value: string }) => (
  <div className="group">
    <dt>{name}</dt>
    <dd>{value}</dd>
  </div>
);

function Groups({ title, groups, names }: { title: string; groups?: NamedSpending[]; names?: Record<string, string> }) {
  return (
    <Section title={title}>
      {groups?.map(({ name, spending }) => (
        <Row
          key={name}
          label={names?.[name] ?? reveal(name)}
          note={dotted(
            count(spending.calls, "call"),
            spending.failed && `${number(spending.failed)} failed`,
            duration(spending.durationMs),
            tokens(spending),
          )}
        >
          <span className="muted">{cost(spending)}</span>
        </Row>
      ))}
    </Section>
  );
}
