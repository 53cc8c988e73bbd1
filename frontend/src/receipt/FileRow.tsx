import { ArrowRight, ChevronRight, Minus, Pencil, Plus, Redo2, Undo2 } from "lucide-react";
import { useState } from "react";
import { count } from "../app/format";
import { Diff } from "../chat/Diff";
import type { FileChange, FileDiff } from "../gateway/protocol.gen";
import type { Undo } from "./useUndo";

const icons = { added: Plus, modified: Pencil, deleted: Minus, moved: ArrowRight };
const words = { added: "Added", modified: "Changed", deleted: "Deleted", moved: "Moved" };

interface Props {
  run: string;
  file: FileChange;
  name: (path: string) => string;
  undo: Undo;
}

export function FileRow({ run, file, name, undo }: Props) {
  const [diff, setDiff] = useState<FileDiff>();
  const Icon = icons[file.kind];
  const path = name(file.path) + (file.folder ? "/" : "");
  const direction = file.undone ? "redo" : "undo";
  const action = `${file.undone ? "Redo" : "Undo"} ${path}`;
  const line = (
    <>
      <Icon className={`kind-${file.kind}`} role="img" aria-label={words[file.kind]} />
      <span className="name" title={file.from ? `${file.from} → ${file.path}` : file.path}>
        {file.from && `${name(file.from)} → `}
        {path}
      </span>
      <span className="where">{remark(file)}</span>
    </>
  );
  const toggle = () => {
    setDiff(diff ? undefined : { note: "Comparing…" });
    if (!diff) undo.diff(file.path).then(setDiff, (error: Error) => setDiff({ note: error.message }));
  };

  return (
    <li className={file.undone ? "undone" : ""}>
      <div className="file-line">
        {file.folder || file.kind === "moved" || undo.expired ? (
          <div className="file">{line}</div>
        ) : (
          <button type="button" className="file" aria-expanded={diff !== undefined} onClick={toggle}>
            {line}
            <ChevronRight className="chevron" />
          </button>
        )}
        {!undo.expired && (
          <button
            type="button"
            className="quiet turn"
            aria-label={action}
            title={action}
            disabled={undo.working !== undefined}
            onClick={() => undo.restore(direction, { run, path: file.path })}
          >
            {file.undone ? <Redo2 /> : <Undo2 />}
          </button>
        )}
      </div>
      {diff && <div className="tool-body">{diff.diff ? <Diff diff={diff.diff} /> : <p>{diff.note}</p>}</div>}
    </li>
  );
}

function remark(file: FileChange): string {
  if (file.refused) return "put back: it could run code outside the sandbox";
  const parts = [
    file.items && count(file.items, "item"),
    file.replaced && "another file was moved onto it",
    file.unattributed && "perhaps not by the agent",
    file.undone && "undone",
  ];
  return parts.filter(Boolean).join(", ");
}
