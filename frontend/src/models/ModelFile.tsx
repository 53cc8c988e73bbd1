import { chooseModel } from "../app/session";
import { EntryRow } from "../forms/EntryRow";

/** Uses a GGUF file where it lies. */
export const ModelFile = () => (
  <EntryRow
    label="GGUF file"
    placeholder="The path of a GGUF file that you already have"
    path="model"
    action="Use file"
    submit={(file) => chooseModel({ file })}
  />
);
