import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { say, test } from "./world";

test("a damaged chat says so, and the next start sets its database aside", async ({ page, world }) => {
  await world.openMain();
  await world.ask("First task", say("Done with it"));
  await expect(page.getByText("Done with it")).toBeVisible();
  await world.kill("SIGTERM");
  const path = world.path(".osagent/.osagent.db");
  const file = readFileSync(path);
  const start = Math.floor(file.indexOf('"text":"First task"') / 4096) * 4096;
  writeFileSync(path, file.fill("rubbish ", start, start + 4096));

  await world.openMain();
  await page.getByText("First task").first().click();
  await expect(page.getByRole("alert")).toContainText("is damaged. Quit OSagent");
  await world.kill();
  await world.openMain();
  await expect(page.getByRole("alert")).toContainText("The chat database was damaged, and is kept as");
  await world.inspect("a database set aside");
  await page.getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByRole("alert")).toHaveCount(0);
});
