import { withTilde } from "../app/format";
import { sentence } from "../app/Notice";
import { changeSettings, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { Row, Section, SwitchRow, useSetting } from "../settings/rows";
import { scriptLanguages } from "./api";
import { Hooks } from "./Hooks";
import { UserTools } from "./UserTools";

export function ExtensionsTab() {
  return (
    <>
      <UserTools />
      <Hooks />
      <Scripts />
    </>
  );
}

function Scripts() {
  const home = useSession((session) => session.status?.home);
  const { value: languages = [], problem } = useFetched(scriptLanguages);
  const disabled = useSetting("tools.disabled") ?? [];
  const others = disabled.filter((name) => name !== "script");
  return (
    <Section title="Scripts" note="They run in the sandbox with a deadline, and what they write can be undone.">
      <SwitchRow
        label="Offer the script tool"
        on={!disabled.includes("script")}
        onChange={(on) => changeSettings({ "tools.disabled": on ? others : [...others, "script"] })}
      />
      {languages.map(({ name, program, problem }) => (
        <Row
          key={name}
          label={name.charAt(0).toUpperCase() + name.slice(1)}
          note={problem ? <span className="warning">{sentence(problem)}</span> : withTilde(program ?? "Built in", home)}
        />
      ))}
      {problem && <p className="setting muted">{problem}</p>}
    </Section>
  );
}
