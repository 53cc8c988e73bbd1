import "./artifact.css";
import { Download, ExternalLink, FileText, FolderOpen } from "lucide-react";
import { useCallback, useState } from "react";
import { reveal, size } from "../app/format";
import { CopyButton, IconButton } from "../app/IconButton";
import { attempt, useHasDisplay } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { Artifact } from "../gateway/protocol.gen";
import { bridge, download } from "../host/host";
import { artifacts } from "./api";
import { PreviewOf } from "./PreviewOf";
import { RevisionBar } from "./RevisionBar";

const isOffice = (name: string) => /\.(doc|xls|ppt)[xm]$/i.test(name);

/** A file that the model hands over, as it was then. */
export function ArtifactCard({ chat, artifact: handed }: { chat: string; artifact: Artifact }) {
  const [artifact, show] = useState(handed);
  const { id, name, title, bytes, source } = artifact;
  const { value: preview, problem } = useFetched(useCallback(() => artifacts.preview(chat, id), [chat, id]));
  const hasDisplay = useHasDisplay();
  const act = (action: "open" | "reveal") => () => attempt(() => artifacts.act(chat, id, action));
  const save = () =>
    attempt(async () => {
      if (!bridge) return download(name, await artifacts.content(chat, id));
      const path = await bridge.PickSavePath(name);
      if (path) await artifacts.act(chat, id, "save", { path });
    });
  const isText = preview && !["image", "page", "none"].includes(preview.kind) && !preview.note && !isOffice(name);
  const note = problem ?? (preview ? preview.note : "Loading…");

  return (
    <section className="artifact" aria-label={`File: ${name}`}>
      <header>
        <FileText />
        <bdi className="artifact-title">{reveal(title || name)}</bdi>
        <span className="where">
          {title && <bdi>{reveal(name)} · </bdi>}
          {size(bytes)}
        </span>
        <span className="spacer" />
        {isText ? (
          <CopyButton
            label="Copy its text"
            text={async () => preview.text ?? (await artifacts.content(chat, id)).text()}
          />
        ) : (
          <CopyButton label="Copy its path" text={() => source} />
        )}
        <IconButton icon={Download} label="Save a copy" onClick={save} />
        {hasDisplay && <IconButton icon={FolderOpen} label="Show in its folder" onClick={act("reveal")} />}
        {hasDisplay && <IconButton icon={ExternalLink} label="Open" onClick={act("open")} />}
      </header>
      {preview && preview.kind !== "none" && <PreviewOf name={name} preview={preview} />}
      {note && <p className="artifact-note">{note}</p>}
      {artifact.revision && <RevisionBar chat={chat} shown={artifact} show={show} />}
    </section>
  );
}
