import { Lexer, type Token } from "marked";
import remend from "remend";

export function blocksOf(text: string): Token[] {
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    return [{ type: "code", raw: text, text }]; // nested too deeply to parse
  }
}

/** Parses a text that grows at its end, reading again only the blocks that more text could change. */
export class GrowingText {
  private settledText = "";
  private settled: Token[] = [];

  /** While the text is unfinished, its open emphasis and code spans are closed. */
  blocks(whole: string, unfinished = true): Token[] {
    const text = whole.replaceAll("\r\n", "\n"); // as the lexer does
    if (!text.startsWith(this.settledText)) [this.settledText, this.settled] = ["", []];
    const blocks = blocksOf(text.slice(this.settledText.length));
    if (!unfinished) return [...this.settled, ...blocks];
    // The last block may yet join the one before it, across a blank line.
    const done = blocks.slice(0, -3);
    const doneText = done.map(({ raw }) => raw).join("");
    if (doneText && text.startsWith(doneText, this.settledText.length)) {
      this.settled = [...this.settled, ...done];
      this.settledText += doneText;
    }
    return [...this.settled, ...blocksOf(remend(text.slice(this.settledText.length)))];
  }
}
