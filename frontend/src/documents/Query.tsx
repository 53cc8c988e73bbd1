import { type FormEvent, useState } from "react";
import { Notice } from "../app/Notice";
import { useRequest } from "../app/useRequest";
import type { TableResult } from "../gateway/protocol.gen";
import { Markdown } from "../markdown/Markdown";
import { Section, SelectRow } from "../settings/rows";
import { documents } from "./api";
import { Output } from "./Output";

const limit = 100;

export function Query({ path }: { path: string }) {
  const [sql, setSql] = useState("");
  const [decimal, setDecimal] = useState("");
  const [dates, setDates] = useState("");
  const [{ busy, value, problem }, run] = useRequest<TableResult>();
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void run(() => documents.query({ path, sql, decimal, dates, limit }));
  };
  return (
    <Section title="Query it" note="The model works out totals this way. A query cannot change the file.">
      <SelectRow
        label="Numbers"
        value={decimal}
        onChange={setDecimal}
        options={[
          ["", "As the file shows"],
          ["point", "Decimal point: 1,234.5"],
          ["comma", "Decimal comma: 1.234,5"],
        ]}
      />
      <SelectRow
        label="Dates"
        value={dates}
        onChange={setDates}
        options={[
          ["", "As the file shows"],
          ["dmy", "Day first (dmy)"],
          ["mdy", "Month first (mdy)"],
        ]}
      />
      <form className="setting" onSubmit={submit}>
        <input
          aria-label="SQL"
          placeholder="SELECT count(*) FROM data"
          spellCheck={false}
          value={sql}
          onChange={(event) => setSql(event.target.value)}
        />
        <button type="submit" className="button small">
          {sql.trim() ? "Run" : "Show the columns"}
        </button>
      </form>
      <Output label="Result" waiting={busy && "Working…"} problem={problem}>
        {value && (value.description ? <Markdown text={value.description} /> : <Rows result={value} />)}
      </Output>
    </Section>
  );
}

function Rows({ result: { columns = [], rows = [], notes = [], more } }: { result: TableResult }) {
  const extent = more ? [`Only the first ${limit} rows are shown.`] : rows.length === 0 ? ["No rows."] : [];
  const cells = (values: (string | null)[] | null, Cell: "th" | "td") =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a result never changes, and its values may repeat
    values?.map((value, i) => <Cell key={i}>{value}</Cell>);
  return (
    <>
      <div className="table">
        <table>
          <thead>
            <tr>{cells(columns, "th")}</tr>
          </thead>
          <tbody>
            {rows.map((row, i) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: as above
              <tr key={i}>{cells(row, "td")}</tr>
            ))}
          </tbody>
        </table>
      </div>
      {[...extent, ...notes].map((note) => (
        <Notice key={note} tone="quiet">
          {note}
        </Notice>
      ))}
    </>
  );
}
