import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { call, say, test } from "./world";

test("search and kept sites are set, a local page asks, and what was opened is the answer's source", async ({
  page,
  world,
}) => {
  const site = createServer((request, response) => {
    const results = [{ title: "Unread", url: "https://unread.example/" }];
    response.setHeader("Content-Type", "text/html");
    response.end(
      request.url.startsWith("/search") ? JSON.stringify({ results }) : "<title>Tide table</title>High at noon",
    );
  });
  await new Promise((listening) => site.listen(0, "127.0.0.1", listening).unref());
  const host = `127.0.0.1:${site.address().port}`;

  await world.openMain();
  await page.keyboard.press("Control+,");
  await page.getByRole("button", { name: "Tools", exact: true }).click();
  await page.getByLabel("Search with").selectOption("searxng");
  await expect(page.getByText("Searches fail until it has one.")).toBeVisible();
  await page.getByLabel("Address of SearXNG").fill(host);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Saved.")).toBeVisible();
  await page.getByLabel("A site to keep").fill("https://www.club.example/login");
  await page.keyboard.press("Enter");
  await expect(page.getByText("club.example", { exact: true })).toBeVisible();
  await world.inspect("web settings");
  await page.keyboard.press("Escape");

  await world.ask(
    "When is high tide?",
    call(["web_search", { query: "high tide" }]),
    call(["web_fetch", { url: `http://${host}/tides` }]),
    say("High tide is at noon."),
  );
  await expect(page.getByText(`This would reach ${host}, on this computer or its network.`)).toBeVisible();
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByRole("region", { name: "Sources" }).getByRole("link")).toHaveText([`${host} · Tide table`]);
  await world.inspect("web sources");
});
