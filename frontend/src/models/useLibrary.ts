import { useCallback, useEffect, useState } from "react";
import { attempt, reasonOf, refresh, useSession } from "../app/session";
import type { Download, Models } from "../gateway/protocol.gen";
import { localModels } from "./api";

export interface Library {
  /** Undefined until the gateway has answered. */
  models?: Models;
  /** Why the models cannot be listed. */
  problem: string;
  /** Names the action in progress, or is "". */
  busy: string;
  /** Runs an action, then shows what it changed. */
  act: (name: string, action: () => Promise<unknown>) => Promise<void>;
  reload: () => Promise<void>;
}

export const isRunning = ({ state }: Download) => state === "downloading" || state === "verifying";

const pollWait = 500;

/** Keeps the models current, following downloads while any is unfinished. */
export function useLibrary(): Library {
  const [models, setModels] = useState<Models>();
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState("");

  const reload = useCallback(async () => {
    try {
      // In this order, so that the status is never older than a download's end.
      const latest = await localModels.list();
      await refresh();
      setModels(latest);
      setProblem("");
    } catch (error) {
      setProblem(reasonOf(error));
    }
  }, []);

  const revision = useSession(({ changes }) => (changes.settings ?? 0) + (changes.status ?? 0));
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is a reason to ask again
  useEffect(() => {
    void reload();
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [reload, revision]);

  useEffect(() => {
    if (!models?.downloads?.some(isRunning)) return;
    let current = true;
    const timer = setTimeout(async () => {
      const downloads = await localModels.downloads().catch(() => undefined);
      if (!current) return;
      if (downloads && downloads.length === models.downloads?.length) setModels({ ...models, downloads });
      else await reload();
    }, pollWait);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [models, reload]);

  const act = async (name: string, action: () => Promise<unknown>) => {
    setBusy(name);
    await attempt(action);
    await reload();
    setBusy("");
  };
  return { models, problem, busy, act, reload };
}
