import { expect } from "@playwright/test";
import { bash, call, say, test } from "./world";

test("an agent is made and chosen, and a sub-agent's steps show inside its call", async ({ page, world }) => {
  await world.openMain();
  await page.keyboard.press("Control+,");
  await page.getByRole("button", { name: "Agents", exact: true }).click();
  await page.getByRole("button", { name: "Add an agent" }).click();
  await page.getByLabel("Name").fill("Copy Editor");
  await page.getByLabel("Good for").fill("Checking my drafts");
  await page.getByLabel("Persona").fill("You are exacting.");
  await page.getByRole("combobox", { name: "Memory" }).selectOption("own");
  await world.inspect("agent form");
  await page.getByRole("button", { name: "Save" }).click();

  await page.getByRole("button", { name: "Remove copy-editor" }).click();
  await expect(page.getByText("None yet.")).toBeVisible();
  await expect(page.getByText("copy-editor.yaml, by you")).toHaveCount(2);
  await page.getByText("copy-editor.yaml, by you").first().click();
  await page.getByRole("button", { name: "Take this back" }).first().click();
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export copy-editor" }).click();
  expect((await saved).suggestedFilename()).toBe("copy-editor.yaml");

  await page.getByRole("button", { name: "Chat with copy-editor" }).click();
  await expect(page.getByRole("button", { name: "copy-editor", exact: true })).toBeVisible();
  await world.ask(
    "I write British English. Count the words.",
    call(["memory", { action: "add", text: "Writes British English" }]),
    call(["run_subagent", { task: "Count the words in the draft" }]),
    bash("echo one two > draft.txt"),
    bash("wc -w absent.txt"),
    say("Two words."),
    say("The draft has two words."),
  );
  await expect(page.getByRole("region", { name: "Receipt" })).toContainText("draft.txt");
  await expect(page.locator(".tool-steps .tool")).toHaveText([/echo one two/, /wc -w absent.txt.*exit code 1/]);
  await world.inspect("sub-agent");
  await page.getByRole("button", { name: "copy-editor" }).click();
  await expect(page.getByRole("option", { name: /copy-editor.*In use/ })).toBeVisible();
  await world.inspect("agent picker");
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+,");
  await page.getByRole("button", { name: "Memory", exact: true }).click();
  await expect(page.getByRole("textbox", { name: "About you" })).toHaveValue("");
  await page.getByLabel("Whose memory").selectOption("copy-editor");
  await expect(page.getByRole("textbox", { name: "About you" })).toHaveValue("- Writes British English\n");
});
