import "./privacy.css";
import { useCallback, useState } from "react";
import { Notice } from "../app/Notice";
import { changeSettings, gateway, refresh, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { TextEditor } from "../revisions/TextEditor";
import { Section, SelectRow, Switch, SwitchRow, useSetting } from "../settings/rows";
import { privacy } from "./api";
import { Marked } from "./Marked";
import { Sent } from "./Sent";

const kinds: [kind: string, words: string][] = [
  ["secret", "Keys, tokens and passwords"],
  ["email", "Email addresses"],
  ["phone", "Phone numbers"],
  ["card", "Card numbers"],
  ["iban", "IBANs"],
  ["ssn", "US Social Security numbers"],
  ["ip", "IP addresses"],
];

export function PrivacyTab() {
  const status = useSession((session) => session.status);
  const skipped = (useSetting("privacy.skip") ?? []).map((kind) => kind.toLowerCase());
  const place = status?.remoteHost ?? "your model’s server";
  let now = "Your model is on this computer, and is not filtered.";
  if (status?.filtered) now = `What goes to ${place} is filtered now.`;
  else if (status?.remoteHost) now = `${place} gets your messages, and all that the tools read, as they are.`;
  return (
    <>
      <Section note="The filter swaps personal data and secrets for placeholders before a model gets them, and swaps them back in its answers and actions. It goes by their form, so it misses names, postal addresses and whatever is told in plain words.">
        <SelectRow
          label="Privacy filter"
          note={now}
          value={useSetting("privacy.filter")}
          options={[
            ["off", "Off"],
            ["hosted", "For hosted models"],
            ["all", "For local servers too"],
          ]}
          onChange={(filter) => changeSettings({ "privacy.filter": filter })}
        />
        <Switch setting="privacy.sendImages" label="Let images through" note="The filter cannot look into them." />
      </Section>
      <Trial />
      <Sent />
      <Lines setting="privacy.words" title="Names and other words to hide" example="Your full name" />
      <Section title="What else to hide">
        {kinds.map(([kind, words]) => (
          <SwitchRow
            key={kind}
            label={words}
            on={!skipped.includes(kind)}
            onChange={(on) =>
              changeSettings({ "privacy.skip": on ? skipped.filter((other) => other !== kind) : [...skipped, kind] })
            }
          />
        ))}
      </Section>
      <Lines setting="privacy.patterns" title="Regular expressions to hide" example="EMP-\d{6}" />
      <Lines setting="privacy.allow" title="Never hide" example="support@example.com" />
    </>
  );
}

interface LinesProps {
  setting: "privacy.words" | "privacy.patterns" | "privacy.allow";
  title: string;
  example: string;
}

function Lines({ setting, title, example }: LinesProps) {
  const save = ({ text }: { text: string }) => {
    const lines = text.split("\n").map((line) => line.trim());
    return gateway.changeSettings({ [setting]: lines.filter(Boolean) }).then(refresh);
  };
  return (
    <Section title={title}>
      <TextEditor
        label={`${title}, one a line`}
        placeholder={`One a line, such as ${example}`}
        saved={(useSetting(setting) ?? []).join("\n")}
        save={save}
      />
    </Section>
  );
}

function Trial() {
  const [text, setText] = useState("");
  const { value: filtered, problem } = useFetched(
    useCallback(() => privacy.try(text), [text]),
    "settings",
  );
  return (
    <Section title="Try it">
      <div className="text-editor">
        <textarea
          aria-label="Text to try"
          dir="auto"
          spellCheck={false}
          placeholder="Type or paste something. It stays on this computer."
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {problem && <Notice tone="error">{problem}</Notice>}
        {!problem && filtered?.text && <Marked label="As it would be sent" {...filtered} />}
      </div>
    </Section>
  );
}
