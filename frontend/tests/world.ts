// The real core, in a home folder of its own, with a scripted model.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

export const say = (content) => async (send) => send({ content }, "stop");
export const call =
  (...calls) =>
  async (send) => {
    const tool_calls = calls.map(([name, input], index) => ({
      index,
      function: { name, arguments: JSON.stringify(input) },
    }));
    send({ tool_calls }, "tool_calls");
  };
export const bash = (command) => call(["bash", { command }]);

/** A reply that starts, and ends as the given one does once it is released. */
export function held(start, reply) {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const play = async (send) => {
    send({ content: start });
    await released;
    await reply(send);
  };
  return Object.assign(play, { release });
}

async function startModel() {
  let authorization = "";
  const model = { replies: [], requests: [], strays: [], authorization: () => authorization };
  const server = createServer(async (request, response) => {
    if (request.url === "/v1/models") return response.end('{"data":[{"id":"scripted"}]}');
    if (request.url !== "/v1/chat/completions") {
      model.strays.push(request.url);
      return response.writeHead(404).end();
    }
    authorization = request.headers.authorization;
    model.requests.push(await json(request));
    const reply = model.replies.shift();
    if (!reply) return response.writeHead(400).end('{"error":{"message":"the script has no more replies"}}');
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    await reply((delta, finish_reason, usage) =>
      response.write(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }], usage })}\n\n`),
    );
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { ...model, server, origin: `http://127.0.0.1:${server.address().port}` };
}

export const test = base.extend({
  world: async ({ page }, use, info) => {
    const model = await startModel();
    const home = mkdtempSync("/var/tmp/osagent-test-");
    const data = join(home, ".osagent");
    mkdirSync(data);
    // Where the first screen looks for Ollama and LM Studio.
    const nobody = createServer((_request, response) => response.writeHead(404).end()).unref();
    await once(nobody.listen(0, "127.0.0.1"), "listening");
    const nowhere = `127.0.0.1:${nobody.address().port}`;
    let core: ReturnType<typeof spawn>;
    const world = {
      model,
      /** Added to the environment of the core. */
      environment: {},
      program: "../build/bin/osagent",
      path: (name) => join(home, name),
      write(name, content) {
        mkdirSync(dirname(world.path(name)), { recursive: true });
        writeFileSync(world.path(name), content);
      },
      configPath: join(data, "config.json"),
      configure: (more = {}) =>
        writeFileSync(
          world.configPath,
          JSON.stringify({ model: { url: `${model.origin}/v1`, name: "scripted" }, ...more }),
        ),
      async serve() {
        core = spawn(world.program, ["serve", "--gateway-port", "0"], {
          env: {
            HOME: home,
            PATH: process.env.PATH,
            OLLAMA_HOST: nowhere,
            OSAGENT_LMSTUDIO_HOST: nowhere,
            ...world.environment,
          },
        });
        await once(core.stderr, "data");
        return world.address();
      },
      address: () => JSON.parse(readFileSync(join(data, ".gateway.json"), "utf8")),
      async open() {
        const { url, token } = await world.serve();
        await page.goto("about:blank"); // or a change of the fragment alone would not load the page
        await page.goto(`${url}/?overlay#token=${token}`);
      },
      openMain: async () => world.showMain(await world.serve()),
      async showMain({ url, token }) {
        await page.setViewportSize({ width: 1100, height: 740 });
        await page.goto("about:blank");
        await page.goto(`${url}/#token=${token}`);
        await page.locator("#root > *").first().waitFor(); // it is drawn once it can take a key
      },
      config: () => JSON.parse(readFileSync(world.configPath, "utf8")),
      async call(method, path, body) {
        const { url, token } = world.address();
        const headers = { Authorization: `Bearer ${token}` };
        return (await fetch(url + path, { method, headers, body: body && JSON.stringify(body) })).json();
      },
      async kill(signal: NodeJS.Signals = "SIGKILL") {
        if (core?.kill(signal)) await once(core, "exit");
      },
      async ask(text, ...replies) {
        model.replies.push(...replies);
        await page.getByLabel("Message", { exact: true }).fill(text);
        await page.keyboard.press("Enter");
      },
      /** Checks the screen with axe in both themes. OSAGENT_SCREENSHOTS names a folder for pictures of it. */
      async inspect(name = info.title) {
        for (const colorScheme of ["dark", "light"]) {
          await page.emulateMedia({ colorScheme });
          const folder = process.env.OSAGENT_SCREENSHOTS;
          await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
          if (folder)
            await page
              .locator(".overlay, .window, .doorway")
              .screenshot({ path: join(folder, `${name} ${colorScheme}.png`) });
          const axe = new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).exclude("iframe");
          if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]); // only colours differ
          const { violations } = await axe.setLegacyMode().analyze();
          expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
        }
      },
    };
    world.configure();
    const crashes = [];
    page.on("pageerror", (error) => crashes.push(error));
    await use(world);
    await world.kill();
    model.server.closeAllConnections();
    model.server.close();
    nobody.close();
    rmSync(home, { recursive: true, force: true });
    expect(crashes).toEqual([]);
  },
});
