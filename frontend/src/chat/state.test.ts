import { expect, test } from "vitest";
import { argumentsOf, itemsOf } from "./items";
import { emptyChat, reduce, runState } from "./state";

const log = (...bodies) => bodies.map(([type, data], i) => ({ seq: i + 1, body: { type, data } }));
const play = (...events) => events.map(([type, data]) => ({ type, data })).reduce(reduce, emptyChat);
const call = { id: "a", name: "bash", arguments: "{}" };

test("a retry voids the reply so far", () => {
  const state = play(
    ["text_delta", { delta: "half" }],
    ["retry", { text: "again" }],
    ["text_delta", { delta: "whole" }],
  );
  expect(state.live).toMatchObject({ text: "whole", activity: "" });
});

test("entries take the place of what was live", () => {
  const [reply, result] = log(["reply", { text: "hi" }], ["result", { callId: "a" }]);
  const state = play(
    ["text_delta", { delta: "hi" }],
    ["entry", reply],
    ["tool_output_delta", { callId: "a", delta: "1" }],
    ["tool_output_delta", { callId: "b", delta: "2" }],
    ["entry", result],
    ["from_a_later_version", {}],
  );
  expect(state.live).toEqual({ text: "", reasoning: "", activity: "", output: { b: "2" } });
  expect(runState(state)).toBe("running");
});

test("a card shows the arguments that ran, and only an open question is listed", () => {
  const ran = { ...call, arguments: '{"command":"ls"}' };
  const asked = [
    ["reply", { text: "", calls: [call] }],
    ["question", { id: "q" }],
  ];
  expect(itemsOf(log(...asked)).at(-1).kind).toBe("question");
  const items = itemsOf(
    log(...asked, ["answer", {}], ["intent", { call: ran }], ["run_ended", { status: "finished" }]),
  );
  expect(items).toMatchObject([{ kind: "call", call: ran }]);
});

test("an argument cannot hide part of itself", () => {
  const shown = argumentsOf({ ...call, arguments: JSON.stringify({ command: "a\rb\u202ec\nd", timeout: 5 }) });
  expect([...shown]).toEqual([
    ["command", "a\\u{d}b\\u{202e}c\nd"],
    ["timeout", "5"],
  ]);
});

test("an edited message drops what it replaces", () => {
  const entry = (seq, parent) => ["entry", { seq, parent, body: { type: "user", data: {} } }];
  const state = play(entry(1, 0), entry(2, 1), entry(3, 2), entry(4, 1), entry(5, 4));
  expect(state.entries.map(({ seq }) => seq)).toEqual([1, 4, 5]);
});
