import { expect, test } from "vitest";
import { blocksOf, GrowingText } from "./blocks";

test("a text that arrives in pieces ends as the same blocks", () => {
  const text =
    "# Title\n\nSome **bold**\ntext\n\n1. one\n\n2. two\n\n   more\n\n```sh\na\n\nb\n```\n\nHead\n===\n\n| a |\n|---|\n| 1 |\n\n> q\n\nEnd.";
  const growing = new GrowingText();
  for (let end = 1; end < text.length; end++) growing.blocks(text.slice(0, end));
  const shape = (blocks) => blocks.map(({ type, raw }) => [type, raw]);
  expect(shape(growing.blocks(text))).toEqual(shape(blocksOf(text)));
  expect(shape(growing.blocks("Another"))).toEqual([["paragraph", "Another"]]);
});
