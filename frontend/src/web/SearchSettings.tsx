import { type FormEvent, useState } from "react";
import { Notice } from "../app/Notice";
import { attempt, changed, gateway } from "../app/session";
import { useFetched } from "../app/useFetched";
import type { SearchChoice, SearchProvider, SearchSetup } from "../gateway/protocol.gen";
import { Section, SelectRow } from "../settings/rows";

const fetchSearch = () => gateway.call<SearchSetup>("GET", "/api/search");
const choose = (choice: SearchChoice) => gateway.call("PUT", "/api/search", choice).finally(() => changed("settings"));

export function SearchSettings() {
  const { value: setup, problem } = useFetched(fetchSearch, "settings");
  const providers = setup?.providers ?? [];
  const chosen = providers.find(({ id }) => id === setup?.provider);
  return (
    <Section title="Web search">
      <SelectRow
        label="Search with"
        note={
          chosen ? `The model’s queries go to ${chosen.title}. It ${chosen.note}.` : "No query leaves this computer."
        }
        value={setup?.provider}
        options={[["none", "Nothing"], ...providers.map(({ id, title }): [string, string] => [id, title])]}
        onChange={(provider) => attempt(() => choose({ provider }))}
      />
      {(chosen?.keyVariable || chosen?.selfHosted) && <Access key={chosen.id} provider={chosen} />}
      {problem && <Notice tone="error">{problem}</Notice>}
    </Section>
  );
}

/** Asks for the provider's key, or else its address. */
function Access({ provider }: { provider: SearchProvider }) {
  const { id, title, selfHosted, url = "", keyIn, keyVariable } = provider;
  const [text, setText] = useState(selfHosted ? url : "");
  if (keyIn && keyIn === keyVariable) return <p className="setting muted">Its key is in {keyVariable}.</p>;
  const save = (event: FormEvent) => {
    event.preventDefault();
    void attempt(async () => {
      await choose(selfHosted ? { provider: id, url: text } : { provider: id, key: text });
      if (!selfHosted) setText("");
    });
  };
  const ready = selfHosted ? url : keyIn;
  return (
    <form className="setting" onSubmit={save}>
      <input
        type={selfHosted ? "text" : "password"}
        autoComplete="off"
        aria-label={`${selfHosted ? "Address of" : "API key for"} ${title}`}
        placeholder={selfHosted ? "http://localhost:8888" : `Paste ${ready ? "another" : "the"} API key`}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <button type="submit" className="button small" disabled={text.trim() === "" || text === url}>
        Save
      </button>
      <p role="status" className={ready ? undefined : "warning"}>
        {ready ? "Saved." : "Searches fail until it has one."}
      </p>
    </form>
  );
}
