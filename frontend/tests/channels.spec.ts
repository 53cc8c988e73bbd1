import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { say, test } from "./world";

const token = "7000000001:AAHsecretPartOfTheTestToken";

test("a bot is added and paired in the settings, and shows what goes wrong", async ({ page, world }) => {
  const updates = [];
  const sent = [];
  let revoked = false;
  const telegram = createServer(async (request, response) => {
    const [, bot, method] = request.url.split("/");
    const { offset = 0, text } = await json(request);
    if (method === "sendMessage") sent.push(text);
    const results = { getMe: { id: 1, username: "helper_bot" }, getUpdates: updates.slice(offset) };
    const refused = revoked || bot !== `bot${token}`;
    response.end(
      JSON.stringify(refused ? { ok: false, error_code: 401 } : { ok: true, result: results[method] ?? {} }),
    );
  }).unref();
  await once(telegram.listen(0, "127.0.0.1"), "listening");
  const write = (text) =>
    updates.push({
      update_id: updates.length,
      message: {
        message_id: updates.length,
        text,
        from: { id: 11, first_name: "Owner" },
        chat: { id: 11, type: "private" },
      },
    });

  await world.openMain();
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  await page.getByRole("button", { name: "Channels", exact: true }).click();
  await expect(page.getByText("None yet.")).toBeVisible();
  await page.getByRole("button", { name: "Add a channel" }).click();
  await page.getByText("Use another server").click();
  await page.getByLabel("Server address").fill(`http://127.0.0.1:${telegram.address().port}`);
  await page.getByLabel("Bot token").fill(`${token}x`);
  await page.getByRole("button", { name: "Add the channel" }).click();
  await expect(page.getByRole("alert")).toContainText("the token was refused");
  await world.inspect("new channel");
  await page.getByLabel("Bot token").fill(token);
  await page.getByRole("button", { name: "Add the channel" }).click();
  await expect(page.getByText("Connected", { exact: true })).toBeVisible();

  await page.getByRole("button", { name: "Get a code" }).click();
  write(await page.locator(".pairing-code").textContent());
  await world.inspect("pairing");
  world.model.replies.push(say("Hello there."));
  write("Hello");
  await expect.poll(() => sent).toContain("Hello there.");

  revoked = true;
  await expect(page.getByText("Stopped. The token was refused")).toBeVisible();
  await page.getByLabel("Use memory").click();
  await expect(page.getByLabel("Use memory")).toBeChecked();
  await world.inspect("channel");
  await page.getByRole("button", { name: "Open its chat" }).click();
  await expect(page.getByText("Hello there.").first()).toBeVisible();
  telegram.close();
});
