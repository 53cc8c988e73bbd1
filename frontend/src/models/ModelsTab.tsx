import { count } from "../app/format";
import { attempt, changeSettings, refresh, useSession } from "../app/session";
import { Amount, Row, Section, SelectRow, useSetting } from "../settings/rows";
import { localModels } from "./api";
import { LocalModels } from "./LocalModels";

const efforts = Object.entries({
  off: "Off",
  "": "As the model likes",
  minimal: "Minimal",
  low: "Low",
  medium: "Medium",
  high: "High",
  xhigh: "Very high",
  max: "Most",
});

const memoryStates: Record<string, string> = {
  loaded: "is in memory",
  loading: "is loading",
  unloaded: "loads when you next ask",
};

export function ModelsTab() {
  const status = useSession((session) => session.status);
  const thinking = useSetting("agent.thinking");
  const effort = useSetting("agent.reasoningEffort");
  const chooseEffort = (value: string) =>
    changeSettings(
      value === "off" ? { "agent.thinking": false } : { "agent.thinking": true, "agent.reasoningEffort": value },
    );
  return (
    <>
      <LocalModels />
      <Section title="How it answers">
        <SelectRow
          label="Thinking"
          note="More is slower, and better at hard tasks."
          value={thinking === false || effort === "none" ? "off" : effort}
          options={efforts}
          onChange={chooseEffort}
        />
        <Amount
          setting="agent.contextWindowSize"
          label="Context"
          note="How much it can keep in mind. More takes more memory."
          unset="Automatic"
          usual={[4096, 8192, 16384, 32768, 65536, 131072]}
          word={(tokens) => count(tokens, "token")}
        />
      </Section>
      <Section title="Memory">
        <Amount
          setting="model.idleUnloadSeconds"
          label="Unload an unused model"
          usual={[0, 300, 900, 3600]}
          word={(seconds) =>
            seconds === 0 ? "Never" : `After ${seconds % 60 ? count(seconds, "second") : count(seconds / 60, "minute")}`
          }
        />
        {status?.modelState && (
          <Row label={`${status.model} ${memoryStates[status.modelState]}`}>
            {status.modelState === "loaded" && (
              <button
                type="button"
                className="button small"
                onClick={() => attempt(() => localModels.unload().then(refresh))}
              >
                Unload now
              </button>
            )}
          </Row>
        )}
      </Section>
    </>
  );
}
