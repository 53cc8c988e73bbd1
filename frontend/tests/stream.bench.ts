// Prints the page's longest task while 200 tokens a second stream into a chat of 5,000 messages.

import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { say, test } from "./world";

const section = `## Findings

The **report** lists \`three\` causes, with [a source](https://example.com) for each, and says what to do next about every one of them.

- The first is *slow* disks.
- The second is a cold cache.

| Month | Total |
|---|--:|
| May | 1,200 |
| June | 980 |

\`\`\`python
for row in rows:
    total += float(row["amount"])  # in euros
\`\`\`

`;
const tokens = section.repeat(40).match(/.{1,4}/gs);

test("streaming into a long chat", async ({ page, world }) => {
  test.setTimeout(20 * 60_000);
  world.configure({ agent: { contextWindowSize: 100_000_000 } });
  await world.openMain();
  await page.goto("about:blank");
  const { id } = await world.call("POST", "/api/chats");
  for (let i = 0; i < 2500; i++) {
    world.model.replies.push(say(i % 10 ? `Answer **${i}**.` : section));
    await world.call("POST", `/api/chats/${id}/messages`, { text: `Question ${i}` });
    while ((await world.call("GET", `/api/chats/${id}/info`)).state !== "idle") await sleep(2);
    world.model.requests.length = 0;
  }
  await world.kill();
  await world.openMain();
  const opening = Date.now();
  await page.getByRole("button", { name: "Question 0", exact: true }).click();
  await expect(page.getByText("Question 2499")).toBeInViewport();
  const opened = Date.now() - opening;

  await page.getByLabel("Message").fill("Write the report");
  world.model.replies.push(async (send) => {
    const start = performance.now();
    for (const [i, content] of tokens.entries()) {
      await sleep(Math.max(start + i * 5 - performance.now(), 0));
      send({ content });
    }
    send({ content: "The end." }, "stop");
  });
  const events = [];
  const browser = await page.context().newCDPSession(page);
  browser.on("Tracing.dataCollected", ({ value }) => events.push(...value));
  await browser.send("Tracing.start", { categories: "disabled-by-default-devtools.timeline,__metadata" });
  await page.keyboard.press("Enter");
  await sleep(tokens.length * 5 + 2000); // a waiting locator would be work for the page too
  await Promise.all([
    new Promise((done) => browser.once("Tracing.tracingComplete", done)),
    browser.send("Tracing.end"),
  ]);
  await expect(page.getByText("The end.")).toBeInViewport();

  const threads = events.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid);
  const tasks = events
    .filter(({ name, tid, dur }) => name === "RunTask" && dur && threads.includes(tid))
    .map(({ dur }) => dur / 1000);
  const longest = tasks
    .sort((a, b) => b - a)
    .slice(0, 3)
    .map((ms) => ms.toFixed(0));
  const busy = tasks.reduce((sum, ms) => sum + ms) / (tokens.length * 5);
  console.log(
    `Opened in ${opened} ms. ${tokens.length} tokens, ${tasks.length} tasks, the longest ${longest.join(", ")} ms; busy ${(100 * busy).toFixed(0)}%.`,
  );
});
