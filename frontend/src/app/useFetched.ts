import { useEffect, useState } from "react";
import { reasonOf, type Topic, useSession } from "./session";

interface Fetched<Value> {
  /** Undefined until the first answer. It then stays while a newer one is fetched. */
  value?: Value;
  problem?: string;
}

/** Fetches again whenever the function is another, or the topic has changed. */
export function useFetched<Value>(fetch: () => Promise<Value>, topic?: Topic): Fetched<Value> & { reload(): void } {
  const changes = useSession((session) => (topic ? session.changes[topic] : 0));
  const [reloads, setReloads] = useState(0);
  const [fetched, setFetched] = useState<Fetched<Value>>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: the two counts are reasons to ask again
  useEffect(() => {
    let current = true;
    fetch().then(
      (value) => current && setFetched({ value }),
      (error) => current && setFetched((before) => ({ ...before, problem: reasonOf(error) })),
    );
    return () => {
      current = false;
    };
  }, [fetch, changes, reloads]);
  return { ...fetched, reload: () => setReloads((count) => count + 1) };
}
