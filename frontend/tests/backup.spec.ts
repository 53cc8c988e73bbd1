import { existsSync } from "node:fs";
import { expect } from "@playwright/test";
import { say, test } from "./world";

test("a backup is made, checked, and restored by a restart", async ({ page, world }) => {
  await world.openMain();
  await world.ask("Before the backup", say("Kept"));
  await expect(page.getByText("Kept")).toBeVisible();
  await world.call("POST", "/api/keys", { name: "notes" });
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByText("Backup", { exact: true }).click();
  await page.getByLabel("Save a backup").fill("~/mine.zip");
  await page.getByRole("button", { name: "Back up" }).click();
  await expect(page.getByText(/^Saved \d+ files .* to ~\/mine.zip/)).toBeVisible();
  world.write(".osagent/later.txt", "made after the backup");

  await page.getByLabel("Restore a backup").fill("~/.osagent/later.txt");
  await page.getByRole("button", { name: "Check" }).click();
  await expect(page.getByRole("alert")).toContainText("not a backup of OSagent");
  await page.getByLabel("Restore a backup").fill("~/mine.zip");
  await page.getByRole("button", { name: "Check" }).click();
  await expect(page.getByText(/holds 1 chat/)).toBeVisible();
  await world.inspect("a staged backup");

  await page.getByRole("button", { name: "Restore and restart" }).click();
  await expect.poll(() => world.call("GET", "/api/status").catch(() => ({}))).toMatchObject({ justRestored: true });
  expect(existsSync(world.path(".osagent/later.txt"))).toBe(false);
  await world.showMain(world.address());
  await expect(page.getByRole("status").filter({ hasText: "Restored" })).toContainText("the API key for notes");
  await expect(page.getByText("Before the backup").first()).toBeVisible();
  if (process.env.OSAGENT_SCREENSHOTS) await world.inspect("a restored backup");
});
