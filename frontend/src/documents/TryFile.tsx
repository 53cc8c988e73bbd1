import "./documents.css";
import { Notice } from "../app/Notice";
import { useRequest } from "../app/useRequest";
import { EntryRow } from "../forms/EntryRow";
import type { Document } from "../gateway/protocol.gen";
import { Markdown } from "../markdown/Markdown";
import { Section } from "../settings/rows";
import { documents } from "./api";
import { Output } from "./Output";
import { Query } from "./Query";

const maxBytes = 20_000;

export function TryFile() {
  const [{ busy, value, problem }, run] = useRequest<{ path: string; document: Document }>();
  const read = (path: string) => run(async () => ({ path, document: await documents.read({ path, maxBytes }) }));
  const isTable = value?.document.kind === "csv" || value?.document.kind === "xlsx";
  return (
    <>
      <Section
        title="See how a file is read"
        note="PDF, DOCX, XLSX, PPTX, CSV, TSV or HTML. Nothing is sent to a model."
      >
        <EntryRow label="File" placeholder="~/Documents/report.pdf" path="file" action="Read" submit={read} />
        <Output label="Its text" waiting={busy && "Reading…"} problem={problem}>
          {value && <Text document={value.document} />}
        </Output>
      </Section>
      {value && isTable && <Query key={value.path} path={value.path} />}
    </>
  );
}

function Text({ document: { sections = [], notes = [], more } }: { document: Document }) {
  const remarks = [...notes, ...(more ? ["Only the start is shown here."] : [])];
  const text = sections
    .map(({ place, text }, i) => (place && place !== sections[i - 1]?.place ? `*[${place}]*\n\n${text}` : text))
    .join("\n\n");
  return (
    <>
      {(text || remarks.length > 0 ? remarks : ["It has no text."]).map((remark) => (
        <Notice key={remark} tone="quiet">
          {remark}
        </Notice>
      ))}
      <Markdown text={text} />
    </>
  );
}
