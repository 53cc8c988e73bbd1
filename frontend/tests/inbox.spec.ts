import { existsSync } from "node:fs";
import { expect } from "@playwright/test";
import { bash, call, say, test } from "./world";

test("the inbox takes answers, undoes a run, and clears what is seen", async ({ page, world }) => {
  await world.openMain();
  const button = page.getByRole("navigation").getByRole("button", { name: /^Inbox/ });
  await button.click();
  await expect(page.getByText("Nothing needs you.")).toBeVisible();

  world.write("notes/week.md", "Monday");
  const schedule = { when: "every 30 days", heartbeat: true };
  const plan = { name: "Weekly notes", prompt: "Sum up the week.", workspace: world.path("notes"), schedule };
  const { id } = await world.call("POST", "/api/automations", plan);
  let count = 0;
  for (const replies of [
    [call(["clarify", { question: "Which week?" }])],
    [call(["write_file", { path: world.path("copy/summary.md"), content: "Calm" }])],
    [bash("echo Calm > summary.md"), say("It was a <b>calm</b> week.")],
  ]) {
    world.model.replies.push(...replies);
    await world.call("POST", `/api/automations/${id}/runs`);
    await expect(button).toHaveText(`Inbox ${++count}`);
  }
  await expect(page.getByRole("region", { name: "Receipt" })).toContainText("summary.md");
  await world.inspect("inbox");

  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(page.getByText("1 change undone")).toBeVisible();
  expect(existsSync(world.path("notes/summary.md"))).toBe(false);

  world.model.replies.push(say("No copy was made."));
  await page.getByRole("button", { name: "Don’t allow" }).click();
  await expect(page.getByText("No copy was made.")).toBeVisible();
  world.model.replies.push(say("Week 52 is summed up."));
  await page.getByLabel("Your answer", { exact: true }).fill("52");
  await page.keyboard.press("Enter");
  await page.getByRole("article").filter({ hasText: "Week 52" }).getByRole("button", { name: "Open" }).click();
  await expect(page.getByRole("region", { name: "What its trigger added" })).toContainText("NOTHING NEW");
  await expect(button).toHaveText("Inbox 2");
  await world.inspect("a run of an automation");
  await page.getByText("A run of").getByRole("button").click();
  await expect(page.getByRole("region", { name: "History" })).toBeVisible();

  await button.click();
  await page.getByRole("button", { name: "Mark all as seen" }).click();
  await expect(button).toHaveText("Inbox");
  await page.getByRole("button", { name: "Dismiss", exact: true }).first().click();
  await expect(page.getByRole("article")).toHaveCount(2);
  await page.getByRole("button", { name: "Dismiss all" }).click();
  await expect(page.getByText("Nothing needs you.")).toBeVisible();
});
