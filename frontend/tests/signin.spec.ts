import { expect } from "@playwright/test";
import { say, test } from "./world";

test("a browser on another computer signs in, works and signs out", async ({ page, world }) => {
  const signIn = async (key) => {
    await page.getByLabel("Access key").fill(key);
    await page.keyboard.press("Enter");
  };
  const message = page.getByLabel("Message", { exact: true });
  world.write("key", "the first key, long enough\n");
  Object.assign(world.environment, { OSAGENT_GATEWAY_NAME: "nas.test", OSAGENT_ACCESS_KEY_FILE: world.path("key") });
  const { url } = await world.serve();
  await page.goto(url.replace("127.0.0.1", "nas.test"));
  await expect(page.getByText("not encrypted")).toBeVisible();
  await signIn("wrong");
  await expect(page.getByRole("alert")).toContainText("not the access key");
  await world.inspect("a wrong key");
  await signIn("the first key, long enough");
  await expect(message).toBeFocused();
  await expect(page.getByText("in any program")).toHaveCount(0);

  await world.ask("hi", say("```\nfrom afar\n```"));
  await page.getByRole("button", { name: "Copy the code" }).click();
  await message.press("Control+V");
  await expect(message).toHaveValue("from afar");

  world.write("key", "the second key, as long");
  await world.ask("again");
  await expect(page.getByRole("status")).toContainText("Your sign-in has ended");
  await signIn("the second key, as long");
  await expect(message).toHaveValue("again");
  await world.ask("again", say("Still here"));
  await expect(page.getByText("Still here")).toBeVisible();

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("status")).toContainText("You have signed out");
});
