import { chmodSync, existsSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { call, say, test } from "./world";

test("a folder is indexed and kept current, and an answer's citation opens the file", async ({ page, world }) => {
  world.write("bin/xdg-open", `#!/bin/sh\necho "$1" >> ${world.path("opened")}\n`);
  chmodSync(world.path("bin/xdg-open"), 0o755);
  world.environment = { PATH: `${world.path("bin")}:${process.env.PATH}`, DISPLAY: "none" };
  const opened = () => (existsSync(world.path("opened")) ? readFileSync(world.path("opened"), "utf8") : "");
  world.write("Flat/lease.md", "# Rent\n\nThe rent is 900 a month.\n\n# Pets\n\nA dog adds <b>50</b> to the rent.\n");
  world.write("Flat/odd.txt", "\x7fELF\0\x01\0\0");
  world.configure({ providers: { acme: { url: `${world.model.origin}/v1`, name: "scripted" } } });
  await world.openMain();
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Knowledge" }).click();
  await expect(page.getByText("No folder is indexed yet.")).toBeVisible();
  const add = async (path) => {
    await page.getByLabel("Folder to index").fill(path);
    await page.keyboard.press("Enter");
  };
  await add("~/.osagent");
  await expect(page.getByRole("alert")).toContainText("never indexed");
  await add("~/Flat");
  await expect(page.getByText("1 file indexed · 1 could not be read")).toBeVisible();
  await expect(page.getByText("~/Flat/odd.txt")).toBeVisible();
  world.write("Flat/letters/vet.txt", "The dog is due for its jabs in May.");
  await expect(page.getByText("2 files indexed")).toBeVisible();
  await page.getByLabel("Search the documents").fill("dogs");
  await page.keyboard.press("Enter");
  await expect(page.getByText("A dog adds <b>50</b> to the rent.")).toBeVisible();
  await page.getByRole("button", { name: "vet.txt, line 1" }).click();
  await expect.poll(opened).toMatch(/vet.txt\n$/);
  await page.setViewportSize({ width: 1100, height: 1100 });
  await world.inspect("knowledge");

  await page.getByLabel("With a provider").check();
  await page.getByLabel("Embedding model", { exact: true }).fill("small");
  await world.inspect("knowledge consent");
  expect(world.model.strays).toEqual([]);
  await page.getByRole("button", { name: `Send to ${new URL(world.model.origin).host}` }).click();
  await expect(page.getByRole("alert")).toContainText("answered 404");
  expect(world.config().knowledge.embeddings).toBeUndefined();

  await page.setViewportSize({ width: 1100, height: 740 });
  await page.getByRole("button", { name: "Back to chats" }).click();
  await world.ask(
    "Tell me what a dog costs",
    call(["doc_search", { query: "dog rent" }]),
    say("It adds 50 a month (lease.md, line 5). See also will.pdf, page 2."),
  );
  const sources = page.getByRole("region", { name: "Sources" });
  await expect(sources.getByRole("button")).toHaveText(["lease.md, line 5", "2 more looked at"]);
  await expect(page.locator(".markdown").getByRole("button")).toHaveText(["lease.md, line 5"]);
  await page.locator(".markdown").getByRole("button").click();
  await expect.poll(opened).toMatch(/lease.md\n$/);
  await world.inspect("citations");
});
