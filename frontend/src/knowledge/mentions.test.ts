import { expect, test } from "vitest";
import { mentionsIn } from "./mentions";

const sources = [
  { path: "/d/flat/lease (2).pdf", place: "page 3", page: 3 },
  { path: "/d/flat/lease (2).pdf", place: "page 7", page: 7 },
  { path: "/d/flat/notes.md" },
  { path: "/d/car/notes.md" },
];

const mentions = (text) =>
  mentionsIn(text, sources).flatMap((part) => (part.source ? [[part.text, sources.indexOf(part.source)]] : []));

test("a mention leads only to a place that was retrieved", () => {
  expect(mentions("See Lease (2).pdf, page 7.")).toEqual([["Lease (2).pdf, page 7", 1]]);
  expect(mentions("See lease (2).pdf, page 71.")).toEqual([["lease (2).pdf", 0]]);
  expect(mentions("In ~/car/notes.md, not keynotes.md, notes.mdx or will.pdf")).toEqual([["notes.md", 3]]);
});
