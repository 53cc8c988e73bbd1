// Markdown as React elements. The model's text never becomes HTML, and nothing in
// it is fetched: raw HTML is shown as text, and an image as a link.

import "./markdown.css";
import type { MarkedToken, Token, Tokens } from "marked";
import { createElement, memo, type ReactNode, useState } from "react";
import { OutsideLink } from "../host/OutsideLink";
import { Cited, CitedLink, Citing, Uncited } from "../knowledge/Cited";
import { blocksOf, GrowingText } from "./blocks";
import { CodeBlock } from "./CodeBlock";

export const Markdown = memo(({ text, streaming }: { text: string; streaming?: boolean }) => {
  const [growing] = useState(() => new GrowingText());
  // A link's definition changes the blocks before it, so such a text is drawn anew once it is whole.
  const anew = !streaming && /^ {0,3}\[.+\]:/m.test(text);
  return (
    <div className="markdown">
      <Citing>
        <Tree key={String(anew)} tokens={anew ? blocksOf(text) : growing.blocks(text, streaming)} />
      </Citing>
    </div>
  );
});

/** While text streams, only the last block is drawn again. */
const Block = memo(
  ({ token }: { token: Token }) => render(token),
  (before, after) => before.token.raw === after.token.raw,
);

function Tree({ tokens }: { tokens: Token[] }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: tokens have no identity but their place
  return tokens.map((token, i) => <Block key={i} token={token} />);
}

function render(anyToken: Token): ReactNode {
  const token = anyToken as MarkedToken; // no extensions are installed
  const children = "tokens" in token && token.tokens ? <Tree tokens={token.tokens} /> : null;
  switch (token.type) {
    case "paragraph":
      return <p dir="auto">{children}</p>;
    case "heading":
      return createElement(`h${Math.min(token.depth + 1, 6)}`, { dir: "auto" }, children);
    case "list":
      return createElement(
        token.ordered ? "ol" : "ul",
        { start: token.start || undefined, dir: directionOf(token.raw) },
        <Tree tokens={token.items} />,
      );
    case "list_item":
      return <li className={token.task ? "task" : undefined}>{children}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "blockquote":
      return <blockquote dir={directionOf(token.text)}>{children}</blockquote>;
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, children);
    case "hr":
    case "br":
      return createElement(token.type);
    case "code":
      return <CodeBlock code={token.text} language={token.lang} />;
    case "codespan":
      return (
        <code>
          <Cited text={token.text} />
        </code>
      );
    case "table":
      return <Table table={token} />;
    case "link":
      return <Link href={token.href}>{children}</Link>;
    case "image":
      return <Link href={token.href}>{token.text ? `Image: ${token.text}` : "Image"}</Link>;
    case "text":
      return children ?? <Cited text={decodeEntities(token.text)} />;
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p className="source">{token.raw.trim()}</p> : token.raw;
    default:
      return null;
  }
}

/** By the first letter, as dir="auto" would if it did not pass over paragraphs that have their own. */
function directionOf(text: string): "rtl" | "ltr" {
  return /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u.test(text) ? "rtl" : "ltr";
}

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent || entity,
  );
}

function Link({ href, children }: { href: string; children: ReactNode }) {
  if (!/^https?:\/\//i.test(href)) return <CitedLink href={href}>{children}</CitedLink>;
  return (
    <OutsideLink href={href}>
      <Uncited>{children}</Uncited>
    </OutsideLink>
  );
}

function Table({ table }: { table: Tokens.Table }) {
  const cells = (row: Tokens.TableCell[], tag: "th" | "td") =>
    row.map((cell, key) =>
      createElement(tag, { key, style: { textAlign: cell.align ?? "start" } }, <Tree tokens={cell.tokens} />),
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className="table" dir="auto" tabIndex={0}>
      <table>
        <thead>
          <tr>{cells(table.header, "th")}</tr>
        </thead>
        <tbody>{table.rows.map((row, key) => createElement("tr", { key }, cells(row, "td")))}</tbody>
      </table>
    </div>
  );
}
