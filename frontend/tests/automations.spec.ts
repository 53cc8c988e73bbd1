import { expect } from "@playwright/test";
import { bash, say, test } from "./world";

test("a schedule is made, run, edited, paused and removed", async ({ page, world }) => {
  await world.openMain();
  await page.getByRole("button", { name: "Automations" }).click();
  await expect(page.getByText("None yet.")).toBeVisible();
  await world.inspect("no automations");

  await page.getByRole("button", { name: /^Schedule/ }).click();
  await page.getByLabel("Name").fill("Weekly notes");
  await page.getByLabel("When").fill("every other Friday");
  await expect(page.getByRole("status")).toContainText('"other" is not understood');
  await page.getByLabel("When").fill("every Friday at five");
  await page.getByLabel("Time zone").fill("Asia/Tokyo");
  await expect(page.getByRole("status")).toContainText(/Every Friday at 17:00, Asia\/Tokyo time\. Next: .* at 17:00;/);
  await page.getByLabel("What to do").fill("Summarise this week’s notes.");
  await page.getByLabel("Works in", { exact: true }).fill("~/nowhere");
  await page.getByText("Limits and policies").click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toContainText("nowhere is not");
  await world.inspect("schedule form");
  await page.getByLabel("Works in", { exact: true }).fill("");
  await page.getByRole("button", { name: "Save" }).click();

  await page.getByLabel("What to allow").selectOption("host");
  await page.getByLabel("Host").fill("Example.org");
  await page.getByRole("button", { name: "Allow", exact: true }).click();
  world.model.replies.push(bash("echo hi > summary.md"), say("The summary is written."));
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(page.getByRole("region", { name: "History" })).toContainText(/1 change.*The summary is written.*Done/);
  await world.inspect("automation");

  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("When").fill("every 2 hours");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Revoke: reach example.org" }).click();
  await page.getByRole("region", { name: "History" }).getByRole("button", { name: "Open" }).click();
  await expect(page.getByRole("region", { name: "Receipt" })).toContainText("summary.md");

  await page.getByRole("button", { name: "Automations", exact: true }).click();
  await expect(page.getByText(/Every 2 hours · next/)).toBeVisible();
  await world.inspect("automations");
  await page.getByRole("switch", { name: "Weekly notes is on" }).click();
  await page.getByText("Every 2 hours · paused").click();
  await page.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove it and its history" }).click();
  await expect(page.getByText("None yet.")).toBeVisible();
});
