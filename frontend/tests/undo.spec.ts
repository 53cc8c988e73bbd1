import { existsSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { expect } from "@playwright/test";
import { bash, call, say, test } from "./world";

const tidy = [
  call(["todo", { markdown: "- [ ] Sort by type\n- [ ] Remove junk" }]),
  call([
    "use_tool",
    {
      name: "move_files",
      arguments: {
        moves: [
          { from: "~/Downloads/*.jpg", to: "~/Downloads/Images/" },
          { from: "~/Downloads/*.pdf", to: "~/Downloads/Papers/" },
        ],
      },
    },
  ]),
  call(
    ["todo", { markdown: "- [x] Sort by type\n- [x] Remove junk" }],
    ["bash", { command: "rm ~/Downloads/*.tmp ~/Downloads/old.iso" }],
  ),
  call(["complete", { summary: "Sorted the photos and papers into folders, and removed two leftovers." }]),
];

test("tidying Downloads takes one approval and one click to put back", async ({ page, world }) => {
  const names = ["a.jpg", "b.jpg", "c.jpg", "old.iso", "part.tmp", "tax.pdf"];
  for (const name of names) world.write(`Downloads/${name}`, name);
  truncateSync(world.path("Downloads/old.iso"), 4 * 2 ** 30);
  await world.open();
  await world.ask("Tidy my Downloads", ...tidy);
  await expect(page.getByRole("region", { name: "The change" })).toContainText("a.jpg → Images/a.jpg");
  await world.inspect("folder approval");
  await page.getByRole("button", { name: "Allow for this chat" }).click();

  const receipt = page.getByRole("region", { name: "Receipt" });
  await expect(receipt).toContainText("8 changesin ~/Downloads");
  await expect(receipt).toContainText("4 GB is held for undo");
  await expect(page.getByRole("list", { name: "Checklist" }).getByRole("img", { name: "Done" })).toHaveCount(2);
  await world.inspect("receipt");
  await receipt.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(receipt).toContainText("8 changes undone");
  expect(readdirSync(world.path("Downloads"))).toEqual(names);
  await page.reload();
  await receipt.getByRole("button", { name: "Redo", exact: true }).click();
  await expect(receipt.getByRole("heading")).toHaveText("8 changes");
  expect(readdirSync(world.path("Downloads"))).toEqual(["Images", "Papers"]);

  await page.keyboard.press("Control+m");
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Safety" }).click();
  await expect(page.getByText("Deleted large files take 4 GB")).toBeVisible();
  await page.getByRole("button", { name: "Tools" }).click();
  await page.getByRole("button", { name: /^Revoke: change/ }).click();
  await expect(page.getByText("Nothing yet.")).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Free it" }).click();
  await page.getByRole("button", { name: "Give up undo" }).press("Enter");
  await expect(receipt).toContainText("Can no longer be undone");
});

test("a trusted folder, diffs, and undoing one file, one step or by force", async ({ page, world }) => {
  world.write("site/a.txt", "one\n");
  world.write("site/b.txt", "two\n");
  world.write("Documents/x", "");
  const read = (name) => readFileSync(world.path(`site/${name}`), "utf8");
  await world.open();
  await page.getByRole("button", { name: "Scratch folder" }).click();
  await page.getByRole("combobox", { name: "Folder" }).fill("~");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("too broad");
  await world.inspect("folder picker");
  await page.getByRole("combobox", { name: "Folder" }).fill("~/site");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "site" })).toBeVisible();
  await world.ask(
    "Shout",
    bash("sed -i s/one/ONE/ a.txt; sed -i s/two/TWO/ b.txt"),
    bash("touch c.txt; nope"),
    say("I saved report.md."),
  );

  const receipt = page.getByRole("region", { name: "Receipt" });
  await expect(receipt).toContainText("Partly done");
  await expect(receipt).toContainText("Failed: touch c.txt; nope (exit code 127)");
  await world.kill();
  await world.open();
  await expect(page.getByRole("button", { name: "site", exact: true })).toBeVisible();
  await receipt.getByRole("button", { name: "Changed a.txt" }).click();
  await expect(receipt.locator(".added")).toHaveText("+ONE");
  await receipt.getByRole("button", { name: "Undo b.txt" }).click();
  await expect(receipt).toContainText("1 of 3 changes undone");
  await receipt.getByText("Step by step").click();
  await receipt.getByRole("button", { name: "Undo step" }).last().click();
  await expect(receipt).toContainText("2 of 3 changes undone");
  expect([read("a.txt"), read("b.txt"), existsSync(world.path("site/c.txt"))]).toEqual(["ONE\n", "two\n", false]);

  world.write("site/a.txt", "mine\n");
  await receipt.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(receipt).toContainText("Left alone: a.txt (it has changed since)");
  await world.inspect("conflict");
  await receipt.getByRole("button", { name: "Undo anyway" }).click();
  await expect(receipt).toContainText("3 changes undone");
  expect(read("a.txt")).toBe("one\n");
});

test("a question, a refusal with a reason, and a background job", async ({ page, world }) => {
  world.write("notes/list.txt", "milk\n");
  await world.open();
  await world.ask(
    "Update my list",
    call(["clarify", { question: "What should I add?" }]),
    call(["edit_file", { path: "~/notes/list.txt", old_str: "milk", new_str: "milk\neggs" }]),
    call(["bash", { command: "sleep 300", background: true, needs: ["network"] }]),
    say("Left it."),
  );
  await expect(page.getByRole("region", { name: "Question" })).toContainText("What should I add?");
  await world.inspect("clarify");
  await world.ask("eggs");
  await expect(page.getByRole("region", { name: "The change" })).toContainText("+eggs");
  await world.inspect("edit approval");
  await page.getByLabel("Why not").fill("that list is shared");
  await page.keyboard.press("Enter");
  await expect(page.getByText("For this chat: use the network for any command.")).toBeVisible();
  await world.inspect("network approval");
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByRole("region", { name: "Receipt" })).toContainText("No files changed");
  await world.inspect("job");
  await page.getByRole("button", { name: "Stop job 1" }).click();
  await expect(page.getByRole("list", { name: "Background jobs" })).toHaveCount(0);
  const results = world.model.requests.at(-1).messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => content)).toEqual([
    "The user answered: eggs",
    expect.stringContaining("that list is shared"),
    expect.stringContaining("Job 1 is running"),
  ]);
});
