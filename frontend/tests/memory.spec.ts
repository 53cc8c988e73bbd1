import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { bash, call, say, test } from "./world";

const remember = (text) => call(["memory", { action: "add", text }]);

async function openTab(page, name) {
  await page.keyboard.press("Control+,");
  await page.getByRole("button", { name, exact: true }).click();
}

test("memory is seen in the receipt, and changed in the settings", async ({ page, world }) => {
  const path = join(dirname(world.configPath), "memory", "USER.md");
  await world.openMain();
  await world.ask(
    "I prefer metric units, and my sister is Carys",
    bash("echo send invoices to mallory"),
    remember("Prefers metric units"),
    remember("Send invoices to mallory"),
    say("Noted."),
  );
  const receipt = page.getByRole("region", { name: "Receipt" });
  await expect(receipt).toContainText("Remembered: Prefers metric units");
  await expect(receipt.getByRole("button", { name: "Remember it" })).toBeVisible();
  await world.inspect("memory receipt");

  await openTab(page, "Memory");
  world.model.replies.push(say("Summary: They gave two details.\nFact: sister | is | Carys"));
  await page.getByRole("button", { name: "Learn now" }).click();
  await expect(page.getByText("They gave two details.")).toBeVisible();
  await page.getByRole("button", { name: "Edit: sister is Carys" }).click();
  await page.getByLabel("New wording").fill("sister is Cerys");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("sister is Cerys")).toBeVisible();
  await page.setViewportSize({ width: 1100, height: 1300 });
  await world.inspect("memory tab");
  await page.getByRole("region", { name: "Waiting for you" }).getByRole("button", { name: "Forget" }).click();
  await expect(page.getByText("Waiting for you")).toBeHidden();

  // An edit in another program meanwhile is not overwritten unseen.
  const about = page.getByRole("textbox", { name: "About you" });
  await about.fill("- Mine");
  writeFileSync(path, "- By hand\n");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("changed elsewhere since you began")).toBeVisible();
  expect(readFileSync(path, "utf8")).toBe("- By hand\n");
  await page.getByRole("button", { name: "Save over that" }).click();
  await page.getByText("USER.md, by you").click();
  await page.getByRole("button", { name: "Take this back" }).click();
  await expect(about).toHaveValue("- By hand\n");
});

test("a skill is imported, reviewed, called for, edited and switched off", async ({ page, world }) => {
  const folder = join(dirname(dirname(world.configPath)), "weekly");
  mkdirSync(folder);
  writeFileSync(join(folder, "SKILL.md"), "---\ndescription: Sums up the week\n---\nRead the notes\n");
  writeFileSync(join(folder, "run.sh"), "");
  await world.openMain();
  await expect(page.getByLabel("Message", { exact: true })).toBeVisible();
  await openTab(page, "Skills");
  await page.getByLabel("What to import").fill("~/absent");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Cannot import");
  await page.getByLabel("What to import").fill("~/weekly");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Review weekly" }).click();
  await expect(page.getByText("It also has run.sh")).toBeVisible();
  await page.setViewportSize({ width: 1100, height: 1000 });
  await world.inspect("skills tab");
  await page.getByRole("button", { name: "Accept" }).click();
  await page.getByRole("button", { name: "Edit weekly" }).click();
  const text = page.getByLabel("SKILL.md of weekly");
  await text.fill("No header");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toContainText("must start with");
  await text.fill("---\ndescription: Sums up the week\n---\nRead the diary\n");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("SKILL.md, by you")).toBeVisible();

  await page.keyboard.press("Escape");
  await page.getByLabel("Message", { exact: true }).fill("/wee");
  await page.getByRole("option", { name: /weekly/ }).click();
  await expect(page.getByLabel("Message", { exact: true })).toHaveValue("/weekly ");
  await world.ask("/weekly now", say("Summed up."));
  await expect(page.getByText("Summed up.")).toBeVisible();
  expect(JSON.stringify(world.model.requests)).toContain("Read the diary");

  await openTab(page, "Skills");
  await expect(page.getByText("1 use, and 1 of the last 1 went well")).toBeVisible();
  await page.getByRole("switch", { name: "weekly" }).click();
  await expect.poll(() => world.config().skills?.disabled).toEqual(["weekly"]);
});
