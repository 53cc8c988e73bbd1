import "./mcp.css";
import { useCallback, useState } from "react";
import { count } from "../app/format";
import { Notice } from "../app/Notice";
import { useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { TextEditor } from "../revisions/TextEditor";
import { Section } from "../settings/rows";
import { servers } from "./api";
import { ServerRow } from "./ServerRow";

const example = `{
  "mcpServers": {
    "git": { "command": "uvx", "args": ["mcp-server-git"] }
  }
}`;

export function McpTab() {
  const edits = useSession((session) => session.changes.settings);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the servers are in config.json, which may be edited by hand
  const list = useCallback(() => servers.list(), [edits]);
  const { value: all, problem } = useFetched(list, "mcp");
  const [outcome, setOutcome] = useState("");
  const add = async (block: string) => {
    setOutcome("");
    const { names, secrets, secretsIn } = await servers.add({ block });
    const kept = ` Put ${count(secrets, "secret")} in ${secretsIn === "keyring" ? "the keyring" : "a private file"}.`;
    setOutcome(`Added ${names.join(", ")}.${secrets > 0 ? kept : ""}`);
  };
  return (
    <>
      {problem && <Notice tone="error">{problem}</Notice>}
      <Section
        title="Your servers"
        note="An MCP server gives the model more tools. It runs with all your rights, so each call asks first unless you allow that tool."
      >
        {all?.map((server) => (
          <ServerRow key={server.name} server={server} />
        ))}
        {!all?.length && <p className="setting muted">{all || problem ? "None yet." : "Loading…"}</p>}
      </Section>
      <Section title="Add servers" note="Paste the block from a server’s instructions, or from another app’s settings.">
        <div className="mcp-block">
          <TextEditor
            label="Block of servers to add"
            saved=""
            placeholder={example}
            always="Add and start"
            note={(text) => <span role="status">{text === "" && outcome}</span>}
            save={({ text }) => add(text)}
          />
        </div>
      </Section>
    </>
  );
}
