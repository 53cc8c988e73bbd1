// Describes or calls one tool. The request is the input. The reply goes to a file, where nothing that the tool prints can reach it.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import module from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { Tool, toolOk } from "./framework.mjs";
import { resolve } from "./resolve.mjs";

const { exit } = process;

/** @param {{ schema?: object, result?: string, error?: string, syntax?: boolean }} reply */
function end(reply) {
  writeFileSync(new URL("reply.json", import.meta.url), JSON.stringify(reply));
  exit(0);
}

/** @param {unknown} thrown */
function fail(thrown) {
  if (!(thrown instanceof Error)) return end({ error: typeof thrown === "string" ? thrown : JSON.stringify(thrown) });
  const ours = new URL(".", import.meta.url).href;
  const frames = (thrown.stack ?? "").split("\n").filter((line) => /^\s+at .*file:/.test(line) && !line.includes(ours));
  const place = /([^/]+):(\d+):\d+\)?$/.exec(frames[0] ?? "");
  const where = place ? ` (${decodeURIComponent(place[1] ?? "")}, line ${place[2]})` : "";
  const cause = thrown.cause instanceof Error ? `: ${thrown.cause.message}` : "";
  end({ error: (thrown.message || thrown.name) + cause + where, syntax: thrown instanceof SyntaxError && !place });
}

/** Each Node has its own way to add a hook. Before 18.19 and 20.6 it takes a flag. */
function hook() {
  const url = new URL("resolve.mjs", import.meta.url).href;
  if (Number.parseInt(process.versions.node, 10) < 18) {
    end({ error: `it needs Node.js 18 or later, and ${process.execPath} is ${process.version}` });
  } else if (module.registerHooks) {
    module.registerHooks({ resolve });
  } else if (module.register) {
    module.register(url);
  } else if (!process.execArgv.includes(url)) {
    const flags = ["--no-warnings", "--experimental-loader", url];
    exit(spawnSync(process.execPath, [...flags, ...process.argv.slice(1)], { stdio: "inherit" }).status ?? 1);
  }
}

async function serve() {
  hook();
  /** @type {{ entry: string, workspace?: string, arguments?: object }} */
  const request = JSON.parse(readFileSync(0, "utf8"));
  if (request.workspace) process.chdir(request.workspace);
  const exported = await import(pathToFileURL(request.entry).href);
  const tool = [exported.default, exported.default?.tool, exported.tool].find((each) => each instanceof Tool);
  if (!tool) return end({ error: "its default export must be new Tool(run, schema), or { tool }" });
  if (typeof tool.fn !== "function") return end({ error: "the first argument of new Tool must be a function" });
  if (!request.arguments) return end({ schema: tool.schema?.function ?? tool.schema ?? {} });
  const result = await tool.fn(request.arguments, { workspace: request.workspace, folder: dirname(request.entry) });
  end({ result: typeof result === "string" ? result : (JSON.stringify(result) ?? toolOk()) });
}

process.on("uncaughtException", fail);
process.on("beforeExit", () => end({ error: "it waits for a promise that nothing will settle" }));
serve().catch(fail);
