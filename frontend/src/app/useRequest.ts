import { useRef, useState } from "react";
import { reasonOf } from "./session";

interface Outcome<Value> {
  busy?: boolean;
  value?: Value;
  problem?: string;
}

/** Holds the outcome of the latest request, whichever is answered last. */
export function useRequest<Value>(): [Outcome<Value>, (request: () => Promise<Value>) => Promise<void>] {
  const [outcome, setOutcome] = useState<Outcome<Value>>({});
  const latest = useRef(0);
  const run = async (request: () => Promise<Value>) => {
    const own = ++latest.current;
    setOutcome({ busy: true });
    const ended = await request().then(
      (value) => ({ value }),
      (error) => ({ problem: reasonOf(error) }),
    );
    if (own === latest.current) setOutcome(ended);
  };
  return [outcome, run];
}
