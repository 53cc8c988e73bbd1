import { reveal } from "../app/format";

/** Names and values. An empty value is left out. */
export function Facts({ of }: { of: Record<string, string | undefined> }) {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{reveal(value)}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Text as it is. A long one scrolls, so it takes the focus. */
export const Verbatim = ({ label, text }: { label: string; text: string }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll it
  <section className="verbatim" aria-label={label} tabIndex={0}>
    <pre>{reveal(text)}</pre>
  </section>
);
