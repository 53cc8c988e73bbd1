import { expect } from "@playwright/test";
import { bash, say, test } from "./world";

test("a run is opened, replayed, priced and searched for", async ({ page, world }) => {
  await world.openMain();
  await world.ask("Show the token", bash("sleep 0.2; echo API_TOKEN=abc123def456"), (send) => {
    const usage = { prompt_tokens: 1200, completion_tokens: 80, prompt_tokens_details: { cached_tokens: 900 } };
    send({ content: "It is shown." }, "stop", usage);
  });
  await expect(page.getByText("It is shown.")).toBeVisible();

  await page.getByRole("button", { name: "Activity" }).click();
  await expect(page.getByRole("button", { name: /Show the token.*cost unknown/ })).toBeVisible();
  await page.getByRole("button", { name: /Show the token.*cost unknown/ }).click();
  const steps = page.getByRole("region", { name: "Waterfall" }).locator("summary");
  await expect(steps).toHaveCount(3);
  await steps.last().click();
  await expect(page.getByRole("region", { name: "tool", exact: true })).toHaveText("[OK]\nAPI_TOKEN=[secret]");
  await world.inspect("activity run");
  await steps.last().click();
  await page.getByRole("button", { name: "Replay" }).click();
  await expect(page.getByText("The same as the record: 2 model calls and 1 tool call.")).toBeVisible();
  world.model.replies.push(bash("env"), say("It is shown."));
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(page.getByText("did the same in 1 of 2 steps")).toBeVisible();
  await world.inspect("activity replay");

  await page.getByRole("button", { name: "All runs" }).click();
  await page.getByText("Usage").click();
  await expect(page.locator(".totals")).toContainText("Costunknown");
  const model = page.getByLabel("Model", { exact: true });
  await model.fill((await model.getAttribute("placeholder")) ?? "");
  await page.getByLabel("Price in").fill("3");
  await page.getByLabel("Price out").fill("15");
  await page.getByRole("button", { name: "Set price" }).click();
  await expect(page.locator(".totals")).toContainText("Cost$0.0048 + unknown");
  await world.inspect("activity usage");

  await page.getByText("Audit log").click();
  await page.getByRole("searchbox", { name: "Search the audit log" }).fill("nothing");
  await expect(page.getByText("No call fits.")).toBeVisible();
  await page.getByRole("searchbox", { name: "Search the audit log" }).fill("SLEEP");
  await page.locator(".unfolding summary").click();
  await expect(page.getByText("policy:auto")).toBeVisible();
  await world.inspect("activity audit");
});
