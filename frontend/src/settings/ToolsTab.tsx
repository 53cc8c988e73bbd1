import { count } from "../app/format";
import { Notice } from "../app/Notice";
import { changeSettings, gateway, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { ToolInfo } from "../gateway/protocol.gen";
import { BrowserSettings } from "../web/BrowserSettings";
import { SearchSettings } from "../web/SearchSettings";
import { Grants } from "./Grants";
import { Amount, Section, SelectRow, SwitchRow, useSetting } from "./rows";

const policies: Record<string, [words: string, note: string]> = {
  auto: ["Only what cannot be undone", "Work in a chat’s own folders runs straight through."],
  confirm: ["Every change and command", "Only reading goes ahead by itself."],
  all: ["Nothing", "It never asks, even before what cannot be undone."],
  readonly: ["Nothing, and only read", "It can look at files, but change and run nothing."],
  off: ["Nothing, and use no tools", "It only talks."],
};

const risks: Record<string, string> = {
  reads: "Only reads",
  changes: "Can be undone",
  runs: "Runs in the sandbox",
  acts: "Cannot be undone",
};

/** The user’s own are under Extensions. */
const fetchTools = async () => (await gateway.tools()).filter(({ group }) => group !== "Your tools");

export function ToolsTab() {
  const policy = useSetting("tools.policy");
  const { value: tools = [], problem } = useFetched(fetchTools);
  return (
    <>
      <Section title="Asking">
        <SelectRow
          label="Ask me about"
          note={<span className={policy === "all" ? "warning" : undefined}>{policies[policy ?? ""]?.[1]}</span>}
          value={policy}
          options={Object.entries(policies).map(([name, [words]]) => [name, words])}
          onChange={(chosen) => changeSettings({ "tools.policy": chosen })}
        />
        <Amount
          setting="agent.maxToolCalls"
          label="Check with me after"
          usual={[25, 50, 100, 200, 500]}
          word={(steps) => count(steps, "step")}
        />
      </Section>
      <Grants />
      <SearchSettings />
      <BrowserSettings />
      {problem && <Notice tone="error">{problem}</Notice>}
      {[...new Set(tools.map(({ group }) => group))].map((group) => (
        <Section key={group} title={group}>
          {tools
            .filter((tool) => tool.group === group)
            .map((tool) => (
              <ToolRow key={tool.name} tool={tool} />
            ))}
        </Section>
      ))}
    </>
  );
}

function ToolRow({ tool: { name, description, risk } }: { tool: ToolInfo }) {
  const settings = useSession((session) => session.settings);
  const disabled = settings?.["tools.disabled"] ?? [];
  const others = disabled.filter((other) => other !== name);
  return (
    <SwitchRow
      label={description.replace(/\.$/, "")}
      note={
        <>
          <span className={risk === "acts" ? "warning" : undefined}>{risks[risk] ?? risk}</span> · <code>{name}</code>
        </>
      }
      on={settings && !disabled.includes(name)}
      onChange={(on) => changeSettings({ "tools.disabled": on ? others : [...others, name] })}
    />
  );
}
