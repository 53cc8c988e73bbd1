import { createCssVariablesTheme, createHighlighterCoreSync, type LanguageRegistration } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

export interface Request {
  id: number;
  code: string;
  language: string;
}

export interface Reply {
  id: number;
  /** The whole code, as texts and their CSS colours. */
  pieces: [text: string, color?: string][];
}

/** Each is fetched when it is first needed. */
const grammars: Record<string, () => Promise<{ default: LanguageRegistration[] }>> = {
  c: () => import("shiki/langs/c.mjs"),
  csharp: () => import("shiki/langs/csharp.mjs"),
  css: () => import("shiki/langs/css.mjs"),
  diff: () => import("shiki/langs/diff.mjs"),
  docker: () => import("shiki/langs/docker.mjs"),
  go: () => import("shiki/langs/go.mjs"),
  ini: () => import("shiki/langs/ini.mjs"),
  java: () => import("shiki/langs/java.mjs"),
  json: () => import("shiki/langs/json.mjs"),
  kotlin: () => import("shiki/langs/kotlin.mjs"),
  lua: () => import("shiki/langs/lua.mjs"),
  powershell: () => import("shiki/langs/powershell.mjs"),
  python: () => import("shiki/langs/python.mjs"),
  rust: () => import("shiki/langs/rust.mjs"),
  shellscript: () => import("shiki/langs/shellscript.mjs"),
  sql: () => import("shiki/langs/sql.mjs"),
  toml: () => import("shiki/langs/toml.mjs"),
  tsx: () => import("shiki/langs/tsx.mjs"),
  xml: () => import("shiki/langs/xml.mjs"),
  yaml: () => import("shiki/langs/yaml.mjs"),
};

/** Other names, and languages that a smaller grammar colours well enough. */
const sameAs: Record<string, string[]> = {
  c: ["cpp", "c++", "h"],
  csharp: ["cs", "c#"],
  docker: ["dockerfile"],
  go: ["golang"],
  ini: ["conf", "env"],
  json: ["jsonc", "jsonl"],
  powershell: ["ps1", "pwsh"],
  python: ["py"],
  rust: ["rs"],
  shellscript: ["sh", "bash", "zsh", "shell", "console"],
  tsx: ["js", "mjs", "jsx", "javascript", "ts", "typescript"],
  xml: ["html", "svg"],
  yaml: ["yml"],
};

const theme = createCssVariablesTheme({ name: "tokens", variablePrefix: "--code-" });
const highlighter = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

async function piecesOf({ code, language }: Request): Promise<Reply["pieces"]> {
  const lang = Object.keys(grammars).find((name) => name === language || sameAs[name]?.includes(language));
  const load = lang && grammars[lang];
  if (!load || code.includes("\r")) return [[code]];
  if (!highlighter.getLoadedLanguages().includes(lang)) highlighter.loadLanguageSync((await load()).default);
  const pieces: Reply["pieces"] = [];
  const add = (text: string, color?: string) => {
    const last = pieces.at(-1);
    if (last && (last[1] === color || text.trim() === "")) last[0] += text;
    else pieces.push([text, color]);
  };
  // A language's first line also compiles its patterns, which on a slow computer overruns the usual limit.
  const limits = { tokenizeMaxLineLength: 2000, tokenizeTimeLimit: 10_000 };
  for (const [i, line] of highlighter.codeToTokensBase(code, { lang, theme: "tokens", ...limits }).entries()) {
    if (i > 0) add("\n");
    for (const { content, color } of line) add(content, color === "var(--code-foreground)" ? undefined : color);
  }
  return pieces;
}

self.onmessage = async ({ data }: MessageEvent<Request>) => {
  const reply: Reply = { id: data.id, pieces: await piecesOf(data).catch(() => [[data.code]]) };
  self.postMessage(reply);
};
