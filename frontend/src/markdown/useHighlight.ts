import { createElement, useEffect, useMemo, useState } from "react";
import type { Reply, Request } from "./highlight.worker";

/** Longer code stays plain, since each colour is an element on the page. */
const longest = 20_000;

let worker: Worker | undefined;
let requests = 0;
const waiting = new Map<number, (reply: Reply) => void>();

function highlight(code: string, language: string): Promise<Reply> {
  if (!worker) {
    worker = new Worker(new URL("./highlight.worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      waiting.get(data.id)?.(data);
      waiting.delete(data.id);
    };
  }
  const request: Request = { id: ++requests, code, language };
  worker.postMessage(request);
  return new Promise((resolve) => waiting.set(request.id, resolve));
}

/** Colours code off the page's thread. While it streams, the rest follows the coloured start as plain text. */
export function useHighlight(code: string, language: string) {
  const [done, setDone] = useState<{ code: string; pieces: Reply["pieces"] }>({ code: "", pieces: [] });
  const [busy, setBusy] = useState(false);
  useEffect(() => {
    if (busy || !language || code === done.code || code.length > longest) return;
    setBusy(true);
    void highlight(code, language).then(({ pieces }) => {
      setDone({ code, pieces });
      setTimeout(() => setBusy(false), 200);
    });
  }, [code, language, done, busy]);

  const spans = useMemo(
    () =>
      done.pieces.map(([text, color], key) => (color ? createElement("span", { key, style: { color } }, text) : text)),
    [done],
  );
  return code.startsWith(done.code) ? { spans, rest: code.slice(done.code.length) } : { spans: [], rest: code };
}
