import { count, reveal, withTilde } from "../app/format";
import { Notice, sentence } from "../app/Notice";
import { useSession } from "../app/session";
import { useFetched } from "../app/useFetched";
import { useRequest } from "../app/useRequest";
import { EntryRow } from "../forms/EntryRow";
import type { Found, KnowledgeFolder } from "../gateway/protocol.gen";
import { Row, Section } from "../settings/rows";
import { addFolder, fetchKnowledge, fetchProblems, rebuild, removeFolder, search } from "./api";
import { OpenSource, sourceName } from "./Cited";
import { Meaning } from "./Meaning";

export function KnowledgeTab() {
  const { value: knowledge, problem } = useFetched(fetchKnowledge, "knowledge");
  const stopped = problem ?? knowledge?.problem;
  const folders = knowledge?.folders ?? [];
  return (
    <>
      {stopped && <Notice tone="error">{stopped}</Notice>}
      <Section
        title="Folders"
        note="Their documents are indexed on this computer and kept current, so that a chat can answer from them and cite the page. The files are never changed."
      >
        {folders.map((folder) => (
          <FolderRow key={folder.path} folder={folder} />
        ))}
        {folders.length === 0 && (
          <p className="setting muted">{knowledge ? "No folder is indexed yet." : "Loading…"}</p>
        )}
        <EntryRow
          label="Folder to index"
          placeholder="~/Documents"
          path="folder"
          action="Add"
          empties
          submit={addFolder}
        />
      </Section>
      {knowledge && folders.length > 0 && (
        <>
          <Search />
          <Problems />
          <Meaning embeddings={knowledge.embeddings} />
          <Section title="Index">
            <Row label="Read every file again" note="Search keeps working meanwhile.">
              <button type="button" className="button small" onClick={rebuild}>
                Rebuild
              </button>
            </Row>
          </Section>
        </>
      )}
    </>
  );
}

function stateOf({ scanned, files, waiting, unreadable }: KnowledgeFolder): string {
  if (!scanned) return "Looking through it…";
  if (waiting > 0) return `${(files - waiting).toLocaleString("en")} of ${count(files, "file")} read`;
  if (files === 0) return "It holds no documents.";
  const indexed = `${count(files - unreadable, "file")} indexed`;
  return unreadable > 0 ? `${indexed} · ${unreadable.toLocaleString("en")} could not be read` : indexed;
}

function FolderRow({ folder }: { folder: KnowledgeFolder }) {
  const name = withTilde(
    folder.path,
    useSession((session) => session.status?.home),
  );
  const working = folder.waiting > 0 && !folder.problem;
  return (
    <div className={`setting ${working ? "download" : ""}`}>
      <div>
        <span>{name}</span>
        <p>{stateOf(folder)}</p>
        {folder.problem && (
          <p>
            <span className="warning">{sentence(folder.problem)}</span>
          </p>
        )}
      </div>
      <button
        type="button"
        className="button small"
        aria-label={`Remove ${name}`}
        onClick={() => removeFolder(folder.path)}
      >
        Remove
      </button>
      {working && <progress aria-label={name} value={folder.files - folder.waiting} max={folder.files} />}
    </div>
  );
}

function Search() {
  const [{ busy, value: found, problem }, run] = useRequest<Found>();
  const status = found
    ? [found.passages ? "" : "Nothing was found.", ...(found.notes ?? [])].join(" ").trim()
    : sentence(problem ?? "Searching…");
  return (
    <Section title="Search">
      <EntryRow
        label="Search the documents"
        placeholder="Words, or a question"
        action="Search"
        submit={(query) => run(() => search(query))}
      />
      {(busy || found || problem) && status && (
        <p className="setting muted" role="status">
          {reveal(status)}
        </p>
      )}
      {found?.passages?.map(({ source, excerpt }, i) => (
        <Row
          // biome-ignore lint/suspicious/noArrayIndexKey: one place can have several passages
          key={i}
          label={
            <>
              <OpenSource source={source}>{sourceName(source)}</OpenSource>
              {source.heading && <span className="muted"> · {reveal(source.heading)}</span>}
            </>
          }
          note={<bdi>{reveal(excerpt ?? "")}</bdi>}
        />
      ))}
    </Section>
  );
}

function Problems() {
  const home = useSession((session) => session.status?.home);
  const { files = [], total = 0 } = useFetched(fetchProblems, "knowledge").value ?? {};
  if (total === 0) return null;
  return (
    <Section title="Not read, or not in full">
      <details className="troubled" open={total <= 3}>
        <summary>{count(total, "file")}</summary>
        {files.map(({ path, problem, note }) => (
          <Row key={path} label={withTilde(path, home)} note={reveal(sentence(problem ?? note ?? ""))} />
        ))}
        {total > files.length && <p className="setting muted">“osagent knowledge files --problems” lists the rest.</p>}
      </details>
    </Section>
  );
}
