import { count } from "../app/format";
import { Amount, Section } from "../settings/rows";
import { TryFile } from "./TryFile";

export function DocumentsTab() {
  return (
    <>
      <Section
        title="Attachments"
        note="A small document goes to the model whole. A large one is searched for your question, or summarised part by part."
      >
        <Amount
          setting="documents.promptTokens"
          label="Most that a message’s attachments add"
          note="More is slower on a local model. It never takes over a quarter of the context."
          usual={[2000, 4000, 8000, 16000, 50000]}
          word={(tokens) => count(tokens, "token")}
        />
        <Amount
          setting="documents.summaryParts"
          label="Longest summary"
          note="Each part is up to eight pages or so, and one request to the model."
          usual={[10, 40, 100, 400]}
          word={(parts) => count(parts, "part")}
        />
        <Amount
          setting="documents.scannedPages"
          label="Scanned pages to read"
          note="A model with vision writes them out, one request each."
          usual={[0, 5, 20, 100]}
          word={(pages) => (pages === 0 ? "None" : count(pages, "page"))}
        />
        <Amount
          setting="documents.maxFileMB"
          label="Largest document"
          usual={[50, 200, 500, 1000]}
          word={(megabytes) => `${megabytes.toLocaleString("en")} MB`}
        />
      </Section>
      <TryFile />
    </>
  );
}
