import { readFileSync, rmSync } from "node:fs";
import { expect } from "@playwright/test";
import { say, test } from "./world";

test("a provider is tested, saved, edited and removed, and its key never comes back", async ({ page, world }) => {
  const key = "sk-0123456789-secret";
  const received = [];
  page.on("response", (response) => received.push(response.text().catch(() => "")));
  rmSync(world.configPath);
  await world.openMain();
  await page.getByRole("button", { name: "Use a key" }).click();
  await page.getByRole("button", { name: "Test" }).click();
  await expect(page.getByRole("alert")).toContainText("OpenAI needs an API key");
  await expect(page.getByLabel("API key")).toBeFocused();
  await world.inspect("provider without a key");

  await page.getByLabel("Service").selectOption("Another server");
  await page.getByLabel("Address").fill(world.model.origin);
  await page.getByLabel("API key").fill(key);
  world.model.replies.push(say("OK"), say("OK"));
  await page.getByRole("button", { name: "Test" }).click();
  await expect(page.getByRole("status")).toContainText("scripted answered in");
  await expect(page.getByLabel("Address")).toHaveValue(`${world.model.origin}/v1`);
  await world.inspect("provider tested");
  await page.getByRole("button", { name: "Connect" }).click();
  await page.getByRole("button", { name: "scripted · on this computer" }).click();
  await page.getByRole("option", { name: "Download a model" }).click();

  await page.getByLabel("Thinking").selectOption("High");
  await page.getByRole("button", { name: "Providers" }).click();
  await page.getByRole("button", { name: "Edit" }).click();
  await expect(page.getByLabel("API key")).toHaveAttribute("placeholder", /only you can read/);
  await page.getByLabel("Model", { exact: true }).fill("unlisted");
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.getByRole("button", { name: "Save anyway" }).click();
  await expect(page.getByText("unlisted · on this computer")).toBeVisible();
  await world.inspect("providers");
  await page.getByRole("button", { name: "Back to chats" }).click();
  await world.ask("hi", say("Hello"));
  await expect(page.getByText("Hello")).toBeVisible();
  expect(world.model.requests.at(-1)).toMatchObject({ model: "unlisted", reasoning_effort: "high" });
  expect(world.model.authorization()).toBe(`Bearer ${key}`);
  expect(readFileSync(world.configPath, "utf8") + (await Promise.all(received))).not.toContain(key);

  await page.getByRole("button", { name: "unlisted · on this computer" }).click();
  await page.getByRole("option", { name: "Connect to a server" }).click();
  await page.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Delete it and its key" }).click();
  await expect(page.getByRole("button", { name: "Edit" })).toHaveCount(0);
  expect(readFileSync(world.path(".osagent/.secrets.json"), "utf8")).not.toContain(key);
});
