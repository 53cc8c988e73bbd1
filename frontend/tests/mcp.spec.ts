import { expect } from "@playwright/test";
import { call, say, test } from "./world";

test("a pasted MCP server starts, and its tools ask unless they are allowed", async ({ page, world }) => {
  await world.openMain();
  await page.keyboard.press("Control+,");
  await page.getByRole("button", { name: "MCP", exact: true }).click();
  const block = page.getByLabel("Block of servers to add");
  await block.fill('{"mcpServers": {"demo": ');
  await page.getByRole("button", { name: "Add and start" }).click();
  await expect(page.getByRole("alert")).toContainText("not valid JSON");
  const demo = { command: "mcp-server-everything", env: { API_KEY: "hunter-two" } };
  await block.fill(JSON.stringify({ mcpServers: { demo, broken: { command: "no-such-program" } } }));
  await page.getByRole("button", { name: "Add and start" }).click();
  await expect(page.getByText("Added broken, demo. Put 1 secret in")).toBeVisible();
  await expect(page.getByText("no-such-program was not found")).toBeVisible();
  await expect(page.getByText(/Running · \d+ tools/)).toBeVisible({ timeout: 60_000 });

  await page.getByRole("button", { name: "Details of broken" }).click();
  await expect(page.getByRole("log", { name: "Log of broken" })).toContainText("Failed");
  await page.getByRole("button", { name: "Details of demo" }).click();
  const echo = page.getByRole("radiogroup", { name: "Policy for echo" });
  await echo.getByText("Allow").click();
  await expect(echo.getByLabel("Allow")).toBeChecked();
  await world.inspect("mcp servers");

  await page.keyboard.press("Escape");
  await world.ask(
    "Add them.",
    call(["demo__echo", { message: "hi" }]),
    call(["demo__get-sum", { a: 40, b: 2 }]),
    say("It is 42."),
  );
  await expect(page.getByText("This would run get-sum on the MCP server demo")).toBeVisible();
  await page.getByRole("button", { name: /once/i }).click();
  await expect(page.getByText("It is 42.")).toBeVisible();
  expect(JSON.stringify(world.model.requests.at(-1))).toMatch(/Echo: hi.*is 42/);
});
