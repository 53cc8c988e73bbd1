const isMac = navigator.userAgent.includes("Mac");

/** How to write a shortcut on this system. */
export const shortcut = (key: string) => (isMac ? `⌘${key}` : `Ctrl+${key}`);

export const hasShortcutKey = (event: KeyboardEvent) => (isMac ? event.metaKey : event.ctrlKey);
