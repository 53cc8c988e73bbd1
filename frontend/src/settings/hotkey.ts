const punctuation: Record<string, string> = { Backquote: "`", Comma: ",", Period: ".", Slash: "/", Semicolon: ";" };

type Press = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "altKey" | "shiftKey" | "metaKey">;

/** Writes a key press as config.json has it, or returns undefined while only modifiers are down. */
export function hotkeyOf({ key, code, ctrlKey, altKey, shiftKey, metaKey }: Press, isMac: boolean): string | undefined {
  if (/^(Control|Shift|Alt|Meta|OS)(Left|Right)$/.test(code)) return undefined;
  // macOS registers a key by its place, and the others a letter by what it types.
  const name =
    !isMac && /^[a-z]$/i.test(key) ? key.toUpperCase() : (punctuation[code] ?? code.replace(/^(Key|Digit)/, ""));
  const modifiers = [ctrlKey && "Ctrl", altKey && "Alt", shiftKey && "Shift", metaKey && (isMac ? "Cmd" : "Super")];
  return [...modifiers, name].filter(Boolean).join("+");
}
