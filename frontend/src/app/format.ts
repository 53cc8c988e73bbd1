export const count = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** Words a number of bytes as prose.Size does in the core. */
export function size(bytes: number): string {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const value = bytes / 1024 ** power;
  return `${Number(value.toFixed(value < 100 ? 1 : 0))} ${units[power]}`;
}

/** Makes visible the characters that hide or reorder text. */
export const reveal = (text: string) =>
  text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, (c) => `\\u{${c.charCodeAt(0).toString(16)}}`);

export const baseName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** Writes the home folder as ~ wherever it starts a path in the text. */
export function withTilde(text: string, home?: string): string {
  return reveal(home && home.length > 1 ? text.replaceAll(`${home}/`, "~/").replaceAll(`${home}\\`, "~\\") : text);
}

/** The deepest folder that holds all the paths, with its closing separator. */
export function commonFolder(paths: string[]): string {
  let common = paths[0] ?? "";
  for (const path of paths) {
    while (common && !(/[\\/]$/.test(common) && path.startsWith(common))) common = common.slice(0, -1);
  }
  return common;
}

const day = 24 * 3600 * 1000;

/** How many midnights have passed since a time. */
export const daysAgo = (time: string) =>
  Math.round((new Date().setHours(0, 0, 0, 0) - new Date(time).setHours(0, 0, 0, 0)) / day);

export function when(time: string): string {
  const clock = { hour: "numeric", minute: "2-digit" } as const;
  return new Date(time).toLocaleString(
    undefined,
    daysAgo(time) === 0 ? clock : { month: "short", day: "numeric", ...clock },
  );
}

export const whereItRuns = (remoteHost?: string) => (remoteHost ? `sends to ${remoteHost}` : "on this computer");
