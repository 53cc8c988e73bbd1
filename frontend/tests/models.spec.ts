import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { test } from "./world";

/** A GGUF header with no keys, and padding for weights. */
const gguf = Buffer.concat([Buffer.from("GGUF\x03"), Buffer.alloc(1 << 20)]);

/** The hub and llama.cpp's release host. A download that is not resumed stalls at 40%. */
async function startHosts(release) {
  const requests = [];
  const server = createServer(({ url, headers }, response) => {
    requests.push(url);
    const lfs = { oid: createHash("sha256").update(gguf).digest("hex") };
    if (url.startsWith("/releases/")) return response.writeHead(200, { "Content-Length": release.length }).end(release);
    if (!url.includes("/acme/tiny/")) return response.writeHead(403, { "X-Error-Code": "GatedRepo" }).end();
    if (url.includes("/revision/")) return response.end('{"sha":"abc"}');
    if (url.includes("/tree/")) return response.end(JSON.stringify([{ path: "tiny.gguf", size: gguf.length, lfs }]));
    const from = Number(headers.range?.match(/\d+/)[0] ?? 0);
    if (from === 0) return response.write(gguf.subarray(0, 400 << 10));
    response.writeHead(206, { "Content-Range": `bytes ${from}-${gguf.length - 1}/${gguf.length}` });
    response.end(gguf.subarray(from));
  }).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { requests, origin: `http://127.0.0.1:${server.address().port}` };
}

test("from nothing, a model and llama.cpp arrive through a pause and a restart", async ({ page, world }) => {
  rmSync(world.configPath);
  world.write("release/llama-server", "#!/bin/sh\n");
  chmodSync(world.path("release/llama-server"), 0o755);
  const { origin, requests } = await startHosts(execFileSync("tar", ["-cz", "-C", world.path(""), "release"]));
  world.environment = { PATH: world.path("none"), HF_ENDPOINT: origin, OSAGENT_LLAMA_RELEASES: `${origin}/releases` };
  await world.open();
  await expect(page.getByText("also installs llama.cpp")).toBeVisible();
  await expect(page.getByLabel("GGUF file")).toBeFocused();
  expect(requests).toEqual([]);
  await page.getByRole("button", { name: "Download and use" }).first().click();
  await expect(page.getByRole("alert")).toContainText("-GGUF is gated");
  await world.inspect("models at first");

  await page.getByText("More models").click();
  await page.getByLabel("Any model on Hugging Face").fill("acme/tiny");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Downloading · 400 KB of 1 MB")).toBeVisible();
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByText("Paused · 400 KB of 1 MB")).toBeVisible();
  await world.inspect("models paused");

  await world.kill();
  world.write(".osagent/.models/other.gguf", "<html>");
  await world.open();
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByLabel("Message")).toBeVisible();
  const installed = world.path(".osagent/.models/acme/tiny/tiny.gguf");
  expect(readFileSync(installed).equals(gguf)).toBe(true);

  world.write(".osagent/.models/other.gguf", gguf);
  const row = (title) => page.getByRole("listitem").filter({ hasText: title });
  await page.getByRole("button", { name: "tiny · on this computer" }).click();
  await row("other").getByRole("button", { name: "Use" }).click();
  await page.getByRole("button", { name: "other · on this computer" }).click();
  await expect(row("other")).toContainText("In use");
  await row("tiny").getByRole("button", { name: "Remove" }).click();
  await world.inspect("models installed");
  await page.keyboard.press("Enter");
  await expect(row("tiny")).toHaveCount(0);
  expect(existsSync(installed)).toBe(false);
});
