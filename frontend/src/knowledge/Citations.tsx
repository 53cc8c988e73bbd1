import { FileText, Globe } from "lucide-react";
import { useState } from "react";
import { reveal } from "../app/format";
import type { Citation } from "../gateway/protocol.gen";
import { OutsideLink } from "../host/OutsideLink";
import { OpenSource, sourceName } from "./Cited";

const unnamedAtFirst = 4;

/** The places that an answer names or, if it names none, the first that the model was given. */
export function Citations({ citations = [] }: { citations?: Citation[] }) {
  const [showAll, setShowAll] = useState(false);
  if (citations.length === 0) return null;
  const named = citations.filter((citation) => citation.named);
  const rest = citations.slice(named.length);
  const others = showAll ? rest : rest.slice(0, named.length > 0 ? 0 : unnamedAtFirst);
  return (
    <section className="citations" aria-label="Sources">
      <Chips title="Sources" citations={named} />
      <Chips title={named.length > 0 ? "Also looked at" : "Looked at"} citations={others} />
      {others.length < rest.length && (
        <button type="button" className="quiet" onClick={() => setShowAll(true)}>
          {rest.length - others.length} more looked at
        </button>
      )}
    </section>
  );
}

function Chips({ title, citations }: { title: string; citations: Citation[] }) {
  if (citations.length === 0) return null;
  return (
    <>
      <span>{title}</span>
      {citations.map(({ source }) =>
        source.url ? (
          <OutsideLink key={source.url} href={source.url} className="button small">
            <Globe /> <span>{reveal([source.url.split("/")[2], source.heading].filter(Boolean).join(" · "))}</span>
          </OutsideLink>
        ) : (
          <OpenSource key={`${source.path} ${source.place}`} source={source} className="button small">
            <FileText /> <span>{sourceName(source)}</span>
          </OpenSource>
        ),
      )}
    </>
  );
}
