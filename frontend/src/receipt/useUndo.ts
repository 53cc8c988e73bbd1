import { useEffect, useState } from "react";
import { attempt, changed, gateway, useSession } from "../app/session";
import type { Direction } from "../gateway/client";
import type { Changes, Excepted, Selection } from "../gateway/protocol.gen";

/** An undo or redo that did not restore everything. */
interface Leftovers {
  direction: Direction;
  selection: Selection;
  left: Excepted[];
}

export type Undo = ReturnType<typeof useUndo>;

/** Follows what has become of a run's changes. The receipt in the log has them only as the run left them. */
export function useUndo(chatId: string, run: string, recorded: Changes) {
  const revision = useSession((session) => session.changes.files);
  const [live, setLive] = useState<Changes>();
  const [working, setWorking] = useState<Direction>();
  const [leftovers, setLeftovers] = useState<Leftovers>();

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the reason to ask again
  useEffect(() => {
    let current = true;
    gateway.changes(chatId, run).then(
      (changes) => current && setLive(changes),
      () => {}, // the recorded ones stand, and an undo would say what is wrong
    );
    return () => {
      current = false;
    };
  }, [chatId, run, revision]);

  const expired = recorded.total > 0 && live !== undefined && !live.operations;
  return {
    changes: expired || !live ? recorded : live,
    expired,
    loaded: live !== undefined,
    working,
    leftovers,
    async restore(direction: Direction, selection: Selection) {
      setWorking(direction);
      await attempt(async () => {
        const { left } = await gateway.restore(chatId, direction, selection);
        const changes = await gateway.changes(chatId, run);
        setLeftovers(left && { direction, selection, left });
        setLive(changes);
      });
      setWorking(undefined);
      changed("files");
    },
    free: () => attempt(() => gateway.freeRun(run).finally(() => changed("files"))),
    diff: (path: string) => gateway.diff(chatId, run, path),
  };
}
