import { useId } from "react";

interface Props {
  label: string;
  value: string;
  /** Maps each value to its words. */
  options: Record<string, string>;
  onChange: (value: string) => void;
}

export function Segmented({ label, value, options, onChange }: Props) {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {Object.entries(options).map(([option, words]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {words}
        </label>
      ))}
    </div>
  );
}
