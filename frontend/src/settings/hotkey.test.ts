import { expect, test } from "vitest";
import { hotkeyOf } from "./hotkey";

test.each([
  [{ key: "Control", code: "ControlLeft", ctrlKey: true }, false, undefined],
  [{ key: " ", code: "Space", ctrlKey: true, shiftKey: true }, false, "Ctrl+Shift+Space"],
  [{ key: "a", code: "KeyQ", metaKey: true }, false, "Super+A"],
  [{ key: "ф", code: "KeyA", altKey: true }, false, "Alt+A"],
  [{ key: "¡", code: "Digit1", altKey: true, metaKey: true }, true, "Alt+Cmd+1"],
  [{ key: "<", code: "Comma", ctrlKey: true, shiftKey: true }, false, "Ctrl+Shift+,"],
])("%o", (press, isMac, written) => expect(hotkeyOf(press, isMac)).toBe(written));
