import type { FilteredText } from "../gateway/protocol.gen";

/** Text as a provider gets it, with its placeholders picked out, and below it what they stand for. */
export function Marked({ label, text, hidden = [] }: FilteredText & { label: string }) {
  const values = new Map(hidden.map(({ placeholder, value }) => [placeholder, value]));
  const parts = text.split(/((?:EMAIL|PHONE|CARD|IBAN|SSN|IP|SECRET|NAME|PRIVATE)_[a-z2-7]{8})/);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="filtered" aria-label={label} tabIndex={0}>
        {/* biome-ignore lint/suspicious/noArrayIndexKey: the parts have no other identity */}
        {parts.map((part, index) => (values.has(part) ? <mark key={index}>{part}</mark> : part))}
      </section>
      {hidden.length > 0 && (
        <details className="legend">
          <summary>What the placeholders stand for</summary>
          {hidden.map(({ placeholder, value }) => (
            <p key={placeholder}>
              <mark>{placeholder}</mark> {value}
            </p>
          ))}
        </details>
      )}
    </>
  );
}
