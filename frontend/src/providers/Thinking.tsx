import { useEffect, useState } from "react";
import { attempt, gateway } from "../app/session";
import type { Settings } from "../gateway/protocol.gen";

const efforts = {
  off: "Off",
  "": "As the model likes",
  minimal: "Minimal",
  low: "Low",
  medium: "Medium",
  high: "High",
  xhigh: "Very high",
  max: "Most",
};

/** The thinking switch and the reasoning effort, as one choice. */
export function Thinking() {
  const [settings, setSettings] = useState<Settings>();
  useEffect(() => void attempt(async () => setSettings(await gateway.settings())), []);
  if (!settings) return null;
  const effort = settings["agent.reasoningEffort"];
  const choose = (value: string) =>
    attempt(async () =>
      setSettings(
        await gateway.changeSettings(
          value === "off" ? { "agent.thinking": false } : { "agent.thinking": true, "agent.reasoningEffort": value },
        ),
      ),
    );
  return (
    <div className="fields">
      <label>
        Thinking before an answer
        <select
          value={settings["agent.thinking"] && effort !== "none" ? effort : "off"}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {Object.entries(efforts).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
    </div>
  );
}
