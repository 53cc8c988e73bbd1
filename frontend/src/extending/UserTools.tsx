import { Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { reveal, withTilde } from "../app/format";
import { IconButton } from "../app/IconButton";
import { sentence } from "../app/Notice";
import { attempt, changeSettings, useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { UserTool } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { Row, Section, SelectRow, useSetting } from "../settings/rows";
import { AddForm, TextRow } from "./AddForm";
import { userTools } from "./api";

export function UserTools() {
  const { value: tools, problem, reload } = useFetched(userTools.list, "settings");
  const [form, setForm] = useState<"new" | "install">();
  const [removed, setRemoved] = useState<UserTool>();
  const close = () => setForm(undefined);
  // The files are edited in another program.
  useEffect(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  });
  const bringBack = ({ path }: UserTool) =>
    attempt(() => userTools.add({ source: path }).then(() => setRemoved(undefined)));
  return (
    <Section
      title="Your tools"
      note="A JavaScript file, or any program with a manifest. They run outside the sandbox, with all your rights."
    >
      {tools?.map((tool) => (
        <ToolRow key={tool.file} tool={tool} remove={() => attempt(() => userTools.remove(tool).then(setRemoved))} />
      ))}
      {(problem || !tools?.length) && <p className="setting muted">{problem ?? (tools ? "None yet." : "Loading…")}</p>}
      {removed && (
        <Row label={`Removed ${reveal(removed.file)}`}>
          <button type="button" className="button small" onClick={() => bringBack(removed)}>
            Bring it back
          </button>
        </Row>
      )}
      {form === "new" && <NewTool close={close} />}
      {form === "install" && <InstallTool close={close} />}
      {!form && (
        <>
          <button type="button" className="setting add" onClick={() => setForm("new")}>
            Start a tool
          </button>
          <button type="button" className="setting add" onClick={() => setForm("install")}>
            Install a tool
          </button>
        </>
      )}
    </Section>
  );
}

function ToolRow({ tool, remove }: { tool: UserTool; remove: () => void }) {
  const { name = "", file, path, description = "", trusted, problem } = tool;
  const home = useSession((session) => session.status?.home);
  const disabled = useSetting("tools.disabled") ?? [];
  const off = disabled.includes(name);
  const choose = async (choice: string) => {
    if (choice !== "off" && trusted !== (choice === "runs")) await attempt(() => userTools.trust(tool, !trusted));
    const others = disabled.filter((other) => other !== name);
    if (off !== (choice === "off")) await changeSettings({ "tools.disabled": off ? others : [...others, name] });
  };
  return (
    <Row
      label={reveal(name || file)}
      note={
        <>
          {problem ? <span className="warning">{reveal(sentence(problem))}</span> : reveal(description)}
          <br />
          <code>{reveal(withTilde(path, home))}</code>
        </>
      }
    >
      {!problem && (
        <select
          aria-label={`When ${name} is called`}
          value={off ? "off" : trusted ? "runs" : "asks"}
          onChange={(event) => choose(event.target.value)}
        >
          <option value="asks">Asks first</option>
          <option value="runs">Runs without asking</option>
          <option value="off">Off</option>
        </select>
      )}
      <IconButton icon={Trash2} label={`Remove ${file}`} onClick={remove} />
    </Row>
  );
}

function NewTool({ close }: { close: () => void }) {
  const [name, setName] = useState("");
  const [language, setLanguage] = useState("javascript");
  const submit = () => userTools.add({ name: name.trim(), python: language === "python" });
  return (
    <AddForm label="Create" submit={submit} close={close}>
      <TextRow
        label="Name"
        note="You get a small working tool, to change in your editor."
        placeholder="word_count"
        value={name}
        onChange={setName}
      />
      <SelectRow
        label="Language"
        value={language}
        options={[
          ["javascript", "JavaScript"],
          ["python", "Python"],
        ]}
        onChange={setLanguage}
      />
    </AddForm>
  );
}

function InstallTool({ close }: { close: () => void }) {
  const [source, setSource] = useState("");
  const submit = () => userTools.add({ source: source.trim() });
  const browse = async () => setSource((await bridge?.PickFiles())?.[0] ?? source);
  return (
    <AddForm label="Install" submit={submit} close={close}>
      <TextRow
        label="Path"
        note="An .mjs file, or a tool’s manifest.json. Installing runs its code."
        value={source}
        onChange={setSource}
      >
        {bridge && (
          <button type="button" className="button small" onClick={() => attempt(browse)}>
            Browse…
          </button>
        )}
      </TextRow>
    </AddForm>
  );
}
