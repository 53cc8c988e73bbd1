import { Brain } from "lucide-react";
import { useState } from "react";
import { reveal } from "../app/format";
import { attempt, useSession } from "../app/session";
import type { Remembered } from "../gateway/protocol.gen";
import { memoryOf } from "./api";

/** A receipt's line for a change to memory. */
export function RememberedNote({ change: { text, revision, fact = 0, suggested } }: { change: Remembered }) {
  const [settled, setSettled] = useState(false);
  const memory = memoryOf(useSession((session) => session.chat.info?.memoryOf ?? ""));
  const act = () => (revision ? memory.revert(revision) : suggested ? memory.accept(fact) : memory.forget(fact));
  return (
    <li className={suggested && !settled ? "warn" : undefined}>
      <Brain />
      <span>{reveal(text)}</span>
      <button
        type="button"
        className="button small"
        disabled={settled}
        onClick={async () => setSettled(await attempt(act))}
      >
        {(suggested ? ["Remember it", "Remembered"] : ["Take it back", "Taken back"])[Number(settled)]}
      </button>
    </li>
  );
}
