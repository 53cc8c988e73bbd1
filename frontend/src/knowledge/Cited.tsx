import "./knowledge.css";
import { createContext, type ReactNode, use } from "react";
import { baseName, reveal } from "../app/format";
import { useSession } from "../app/session";
import type { Source } from "../gateway/protocol.gen";
import { openSource } from "./api";
import { mentionsIn, sourcesNamed, sourcesOf } from "./mentions";

const none: Source[] = [];
const Sources = createContext(none);

const placed = (name: string, { place }: Source) => reveal(place ? `${name}, ${place}` : name);

export const sourceName = (source: Source) => placed(baseName(source.path), source);

/** Within it, the names of the chat's sources open them. */
export function Citing({ children }: { children: ReactNode }) {
  return <Sources value={useSession((session) => sourcesOf(session.chat.entries))}>{children}</Sources>;
}

/** For the inside of something that can be clicked already. */
export function Uncited({ children }: { children: ReactNode }) {
  return <Sources value={none}>{children}</Sources>;
}

interface Props {
  source: Source;
  className?: string;
  children: ReactNode;
}

export function OpenSource({ source, className = "cited", children }: Props) {
  return (
    <button
      type="button"
      className={className}
      title={`Open ${placed(source.path, source)}`}
      onClick={() => openSource(source)}
    >
      {children}
    </button>
  );
}

export function Cited({ text }: { text: string }): ReactNode {
  const sources = use(Sources);
  if (sources.length === 0) return text;
  return mentionsIn(text, sources).map((part, i) =>
    typeof part === "string" ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: mentions have no identity but their place
      <OpenSource key={i} source={part.source}>
        {part.text}
      </OpenSource>
    ),
  );
}

/** A link to a file is only text, unless that is a source. */
export function CitedLink({ href, children }: { href: string; children: ReactNode }) {
  const [path = "", page] = href.replaceAll("%20", " ").split("#page=");
  const named = sourcesNamed(path, use(Sources));
  const source = named.find((each) => String(each.page) === page) ?? named[0];
  if (!source) return children;
  return (
    <OpenSource source={source}>
      <Uncited>{children}</Uncited>
    </OpenSource>
  );
}
