import { memo } from "react";
import type { Preview } from "../gateway/protocol.gen";
import { Markdown } from "../markdown/Markdown";

export const PreviewOf = memo(({ name, preview }: { name: string; preview: Preview }) => {
  const { kind, image, charts = [], rows = [], text = "" } = preview;
  if (kind === "html")
    return <iframe className="preview" title={`Preview of ${name}`} sandbox="" srcDoc={inert(text)} />;
  const content = (
    <div className={`preview preview-${kind}`} tabIndex={kind === "image" ? undefined : 0}>
      {image && <img src={image} alt={`Preview of ${name}`} draggable={false} />}
      {kind === "table" && <Rows rows={rows} />}
      {kind === "markdown" && <Markdown text={text} />}
      {kind === "text" && <pre>{text}</pre>}
    </div>
  );
  if (charts.length === 0) return content;
  return (
    <div className="preview-with-charts">
      {content}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div className="preview preview-charts" tabIndex={0}>
        {charts.map((chart, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a preview never changes
          <img key={i} src={chart} alt={`Chart ${i + 1} of ${name}`} draggable={false} />
        ))}
      </div>
    </div>
  );
});

const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:">`;

/**
 * The frame's sandbox stops scripts, and the policy all loading. What is removed here is what
 * neither covers: hints that make a browser connect ahead, and links, which it looks up on hover.
 */
function inert(html: string): string {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const element of page.querySelectorAll(
    "link, meta, base, script, noscript, template, iframe, frame, object, embed",
  ))
    element.remove();
  for (const link of page.querySelectorAll("a, area"))
    for (const name of ["href", "xlink:href"]) link.removeAttribute(name);
  return `<!doctype html>${policy}${page.documentElement.outerHTML}`;
}

const isFigure = (cell = "") => /^[-+(]?[$€£¥]?\s?-?\d[\d\s.,']*[%)€]?$/.test(cell);

function Rows({ rows: [head = [], ...body] }: { rows: string[][] }) {
  const figures = head.map((_, i) => body.length > 0 && body.every((row) => !row[i] || isFigure(row[i])));
  const cells = (row: string[], Cell: "th" | "td") =>
    row.map((cell, i) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: a preview never changes
      <Cell key={i} dir="auto" className={figures[i] ? "figure" : undefined}>
        {cell}
      </Cell>
    ));
  return (
    <table>
      <thead>
        <tr>{cells(head, "th")}</tr>
      </thead>
      <tbody>
        {body.map((row, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a preview never changes
          <tr key={i}>{cells(row, "td")}</tr>
        ))}
      </tbody>
    </table>
  );
}
