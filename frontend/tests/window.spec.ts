import { existsSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { bash, call, held, say, test } from "./world";

test("chats run side by side, and are searched, renamed, pinned, exported, archived and deleted", async ({
  page,
  world,
}) => {
  const slow = held("Thinking it over.", say(" Done at last."));
  const list = page.getByRole("navigation", { name: "Chats" });
  const choose = async (title, item) => {
    await list.getByRole("button", { name: `Options for ${title}` }).click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  await world.openMain();
  await expect(page.getByText("Your chats will be listed here.")).toBeVisible();
  await world.inspect("start");
  await world.ask("Plan the trip", slow);
  await expect(page.getByText("Thinking it over.")).toBeVisible();
  await page.keyboard.type("half a thought");
  await page.keyboard.press("Control+n");
  await expect(page.getByLabel("Message")).toHaveValue("");
  await world.ask("Find a recipe", say("Try 麻婆豆腐 tonight."));
  await expect(page.getByText("Try 麻婆豆腐")).toBeVisible();
  await list.getByRole("button", { name: "Plan the trip Working" }).click();
  slow.release();
  await expect(page.getByText("Done at last.")).toBeVisible();
  await expect(page.getByLabel("Message")).toHaveValue("half a thought");

  await choose("Plan the trip", "Rename");
  await page.getByLabel("Chat’s name").fill("Lisbon");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Lisbon" })).toBeVisible();
  await choose("Find a recipe", "Pin");
  await expect(list.locator(".chat-list")).toHaveText(/^PinnedFind a recipe(Today|Yesterday)Lisbon$/);
  await list.getByRole("button", { name: "Options for Lisbon" }).click();
  await world.inspect("chat menu");
  const saving = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export" }).click();
  expect(readFileSync(await (await saving).path(), "utf8")).toContain("Done at last.");

  await page.getByLabel("Search chats").fill("豆腐");
  await expect(list.locator(".chat-list")).toHaveText(/^FoundFind a recipe.*豆腐 tonight\.$/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+k");
  await world.inspect("palette");
  await page.keyboard.type("tonight");
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Find a recipe" })).toBeVisible();

  await choose("Lisbon", "Archive");
  await expect(list.locator(".chat-list")).toHaveText("PinnedFind a recipe");
  await choose("Find a recipe", "Delete");
  await world.inspect("delete");
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByText("What should we do?")).toBeVisible();
  await page.getByRole("button", { name: "Archived chats" }).click();
  await expect(list.locator(".chat-list")).toHaveText("ArchivedLisbon");
});

test("the Changes panel undoes any chat's run, also in a narrow window", async ({ page, world }) => {
  world.write("Documents/old.txt", "keep");
  await world.openMain();
  await page.getByRole("button", { name: "Scratch folder" }).click();
  await page.getByRole("option", { name: /^Documents/ }).click();
  await expect(page.getByRole("button", { name: "Documents", exact: true })).toBeVisible();
  await world.ask("Clear it out", bash("rm old.txt; echo hi > new.txt"), say("Cleared."));
  await page.keyboard.press("Control+j");
  const panel = page.getByRole("complementary", { name: "Changes" });
  await expect(panel).toContainText("2 changes");
  await world.inspect("changes");

  await page.getByRole("button", { name: "Options for Clear it out" }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await page.setViewportSize({ width: 480, height: 600 });
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await panel.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(panel).toContainText("2 changes undone");
  await world.inspect("narrow changes");
  expect([existsSync(world.path("Documents/old.txt")), existsSync(world.path("Documents/new.txt"))]).toEqual([
    true,
    false,
  ]);
});

test("a long chat draws only the rows in view, and holds still while it is read", async ({ page, world }) => {
  await world.openMain();
  await world.ask(
    "Go",
    ...Array.from({ length: 90 }, (_, i) => async (send) => {
      send({ content: `Step number ${i}.` });
      await call(["todo", { markdown: `- [x] Item ${i}` }])(send);
    }),
    say("All done."),
  );
  await expect(page.getByText("All done.")).toBeInViewport();
  await expect(page.getByText("Step number 0.")).toHaveCount(0);
  const slow = held("More", say(" and more.\n\n".repeat(40)));
  await world.ask("Again", slow);
  await expect(page.getByText("More", { exact: true })).toBeInViewport();
  await page.getByRole("log").press("Home");
  await expect(page.getByText("Step number 0.")).toBeInViewport();
  slow.release();
  await expect(page.getByRole("button", { name: "Try again" })).not.toBeInViewport();
  await expect(page.getByText("Step number 0.")).toBeInViewport();
  await page.getByRole("button", { name: "Go to the end" }).click();
  await expect(page.getByRole("button", { name: "Try again" })).toBeInViewport();
});
