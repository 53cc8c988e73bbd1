import { useCallback, useEffect, useState } from "react";
import { ConfirmButton } from "../app/ConfirmButton";
import { reveal } from "../app/format";
import { sentence } from "../app/Notice";
import { Segmented } from "../app/Segmented";
import { attempt } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { MCPServer, MCPTool } from "../gateway/protocol.gen";
import { TextEditor } from "../revisions/TextEditor";
import { Row } from "../settings/rows";
import { servers } from "./api";

const policies: Record<MCPTool["policy"], string> = { ask: "Ask", allow: "Allow", off: "Off" };

export function ServerDetails({ server }: { server: MCPServer }) {
  const { name } = server;
  const [part, setPart] = useState(server.state === "failed" ? "log" : "tools");
  return (
    <div className="mcp-details">
      <div className="setting">
        <Segmented
          label={`What to show of ${name}`}
          value={part}
          options={{ tools: "Tools", log: "Log", settings: "Settings" }}
          onChange={setPart}
        />
        {server.signedIn && (
          <button type="button" className="button small" onClick={() => attempt(() => servers.signOut(name))}>
            Sign out
          </button>
        )}
        <ConfirmButton
          label="Remove"
          confirm="Remove, with its secrets"
          run={() => attempt(() => servers.remove(name))}
        />
      </div>
      {part === "tools" && <Tools server={server} />}
      {part === "log" && <Log name={name} />}
      {part === "settings" && (
        <div className="mcp-block">
          <TextEditor
            label={`Settings of ${name}`}
            saved={server.block}
            note={() => "To change a secret, write the new one in its place."}
            save={({ text }) => servers.add({ block: text, replace: true })}
          />
        </div>
      )}
    </div>
  );
}

function Tools({ server: { name, listed, policy, tools = [] } }: { server: MCPServer }) {
  const choice = (tool: string, label: string, value: string) => (
    <Segmented
      label={`Policy for ${label}`}
      value={value}
      options={policies}
      onChange={(chosen) => attempt(() => servers.change(name, { policies: { [tool]: chosen as MCPTool["policy"] } }))}
    />
  );
  if (tools.length === 0)
    return <p className="opened muted">{listed ? "It has no tools." : "Its tools show once it has started."}</p>;
  return (
    <>
      <Row label="Every tool" note="Except those that you set one by one.">
        {choice("*", "every tool", policy)}
      </Row>
      {tools.map((tool) => (
        <Row
          key={tool.name}
          label={
            <>
              {reveal(tool.name)} {tool.claimsReadOnly && <small className="muted">says it only reads</small>}
            </>
          }
          note={
            tool.problem ? (
              <span className="warning">{sentence(tool.problem)}</span>
            ) : (
              <span className="mcp-description" title={tool.description}>
                {reveal(tool.description)}
              </span>
            )
          }
        >
          {choice(tool.name, tool.name, tool.policy)}
        </Row>
      ))}
    </>
  );
}

const logRefreshMs = 2000;

function Log({ name }: { name: string }) {
  const { value, problem, reload } = useFetched(
    useCallback(() => servers.log(name), [name]),
    "mcp",
  );
  useEffect(() => {
    const timer = setTimeout(reload, logRefreshMs);
    return () => clearTimeout(timer);
  }, [reload]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <div className="mcp-log" role="log" aria-label={`Log of ${name}`} tabIndex={0}>
      <pre>{problem ?? (value ? value.text || "It has not been started yet." : "Loading…")}</pre>
    </div>
  );
}
