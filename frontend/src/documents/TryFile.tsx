import "./documents.css";
import { type FormEvent, useState } from "react";
import { Notice } from "../app/Notice";
import { gateway } from "../app/session";
import type { Document } from "../gateway/protocol.gen";
import { bridge } from "../host/host";
import { Markdown } from "../markdown/Markdown";
import { Section } from "../settings/rows";
import { Output } from "./Output";
import { Query } from "./Query";
import { useRequest } from "./useRequest";

const maxBytes = 20_000;

export function TryFile() {
  const [typed, setTyped] = useState("");
  const [{ busy, value, problem }, run] = useRequest<{ path: string; document: Document }>();
  const read = (path: string) => run(async () => ({ path, document: await gateway.readDocument({ path, maxBytes }) }));
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void read(typed.trim().replace(/^"(.*)"$/, "$1"));
  };
  const browse = async () => {
    const path = (await bridge?.PickFiles())?.[0];
    if (!path) return;
    setTyped(path);
    await read(path);
  };
  const isTable = value?.document.kind === "csv" || value?.document.kind === "xlsx";
  return (
    <>
      <Section
        title="See how a file is read"
        note="PDF, DOCX, XLSX, PPTX, CSV, TSV or HTML. Nothing is sent to a model."
      >
        <form className="setting" onSubmit={submit}>
          <input
            aria-label="File"
            placeholder="~/Documents/report.pdf"
            spellCheck={false}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          {bridge && (
            <button type="button" className="button small" onClick={browse}>
              Browse…
            </button>
          )}
          <button type="submit" className="button small" disabled={!typed.trim()}>
            Read
          </button>
        </form>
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
