import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { say, test } from "./world";

test("a running LM Studio is one click from a working chat", async ({ page, world }) => {
  rmSync(world.configPath);
  world.environment = { OSAGENT_LMSTUDIO_HOST: world.model.origin };
  world.model.replies.push(say("OK"));
  await world.open();
  await expect(page.getByText("LM Studio is running here")).toBeVisible();
  await world.inspect();
  await page.getByRole("button", { name: "Use LM Studio" }).click();
  await world.ask("hi", say("Hello"));
  await expect(page.getByText("Hello")).toBeVisible();
});

test("a broken config is named, and neither it nor the draft is lost", async ({ page, world }) => {
  writeFileSync(world.configPath, "{\n oops");
  await world.open();
  await world.ask("keep me");
  await expect(page.getByRole("alert")).toContainText("line 2");
  await world.inspect();
  expect(readFileSync(world.configPath, "utf8")).toBe("{\n oops");
  world.configure();
  await page.getByRole("button", { name: "Check again" }).click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.getByLabel("Message")).toHaveValue("keep me");
});
