import { Folder, FolderClock, FolderDot } from "lucide-react";
import { type FormEvent, useEffect, useState } from "react";
import { baseName, withTilde } from "../app/format";
import { Page } from "../app/Page";
import { attempt, gateway, newChatIn, useSession } from "../app/session";
import type { Status } from "../gateway/protocol.gen";
import { bridge } from "../host/host";

const mostRecent = 4;

export function WorkspacePicker({ status }: { status: Status }) {
  const started = useSession((session) => session.chat.entries.length > 0);
  const [confineReads, setConfineReads] = useState(useSession.getState().chat.info?.confineReads ?? false);
  const [typed, setTyped] = useState("");
  const [recent, setRecent] = useState<string[]>([]);
  useEffect(() => {
    void attempt(async () => setRecent([...new Set((await gateway.chats()).map((chat) => chat.workspace))]));
  }, []);

  const usual = status.folders ?? [];
  const folders = [...recent.filter((path) => path && !usual.includes(path)).slice(0, mostRecent), ...usual];
  const choose = (workspace: string) => newChatIn({ workspace, confineReads });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void choose(typed.trim());
  };
  const browse = async () => {
    const folder = await bridge?.PickFolder();
    if (folder) await choose(folder);
  };

  return (
    <Page title={started ? "Start a new chat in a folder" : "Choose a folder"} close="Cancel">
      <section>
        <p>It can change files there without asking, and every change can be undone.</p>
        <ul className="rows" aria-label="Folders">
          <li>
            <button type="button" onClick={() => choose("")}>
              <FolderDot /> Scratch folder <span>private to this chat</span>
            </button>
          </li>
          {folders.map((path) => (
            <li key={path}>
              <button type="button" onClick={() => choose(path)}>
                {usual.includes(path) ? <Folder /> : <FolderClock />} {baseName(path)}{" "}
                <span>{withTilde(path, status.home)}</span>
              </button>
            </li>
          ))}
        </ul>
        <form className="fields" onSubmit={submit}>
          <label>
            Another folder
            <input
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              placeholder="~/projects/site"
              spellCheck={false}
              // biome-ignore lint/a11y/noAutofocus: the overlay opens ready for typing
              autoFocus
            />
          </label>
          {bridge && (
            <button type="button" className="button" onClick={browse}>
              Browse…
            </button>
          )}
          <button type="submit" className="button primary" disabled={!typed.trim()}>
            Use folder
          </button>
        </form>
      </section>
      <label className="option">
        <input type="checkbox" checked={confineReads} onChange={(event) => setConfineReads(event.target.checked)} />
        Keep it from reading files outside the folder
      </label>
    </Page>
  );
}
