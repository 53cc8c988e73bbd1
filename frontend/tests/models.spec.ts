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
  for (const folder of ["Downloads", "Documents"]) world.write(`${folder}/file`, "");
  await world.openMain();
  await expect(page.getByText("also installs llama.cpp")).toBeVisible();
  expect(requests).toEqual([]);
  await world.inspect("welcome");
  await page.getByRole("button", { name: "Download", exact: true }).click();
  await expect(page.getByRole("alert")).toContainText("-GGUF is gated");

  await page.getByRole("button", { name: "Choose another model" }).click();
  await page.getByLabel("GGUF file").fill("/absent/model.gguf");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("no model file at /absent/model.gguf");
  await page.getByLabel("Any model on Hugging Face").fill("acme/tiny");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Downloading · 400 KB of 1 MB")).toBeVisible();
  await world.inspect("models");

  await page.getByRole("button", { name: "Back to chats" }).click();
  await page.getByLabel("Downloads", { exact: true }).click();
  await expect(page.getByLabel("Downloads", { exact: true })).toBeChecked();
  expect(await world.call("GET", "/api/grants")).toMatchObject([{ permission: { subject: world.path("Downloads") } }]);
  await page.getByRole("button", { name: /Sort my Downloads/ }).click();
  await world.inspect("downloading");
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByText("Paused · 400 KB of 1 MB")).toBeVisible();
  await expect.poll(async () => (await world.call("GET", "/api/drafts/main")).text).toContain("Sort my");

  await world.kill();
  await world.openMain();
  await page.getByRole("button", { name: "Resume" }).click();
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await expect(page.getByLabel("Message")).toHaveValue(/Sort my Downloads/);
  const installed = world.path(".osagent/.models/acme/tiny/tiny.gguf");
  expect(readFileSync(installed).equals(gguf)).toBe(true);

  world.write(".osagent/.models/other.gguf", gguf);
  await page.getByRole("button", { name: "tiny · on this computer" }).click();
  await expect(page.getByRole("option", { name: /tiny.*In use/ })).toBeVisible();
  await world.inspect("model picker");
  await page.keyboard.type("other");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "other · on this computer" }).click();
  await page.getByRole("option", { name: "Download a model" }).click();
  const tiny = page.locator(".setting").filter({ hasText: "tiny" });
  await tiny.getByRole("button", { name: "Remove" }).click();
  await page.keyboard.press("Enter");
  await expect(tiny).toHaveCount(0);
  expect(existsSync(installed)).toBe(false);
});
