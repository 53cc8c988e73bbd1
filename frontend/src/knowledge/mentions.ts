// Finds where the model's words name a source. Only what a tool really gave it counts as one.

import { baseName } from "../app/format";
import type { Entry, Source } from "../gateway/protocol.gen";

export type Part = string | { text: string; source: Source };

const none: Source[] = [];
const known = new WeakMap<Entry[], Source[]>();

/** The files among the chat's sources: those of the latest result first, and the best of each. */
export function sourcesOf(entries: Entry[]): Source[] {
  let sources = known.get(entries);
  if (!sources) {
    sources = entries
      .toReversed()
      .flatMap(({ body }) => (body.type === "result" && body.data.sources) || [])
      .filter(({ path }) => path);
    known.set(entries, sources);
  }
  return sources.length > 0 ? sources : none;
}

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const segments = (path: string) => path.toLowerCase().split(/[\\/]/);

/** Those that a path may mean: all with its name, or the ones whose folders agree with it best. */
export function sourcesNamed(path: string, sources: Source[]): Source[] {
  const said = segments(path).toReversed();
  const agreement = sources.map((source) => {
    const differs = segments(source.path)
      .toReversed()
      .findIndex((segment, i) => segment !== said[i]);
    return differs < 0 ? said.length : differs;
  });
  const best = Math.max(1, ...agreement);
  return sources.filter((_, i) => agreement[i] === best);
}

/** Cuts text at each mention. A page that was never retrieved stays outside the mention. */
export function mentionsIn(text: string, sources: Source[]): Part[] {
  const names = [...new Set(sources.map(({ path }) => baseName(path)))].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(
    `(${names.map(literal).join("|")})(?![a-z\\d])(,? \\(?(?:on |at )?(?:page|p\\.|slide|line) ?(\\d+)\\b)?`,
    "gi",
  );
  const parts: Part[] = [];
  let done = 0;
  for (const { 0: whole, 1: name = "", 3: number, index } of text.matchAll(pattern)) {
    const before = text.slice(Math.max(index - 300, 0), index);
    const named = sourcesNamed((before.match(/[^\s"'(]*[\\/]$/)?.[0] ?? "") + name, sources);
    const placed = number ? named.find(({ place }) => place?.endsWith(` ${number}`)) : undefined;
    const source = placed ?? named[0];
    if (!source || /[\w-]$/.test(before)) continue;
    const said = placed && !whole.slice(name.length).includes("(") ? whole : name;
    parts.push(text.slice(done, index), { text: said, source });
    done = index + said.length;
  }
  return [...parts, text.slice(done)];
}
