// What surrounds the page: one of the two Wails windows, or an ordinary browser.

export interface Address {
  url: string;
  token: string;
}

export type Mode = "overlay" | "main";

/** The methods of Bridge in app/window. */
interface Bridge {
  Gateway(): Promise<Address>;
  Mode(): Promise<Mode>;
  Ready(): Promise<void>;
  Hide(): Promise<void>;
  Focus(): Promise<void>;
  Quit(): Promise<void>;
  Resize(height: number): Promise<void>;
  Pin(pinned: boolean): Promise<void>;
  Showing(chat: string): Promise<void>;
  SetTheme(theme: string): Promise<void>;
  PickModel(): Promise<string>;
  PickBackup(): Promise<string>;
  PickFiles(): Promise<string[] | null>;
  PickFolder(): Promise<string>;
  PickSavePath(name: string): Promise<string>;
  Clipboard(): Promise<{ paths: string[] | null; image: string; text: string }>;
  OpenLink(link: string): Promise<void>;
}

declare global {
  interface Window {
    go?: { window: { Bridge: Bridge } };
    runtime?: {
      ClipboardSetText(text: string): Promise<boolean>;
      EventsOn(name: string, listener: (value: string) => void): () => void;
      OnFileDrop(listener: (x: number, y: number, paths: string[]) => void, useDropTarget: boolean): void;
    };
  }
}

/** Undefined in a browser. */
export const bridge = window.go?.window.Bridge;

/** A browser shows the main window, or the overlay at `/?overlay`. */
export const findMode = async (): Promise<Mode> =>
  bridge?.Mode() ?? (new URLSearchParams(location.search).has("overlay") ? "overlay" : "main");

const tokenKey = "osagent-token";

export const rememberToken = (token: string) => localStorage.setItem(tokenKey, token);
export const forgetToken = () => localStorage.removeItem(tokenKey);

/** In a browser the token comes from a sign-in or from `#token=…`, which is then taken out of the address bar. */
export async function gatewayAddress(): Promise<Address> {
  if (bridge) return bridge.Gateway();
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    rememberToken(given);
    history.replaceState(null, "", location.pathname + location.search);
  }
  return { url: location.origin, token: localStorage.getItem(tokenKey) ?? "" };
}

/** Calls the listener each time the window comes up. Returns a function that stops that. */
export function onShown(listener: () => void): () => void {
  return window.runtime?.EventsOn("shown", listener) ?? (() => {});
}

/** Calls the listener with each page that the main window is sent to. A browser keeps it in `#page=…`. */
export function onNavigate(listener: (page: string) => void): void {
  window.runtime?.EventsOn("navigate", listener);
  const page = new URLSearchParams(location.hash.slice(1)).get("page");
  if (page && !bridge) listener(page);
}

export function rememberPage(page: string): void {
  if (!bridge) history.replaceState(null, "", `#page=${page}`);
}

/** The desktop gives paths. A browser gives only contents. */
export function onDrop(listener: (files: (string | File)[]) => void): void {
  // Otherwise the page would be replaced by the file.
  for (const kind of ["dragover", "drop"]) window.addEventListener(kind, (event) => event.preventDefault());
  window.runtime?.OnFileDrop((_x, _y, paths) => {
    listener(paths.filter(Boolean));
    void bridge?.Focus();
  }, false);
  if (bridge) return;
  window.addEventListener("drop", ({ dataTransfer }) => {
    if (dataTransfer?.files.length) listener([...dataTransfer.files]);
  });
}

/** Keeps the overlay's window as tall as the page. */
export function fitWindowTo(root: HTMLElement): void {
  if (!bridge) return;
  const resize = () => void bridge.Resize(Math.ceil(root.getBoundingClientRect().height));
  new ResizeObserver(resize).observe(root);
  // A hidden window draws no frames, so the observer above is silent until it shows.
  new MutationObserver(() => document.hidden && resize()).observe(root, { childList: true, subtree: true });
  resize();
}

/** Resolves to whether the text reached the clipboard. */
export function copyText(text: string): Promise<boolean> {
  if (!window.runtime && !navigator.clipboard) return Promise.resolve(copyByCommand(text));
  const copying = window.runtime?.ClipboardSetText(text) ?? navigator.clipboard.writeText(text);
  return copying.then(
    () => true,
    () => false,
  );
}

/** A page that came over plain HTTP from another computer has no navigator.clipboard. */
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

/** Has a browser save something in its downloads. */
export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
