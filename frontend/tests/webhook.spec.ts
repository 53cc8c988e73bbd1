import { createHmac, randomInt } from "node:crypto";
import { expect } from "@playwright/test";
import { say, test } from "./world";

test("a webhook is called with the address and secret that its page shows", async ({ page, world }) => {
  world.configure({ webhooks: { address: `127.${randomInt(1, 250)}.${randomInt(250)}.1:${randomInt(20000, 30000)}` } });
  await world.openMain();
  await page.getByRole("button", { name: "Automations" }).click();
  await page.getByRole("button", { name: /^Webhook/ }).click();
  await page.getByLabel("Name").fill("Builds");
  await page.getByLabel("What to do").fill("Say why the build failed.");
  await page.getByRole("button", { name: "Save" }).click();

  const url = await page.getByText(/^http:\S+$/).textContent();
  const shown = page.getByText(/^whsec_/);
  await expect(shown).toHaveCount(0);
  await page.getByRole("button", { name: "Show", exact: true }).click();
  const old = await shown.textContent();
  await page.getByRole("button", { name: "Rotate" }).click();
  await page.getByRole("button", { name: "Refuse the old one" }).click();
  await expect(shown).not.toHaveText(old);

  const call = async (secret) => {
    const headers = { "X-Hub-Signature-256": `sha256=${createHmac("sha256", secret).update("{}").digest("hex")}` };
    return (await fetch(url, { method: "POST", body: "{}", headers })).status;
  };
  world.model.replies.push(say("The disk was full."));
  expect([await call(old), await call(await shown.textContent())]).toEqual([401, 202]);
  await expect(page.getByText("The disk was full.").first()).toBeVisible();
  await world.inspect("webhook");
});
