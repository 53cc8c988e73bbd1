// A module hook that leads the framework's name to our own file.

/** @type {import("node:module").ResolveHookSync} */
export const resolve = (specifier, context, next) =>
  specifier === "@locailabs/agent-framework"
    ? { url: new URL("framework.mjs", import.meta.url).href, format: "module", shortCircuit: true }
    : next(specifier, context);
