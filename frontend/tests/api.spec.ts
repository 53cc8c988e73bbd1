import { expect } from "@playwright/test";
import { Validator } from "@seriousme/openapi-schema-validator";
import OpenAI from "openai";
import { held, say, test } from "./world";

test("OpenAI's own client streams a filtered answer, with a key from the settings", async ({ page, world }) => {
  await world.openMain();
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  await page.getByRole("button", { name: "Privacy", exact: true }).click();
  await page.getByLabel("Privacy filter").selectOption("all");
  await expect(page.getByText("is filtered now")).toBeVisible();
  await page.getByLabel("Text to try").fill("Write to ann@example.com");
  const placeholder = await page
    .getByLabel("As it would be sent")
    .getByText(/^EMAIL_\w{8}$/)
    .textContent();

  await page.getByRole("button", { name: "HTTP API", exact: true }).click();
  await page.getByRole("button", { name: "Add a key" }).click();
  await page.getByLabel("Name").fill("Notes app");
  await page.getByRole("button", { name: "Add the key" }).click();
  const apiKey = await page.getByText(/^osa_\w{52}$/).textContent();
  const client = new OpenAI({ apiKey, baseURL: await page.getByText(/^http.*\/v1$/).textContent() });
  expect((await client.models.list()).data.map(({ id }) => id)).toEqual(["osagent"]);

  // The model finishes only once the client has had its first words.
  const reply = held(`Sent to ${placeholder.slice(0, 8)}`, say(`${placeholder.slice(8)}.`));
  world.model.replies.push(reply, say("Yes."));
  const messages = [{ role: "user", content: "Write to ann@example.com" }];
  const stream = client.chat.completions.stream({ model: "osagent", messages }).on("content", reply.release);
  messages.push(await stream.finalMessage(), { role: "user", content: "Really?" });
  expect(messages[1].content).toBe("Sent to ann@example.com.");
  const second = await client.chat.completions.create({ model: "osagent", messages });
  expect(second.choices[0].message.content).toBe("Yes.");
  expect(world.model.requests[1].messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
  expect(JSON.stringify(world.model.requests)).not.toContain("ann@example.com");

  const validator = new Validator();
  expect(await validator.validate(await world.call("GET", "/api/openapi.json"))).toEqual({ valid: true });
  validator.resolveRefs();

  await page.getByRole("button", { name: "Add a key" }).click();
  await world.inspect("keys");
  await page.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("button", { name: "Revoke for good" }).press("Enter");
  await expect(page.getByText("None yet.")).toBeVisible();
  await expect(client.models.list()).rejects.toBeInstanceOf(OpenAI.AuthenticationError);

  await page.getByRole("button", { name: "Privacy", exact: true }).click();
  await page.getByText("1 hidden").first().click();
  await expect(page.getByLabel("The request", { exact: true })).toContainText(`Write to ${placeholder}`);
  await page.getByText("What the placeholders stand for").click();
  await world.inspect("privacy");
});
