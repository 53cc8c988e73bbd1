import { type FormEvent, useState } from "react";
import { chooseModel } from "../app/session";
import { bridge } from "../host/host";

/** Uses a GGUF file where it lies. */
export function ModelFile() {
  const [file, setFile] = useState("");
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void chooseModel({ file });
  };
  const browse = async () => {
    const picked = await bridge?.PickModel();
    if (!picked) return;
    setFile(picked);
    await chooseModel({ file: picked });
  };
  return (
    <form className="setting" onSubmit={submit}>
      <input
        aria-label="GGUF file"
        value={file}
        onChange={(event) => setFile(event.target.value)}
        placeholder="The path of a GGUF file that you already have"
        spellCheck={false}
      />
      {bridge && (
        <button type="button" className="button small" onClick={browse}>
          Browse…
        </button>
      )}
      <button type="submit" className="button small" disabled={!file.trim()}>
        Use file
      </button>
    </form>
  );
}
