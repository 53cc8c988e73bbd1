// What a tool gets when it imports "@locailabs/agent-framework".

import { homedir } from "node:os";
import { resolve } from "node:path";

/** @template Input */
export class Tool {
  /**
   * @param {(input: Input, context: { workspace?: string, folder: string }) => unknown} fn
   * @param {{ type?: string, function?: object }} schema
   */
  constructor(fn, schema) {
    this.fn = fn;
    this.schema = schema;
  }
}

export const toolOk = () => JSON.stringify({ ok: true });

/** @param {object} fields */
export const toolOkWith = (fields) => JSON.stringify({ ok: true, ...fields });

/** @param {unknown} reason */
export const toolFail = (reason) =>
  JSON.stringify({ ok: false, error: reason instanceof Error ? reason.message : String(reason) });

/**
 * @param {string} path
 * @param {string} [cwd]
 */
export const resolveAgainstCwd = (path, cwd = process.cwd()) => resolve(cwd, path.replace(/^~(?=$|[/\\])/, homedir));
