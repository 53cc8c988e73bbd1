export const isMac = navigator.userAgent.includes("Mac");

/** How to write a shortcut, such as "N" or "Shift+V", on this system. */
export const shortcut = (keys: string) => (isMac ? `⌘${keys.replace("Shift+", "⇧")}` : `Ctrl+${keys}`);

export const hasShortcutKey = (event: KeyboardEvent) => (isMac ? event.metaKey : event.ctrlKey) && !event.altKey;

/** WebKit sends the Enter that confirms an IME's text after compositionend, with this code. */
const imeKeyCode = 229;

export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === imeKeyCode;

/** Names a key as shortcuts do. On a layout without Latin letters, it goes by the key's place. */
export function nameOf({ key, code, shiftKey }: KeyboardEvent): string {
  const name = /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace(/^Key/, "");
  return shiftKey ? `Shift+${name}` : name;
}
