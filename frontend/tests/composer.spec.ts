import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { bash, held, say, test } from "./world";

test("a message typed mid-run joins at the next step, unless it is taken back", async ({ page, world }) => {
  const working = held("On it.", bash("true"));
  const counting = held("Counted ", async (send) => {
    await new Promise((resolve) => setTimeout(resolve, 50)); // a reply that comes in one piece has no speed
    const usage = { prompt_tokens: 32000, completion_tokens: 768, prompt_tokens_details: { cached_tokens: 24000 } };
    send({ content: "them." }, "stop", usage);
  });
  await world.open();
  await world.ask("Count the files", working, counting);
  await expect(page.getByText("On it.")).toBeVisible();
  await expect(page.getByLabel("Message")).toHaveValue("");
  await world.ask("never mind");
  await page.getByRole("button", { name: "Take it back" }).click();
  await expect(page.getByLabel("Message")).toHaveValue("never mind");
  await world.ask("only the PDFs");
  await expect(page.getByText("Joins at the next step")).toBeVisible();
  await world.inspect("queued");
  working.release();
  await expect(page.getByRole("log")).toContainText("Counted");
  counting.release();
  await expect(page.getByText("Counted them.")).toBeVisible();
  const sent = JSON.stringify(world.model.requests[1].messages);
  expect([sent.includes("only the PDFs"), sent.includes("never mind")]).toEqual([true, false]);
  await expect(page.locator(".meter")).toHaveText(/^50% · 75% cached · \d+ tokens\/s$/);
});

test("trying again keeps what was added mid-run, and a draft stays with its folder", async ({ page, world }) => {
  const slow = held("On it.", bash("true"));
  world.write("Documents/a.txt", "");
  await world.openMain();
  await world.ask("Clean up", slow);
  await expect(page.getByText("On it.")).toBeVisible();
  await expect(page.getByLabel("Message")).toHaveValue("");
  await world.ask("Keep the PDFs");
  await expect(page.getByText("Joins at the next step")).toBeVisible();
  slow.release();
  await expect(page.getByRole("alert")).toContainText("no more replies");
  world.model.replies.push(say("Kept."));
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("log")).toHaveText(/^Clean up\s+Keep the PDFsKept\.$/);

  await page.keyboard.type("a long thought");
  await page.keyboard.press("Control+o");
  await page.getByRole("option", { name: /^Documents/ }).click();
  await expect(page.getByRole("button", { name: "Draft in Documents", exact: true })).toBeVisible();
  await page.keyboard.press("Control+n");
  await expect(page.getByLabel("Message")).toHaveValue("");
  await page.getByRole("button", { name: "Draft in Documents", exact: true }).click();
  await expect(page.getByLabel("Message")).toHaveValue("a long thought");
});

test("a message is edited and resent, and an answer tried again, by keyboard", async ({ page, world }) => {
  await world.open();
  await world.ask("first", say("One"));
  await expect(page.getByText("One")).toBeVisible();
  await expect(page.getByRole("button", { name: "Try again" })).toBeVisible();
  await expect(page.getByLabel("Message")).toHaveValue("");
  await world.ask("secnod", bash("touch made"), say("Two"));
  await expect(page.getByRole("button", { name: "Try again" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Receipt" })).toBeVisible();
  await page.keyboard.press("ArrowUp");
  await expect(page.getByText("Files that it has changed stay so")).toBeVisible();
  await world.inspect("editing");
  world.model.replies.push(say("Three"), say("Four"));
  await page.getByLabel("Edited text").fill("second");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toHaveText("firstOnesecondThree");
  await expect(page.getByRole("button", { name: "Try again" })).toBeVisible();
  await page.keyboard.type("/ret");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toHaveText("firstOnesecondFour");
  await page.reload();
  await expect(page.getByRole("log")).toHaveText("firstOnesecondFour");
  expect(JSON.stringify(world.model.requests.at(-1).messages)).not.toMatch(/secnod|Three/);
});

test("files come by @, picker, paste, drop and clipboard, and the draft survives", async ({ page, world, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  world.write("Documents/budget 2026.csv", "a,b");
  await world.open();
  const message = page.getByLabel("Message");
  const chips = page.locator(".composer").getByRole("listitem");
  await message.pressSequentially("/");
  await expect(page.getByRole("option", { name: /New chat/ })).toBeVisible();
  await world.inspect("commands");
  await message.fill("Compare @budg");
  await expect(page.getByRole("option", { name: /budget 2026.csv/ })).toBeVisible();
  await world.inspect("files");
  await page.keyboard.press("Enter");

  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Attach files" }).click();
  await (await chooser).setFiles({ name: "picked.txt", mimeType: "text/plain", buffer: Buffer.from("picked") });
  await expect(chips).toHaveCount(2);
  await message.evaluate((field) => {
    const carrying = (name) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([name], name));
      return transfer;
    };
    field.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData: carrying("pasted.txt") }));
    field.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer: carrying("dropped.txt") }));
    return navigator.clipboard.writeText("copied words");
  });
  await page.keyboard.press("Control+Shift+V");
  await expect(chips).toHaveCount(5);
  await page.getByRole("button", { name: "Remove picked.txt" }).click();
  await expect.poll(async () => (await world.call("GET", "/api/drafts/overlay")).attachments).toHaveLength(4);
  await page.reload();
  await expect(message).toHaveValue("Compare budget 2026.csv ");
  await world.inspect("attachments");

  world.model.replies.push(say("Compared"));
  await page.keyboard.press("Enter");
  await expect(page.getByText("Compared")).toBeVisible();
  const paths = [...world.model.requests[0].messages[1].content.matchAll(/\[Attached: (.*)\]/g)];
  const contents = paths.map(([, path]) => readFileSync(path, "utf8"));
  expect(contents.sort()).toEqual(["a,b", "copied words", "dropped.txt", "pasted.txt"]);
});

test("the overlay starts anew after a while, goes back on a key, and moves to the main window", async ({
  page,
  world,
}) => {
  await world.open();
  await world.ask("remember this", say("Noted"));
  await expect(page.getByRole("button", { name: "Try again" })).toBeVisible();
  await page.clock.setFixedTime(Date.now() + 11 * 60_000);
  await page.reload();
  await expect(page.getByPlaceholder("Ask OSagent to do something")).toBeFocused();
  await world.inspect("empty overlay");
  await page.keyboard.press("Control+p");
  await expect(page.getByRole("button", { name: "Pin on top" })).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("Control+l");
  await expect(page.getByText("Noted")).toBeVisible();
  await page.keyboard.type("and then");
  await page.keyboard.press("Control+m");
  await expect(page.getByRole("heading", { name: "remember this" })).toBeVisible();
  await expect(page.getByLabel("Message")).toHaveValue("and then");
});
