import { expect } from "@playwright/test";
import { say, test } from "./world";

test("settings apply at once, and follow a hand edit", async ({ page, world }) => {
  const tab = (name) => page.getByRole("navigation").getByRole("button", { name }).click();
  await world.openMain();
  await page.keyboard.press("Control+,");
  await page.getByRole("button", { name: /Change the hotkey/ }).click();
  await page.keyboard.press("Shift+A");
  await expect(page.getByRole("alert")).toContainText("would stop that key from typing");
  await world.inspect("general");
  await page.getByRole("button", { name: /Change the hotkey/ }).click();
  await page.keyboard.press("Control+Alt+K");
  await expect.poll(() => world.config().hotkey).toBe("Ctrl+Alt+K");
  await page.getByLabel("Dark").check();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.getByLabel("Keep the overlay ready").uncheck();
  await expect.poll(() => world.config().desktop).toEqual({ theme: "dark", keepOverlayReady: false });

  world.configure({ desktop: { notifications: false }, undo: { keepDays: 11 } });
  await expect(page.getByLabel("Notifications")).not.toBeChecked();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");

  await tab("Safety");
  await expect(page.getByLabel("Keep them for")).toHaveValue("11");
  await page.getByLabel("Another folder").fill("projects");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("must be a full path");
  await page.getByLabel("Another folder").fill("~/projects");
  await page.keyboard.press("Enter");
  await page.getByLabel("Let every command use the network").check();
  await expect.poll(() => world.config().sandbox).toEqual({ writablePaths: ["~/projects"], allowNetwork: true });
  await world.inspect("safety");

  await tab("Tools");
  await page
    .locator(".setting", { has: page.getByText("bash", { exact: true }) })
    .getByRole("switch")
    .uncheck();
  await page.getByLabel("Ask me about").selectOption("confirm");
  await expect.poll(() => world.config().tools).toEqual({ disabled: ["bash"], policy: "confirm" });
  await world.inspect("tools");

  await tab("Diagnostics");
  await expect(page.locator(".check", { hasText: "Node" }).getByRole("img", { name: "Fine" })).toBeVisible();
  await world.inspect("diagnostics");

  await tab("Back to chats");
  await expect(page.getByRole("button", { name: "Network on" })).toBeVisible();
  await world.ask("hi", say("Hello"));
  await expect(page.getByText("Hello")).toBeVisible();
  expect(world.model.requests[0].tools.map((tool) => tool.function.name)).not.toContain("bash");
});
