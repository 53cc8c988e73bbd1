import { expect } from "@playwright/test";
import { call, say, test } from "./world";

test("a tool and a hook are added in the settings, and take part in a chat", async ({ page, world }) => {
  world.write(".osagent/.tools/torn/manifest.json", "{}");
  await world.openMain();
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Extensions", exact: true }).click();
  await page.getByRole("button", { name: "Start a tool" }).click();
  await page.getByLabel("Name").fill("word_count");
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByLabel("When word_count is called").selectOption("runs");
  await expect.poll(() => world.config().userTools).toEqual({ trusted: ["word_count"] });
  await expect(page.getByText("it needs either an")).toBeVisible();

  await page.getByRole("button", { name: "Add a hook" }).click();
  await page.getByLabel("Command").fill("echo not today >&2; exit 2");
  await page.getByLabel("Only for these tools").fill("script");
  await world.inspect("extensions");
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByText("Before a call to script")).toBeVisible();

  await page.keyboard.press("Escape");
  await world.ask(
    "Count them",
    call(["word_count", { text: "one two" }], ["script", { language: "lua", code: "print(2)" }]),
    say("Two."),
  );
  await expect(page.locator(".tool")).toHaveText([/Word count.*one two/, /Script.*print\(2\).*not run/]);
  await expect(page.getByText("Two.", { exact: true })).toBeVisible();
  expect(world.model.requests[1].messages.at(-2).content).toBe('{"ok":true,"words":2}');
});
