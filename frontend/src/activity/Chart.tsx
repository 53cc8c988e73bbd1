import type { NamedSpending, Spending } from "../gateway/protocol.gen";

interface Props {
  title: string;
  days: NamedSpending[];
  /** They are stacked, the first at the bottom. */
  series: Record<string, (spent: Spending) => number>;
  word: (amount: number) => string;
}

const dateOf = (day?: NamedSpending) =>
  day && new Date(`${day.name}T12:00`).toLocaleDateString(undefined, { month: "short", day: "numeric" });

export function Chart({ title, days, series, word }: Props) {
  const parts = Object.entries(series);
  const sum = (spent: Spending) => parts.reduce((total, [, of]) => total + of(spent), 0);
  const most = Math.max(...days.map(({ spending }) => sum(spending)));
  return (
    <section className="section chart" aria-label={title}>
      <h2>{title}</h2>
      <div className="group">
        <p className="scale">
          <span>Up to {word(most)}</span>
          {parts.length > 1 &&
            parts.map(([name]) => (
              <span key={name} className="key" data-series={name}>
                {name}
              </span>
            ))}
        </p>
        <div className="columns">
          {days.map((day) => {
            const told = `${dateOf(day)}: ${parts.map(([name, of]) => `${name} ${word(of(day.spending))}`).join(", ")}`;
            return (
              <div key={day.name} role="img" aria-label={told} aria-hidden={day.spending.calls === 0} title={told}>
                {parts.map(([name, of]) => (
                  <span
                    key={name}
                    data-series={name}
                    style={{ height: `${(100 * of(day.spending)) / (most || 1)}%` }}
                  />
                ))}
              </div>
            );
          })}
        </div>
        <p className="scale">
          <span>{dateOf(days[0])}</span>
          <span>{dateOf(days.at(-1))}</span>
        </p>
      </div>
    </section>
  );
}
