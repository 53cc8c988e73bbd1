// What surrounds the page: the Wails window, or an ordinary browser.

export interface Address {
  url: string;
  token: string;
}

/** The methods of Bridge in app/window/bridge.go. */
interface Bridge {
  Gateway(): Promise<Address>;
  Hide(): Promise<void>;
  Focus(): Promise<void>;
  Resize(height: number): Promise<void>;
  PickModel(): Promise<string>;
  PickFiles(): Promise<string[] | null>;
  PickFolder(): Promise<string>;
  OpenLink(link: string): Promise<void>;
}

declare global {
  interface Window {
    go?: { window: { Bridge: Bridge } };
    runtime?: {
      ClipboardSetText(text: string): Promise<boolean>;
      EventsOn(name: string, listener: () => void): () => void;
      OnFileDrop(listener: (x: number, y: number, paths: string[]) => void, useDropTarget: boolean): void;
    };
  }
}

/** Undefined in a browser. */
export const bridge = window.go?.window.Bridge;

const tokenKey = "osagent-token";

export function rememberToken(token: string): void {
  sessionStorage.setItem(tokenKey, token.trim());
}

/** In a browser the token comes from `#token=…`, which is then taken out of the address bar. */
export async function gatewayAddress(): Promise<Address> {
  if (bridge) return bridge.Gateway();
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    rememberToken(given);
    history.replaceState(null, "", location.pathname);
  }
  return { url: location.origin, token: sessionStorage.getItem(tokenKey) ?? "" };
}

/** Calls the listener each time the window comes up. Returns a function that stops that. */
export function onShown(listener: () => void): () => void {
  return window.runtime?.EventsOn("shown", listener) ?? (() => {});
}

/** A browser never reveals a dropped file's path, so there the listener gets none. */
export function onDrop(listener: (paths: string[]) => void): void {
  window.runtime?.OnFileDrop((_x, _y, paths) => {
    listener(paths.filter(Boolean));
    void bridge?.Focus();
  }, false);
  if (!bridge) {
    window.addEventListener("drop", (event) => {
      if (event.dataTransfer?.types.includes("Files")) listener([]);
    });
  }
}

/** Keeps the window as tall as the page, and the page from being navigated away. */
export function connectWindow(root: HTMLElement): void {
  for (const kind of ["dragover", "drop"]) window.addEventListener(kind, (event) => event.preventDefault());
  if (!bridge) return;
  document.documentElement.classList.add("overlay");
  const fitWindow = () => void bridge.Resize(Math.ceil(root.getBoundingClientRect().height));
  new ResizeObserver(fitWindow).observe(root);
  // A hidden window draws no frames, so the observer above is silent until it shows.
  new MutationObserver(() => document.hidden && fitWindow()).observe(root, { childList: true, subtree: true });
  fitWindow();
  window.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) void bridge.Hide();
  });
}

/** Resolves to whether the text reached the clipboard. */
export function copyText(text: string): Promise<boolean> {
  const copying = window.runtime?.ClipboardSetText(text) ?? navigator.clipboard.writeText(text);
  return copying.then(
    () => true,
    () => false,
  );
}
