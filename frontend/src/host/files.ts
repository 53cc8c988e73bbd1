// The ways in which files reach the page, other than a drop.

import { bridge, download } from "./host";

/** A path on this computer, or contents that have none. */
export type Incoming = string | File;

export async function pickFiles(): Promise<Incoming[]> {
  if (bridge) return (await bridge.PickFiles()) ?? [];
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.click();
  await new Promise((settled) => {
    input.onchange = input.oncancel = settled;
  });
  return [...(input.files ?? [])];
}

export const canReadClipboard = Boolean(bridge ?? navigator.clipboard);

/** Copied files if there are any, or else an image, or else text as a file. */
export async function readClipboard(): Promise<Incoming[]> {
  if (bridge) {
    const { paths, image, text } = await bridge.Clipboard();
    if (paths?.length) return paths;
    if (image) return [new File([Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0))], "Clipboard.png")];
    return text.trim() ? [new File([text], "Clipboard.txt")] : [];
  }
  const [item] = await navigator.clipboard.read();
  if (item?.types.includes("image/png")) return [new File([await item.getType("image/png")], "Clipboard.png")];
  const text = item?.types.includes("text/plain") ? await item.getType("text/plain") : undefined;
  return text?.size ? [new File([text], "Clipboard.txt")] : [];
}

/** Has the core write to a path that the user picks or, in a browser, downloads the text. */
export async function saveText(name: string, text: string, saveAs: (path: string) => Promise<unknown>): Promise<void> {
  if (!bridge) return download(name, new Blob([text]));
  const path = await bridge.PickSavePath(name);
  if (path) await saveAs(path);
}
