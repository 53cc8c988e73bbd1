import { type FormEvent, useId } from "react";
import { count, reveal, when } from "../app/format";
import { sentence } from "../app/Notice";
import { useFetched } from "../app/useFetched";
import { useRequest } from "../app/useRequest";
import { Amount, Row, Section } from "../settings/rows";
import { activity } from "./api";
import { dotted } from "./words";

export function Prices({ changed }: { changed: () => void }) {
  const { value: prices, problem, reload } = useFetched(activity.prices, "settings");
  const [outcome, request] = useRequest<void>();
  const unpriced = useId();
  const alter = (change: () => Promise<unknown>) =>
    request(async () => {
      await change();
      reload();
      changed();
    });
  const save = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = event.currentTarget;
    const typed = new FormData(form);
    const amount = (name: string) => Number(typed.get(name));
    const price = {
      input: amount("input"),
      output: amount("output"),
      ...(typed.get("cached") && { cacheRead: amount("cached") }),
    };
    void alter(() => activity.setPrice({ model: String(typed.get("model")), price }).then(() => form.reset()));
  };
  const failure = outcome.problem ?? problem;
  return (
    <Section
      title="Prices"
      note="In US dollars for a million tokens. A cost that the provider reports comes first, then your own price."
    >
      <Amount
        setting="agent.maxCostUsd"
        label="Check with me when a run has cost"
        usual={[0, 0.1, 0.5, 1, 5, 20]}
        word={(limit) => (limit ? `$${limit}` : "No limit")}
      />
      <Row
        label="The list at models.dev"
        note={
          prices?.updated
            ? `${count(prices.listed, "price")}, fetched ${when(prices.updated)}.`
            : "It is fetched only when you ask, and is told nothing of your use."
        }
      >
        <button
          type="button"
          className="button small"
          disabled={outcome.busy}
          onClick={() => alter(activity.updatePrices)}
        >
          {outcome.busy ? "Working…" : "Fetch prices"}
        </button>
      </Row>
      {prices?.own?.map(({ model, price: { input, output, cacheRead } }) => (
        <Row
          key={model}
          label={reveal(model)}
          note={dotted(`$${input} in`, `$${output} out`, typeof cacheRead === "number" && `$${cacheRead} cached`)}
        >
          <button
            type="button"
            className="button small"
            aria-label={`Remove the price of ${model}`}
            onClick={() => alter(() => activity.unsetPrice(model))}
          >
            Remove
          </button>
        </Row>
      ))}
      <form className="setting price-form" onSubmit={save}>
        <input
          name="model"
          aria-label="Model"
          placeholder={prices?.unpriced?.[0] ?? "Model"}
          list={unpriced}
          required
        />
        <datalist id={unpriced}>
          {prices?.unpriced?.map((model) => (
            <option key={model} value={model} />
          ))}
        </datalist>
        <input name="input" aria-label="Price in" placeholder="In" type="number" min={0} step="any" required />
        <input name="output" aria-label="Price out" placeholder="Out" type="number" min={0} step="any" required />
        <input name="cached" aria-label="Price cached" placeholder="Cached" type="number" min={0} step="any" />
        <button type="submit" className="button small">
          Set price
        </button>
      </form>
      {failure && (
        <p className="setting warning" role="alert">
          {sentence(failure)}
        </p>
      )}
    </Section>
  );
}
