import { expect } from "@playwright/test";
import { bash, call, say, test } from "./world";

const never = new Promise(() => {});

test("tool cards and a Markdown answer", async ({ page, world }) => {
  await world.open();
  await world.ask(
    "Make a shopping list and check it",
    call(
      ["write_file", { path: "list.txt", content: "apples\npears\n" }],
      ["edit_file", { path: "list.txt", old_str: "pears", new_str: "plums" }],
      ["bash", { command: "wc -l missing.txt" }],
      ["read_file", { path: "~/.ssh/id_ed25519" }],
    ),
    async (send) => {
      send({ reasoning_content: "Two items." });
      send(
        {
          content:
            "**Two** items &amp; more:\n\n| Item | Count |\n|---|--:|\n| 李子 | 2 |\n\n- see `list.txt`\n\n```sh\ncat list.txt\n```",
        },
        "stop",
      );
    },
  );
  await expect(page.getByRole("cell", { name: "李子" })).toBeVisible();
  await expect(page.getByText("Two items & more:")).toBeVisible();
  await expect(page.getByRole("button", { name: /Failed Run wc -l missing.txt exit code 1/ })).toBeVisible();
  await expect(page.getByRole("button", { name: /Not run Read/ })).toBeVisible();
  await expect(page.getByText("Two items.")).toBeHidden();
  await expect(page.locator(".code span[style]").first()).toHaveText(/cat/);
  await page.getByRole("button", { name: /Edit list.txt/ }).click();
  await expect(page.locator(".added")).toHaveText("+plums");
  await world.inspect();
  await page.getByText("Reasoning").click();
  await expect(page.getByText("Two items.")).toBeVisible();

  await page.getByRole("button", { name: "New chat" }).click();
  await world.ask("again", say("Fresh"));
  await expect(page.getByRole("log")).toHaveText("againFresh");
  expect(world.model.requests.at(-1).messages).toHaveLength(2);
});

test("output streams, and Stop ends the command", async ({ page, world }) => {
  await world.open();
  await world.ask("Count slowly", bash("seq 1 40; sleep 300"));
  await expect(page.locator(".tail")).toContainText("40");
  await world.inspect();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("Stopped.")).toBeVisible();
  await world.ask("next", say("Still here"));
  await expect(page.getByText("Still here")).toBeVisible();
});

test("a reload mid-reply shows it so far, and a crash shows as interrupted", async ({ page, world }) => {
  await world.open();
  await world.ask("Talk", bash("true"), async (send) => {
    send({ content: "Half **bold" });
    await never;
  });
  await expect(page.locator(".markdown strong")).toHaveText("bold");
  await page.reload();
  await expect(page.locator(".markdown strong")).toHaveText("bold");
  await world.kill();
  await expect(page.getByRole("alert")).toContainText("Reconnecting");
  await world.open();
  await expect(page.getByText("Interrupted: OSagent closed")).toBeVisible();
  await expect(page.getByRole("button", { name: /Done Run true/ })).toBeVisible();
  await world.inspect();
});

test("an approval and the tool limit", async ({ page, world }) => {
  world.configure({ sandbox: { enabled: false }, agent: { maxToolCalls: 2 } });
  await world.open();
  await world.ask("Go", bash("echo one"), bash("echo two"), bash("echo three"), say("Wrapped up"));
  const question = page.getByRole("region", { name: "Question" });
  await expect(question).toContainText("echo one");
  await world.inspect();
  await page.keyboard.press("Control+Enter");
  await expect(question).toContainText("echo two");
  await page.getByRole("button", { name: "Don’t allow" }).click();
  await page.getByRole("button", { name: "Wrap up" }).click();
  await expect(page.getByText("Wrapped up")).toBeVisible();
  const results = world.model.requests.at(-1).messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => content)).toEqual([
    "[OK]\none",
    expect.stringContaining("said no"),
    expect.stringContaining("limit"),
  ]);
});

test("the model's text never runs and never loads anything", async ({ page, world }) => {
  const at = world.model.origin;
  const bait = `![pic](${at}/a) <img src="${at}/b" onerror="document.title='ran'"> [x](javascript:alert(1))\n\n<script>document.title='ran'</script>`;
  await world.open();
  await world.ask("Go", bash(`cat <<'END'\n${bait}\nEND`), async (send) => {
    send({ reasoning_content: bait });
    send({ content: bait }, "stop");
  });
  await expect(page.getByRole("link")).toHaveText(["Image: pic"]);
  await page.getByRole("button", { name: /Done Run/ }).click();
  await page.getByText("Reasoning").click();
  await expect(page.getByRole("log").locator("img, script")).toHaveCount(0);
  await expect(page).toHaveTitle("OSagent");
  expect(world.model.strays).toEqual([]);
});

test("Enter sends, except with Shift or from an IME", async ({ page, world }) => {
  world.model.replies.push(say("Got it"));
  await world.open();
  const message = page.getByLabel("Message");
  await message.fill("こんにちは");
  await message.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("more");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Got it")).toBeVisible();
  await expect(message).toHaveValue("");
  expect(world.model.requests.map(({ messages }) => messages.at(-1).content)).toEqual([
    expect.stringMatching(/こんにちは\nmore$/),
  ]);
});

test("a failed run says why", async ({ page, world }) => {
  await world.open();
  await world.ask("مرحبا بالعالم");
  await expect(page.getByRole("alert")).toContainText("no more replies");
  await world.inspect();
});

test("/compact summarises the chat for the model, and keeps it on the screen", async ({ page, world }) => {
  await world.open();
  await world.ask("Tell a long story", say(`${"Once upon a time. ".repeat(300)}The end.`));
  await expect(page.getByText("The end.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Stop" })).toBeHidden();
  await world.ask("/compact", say("A story was told."));
  await expect(page.getByText(/The context went from about [\d,]+ tokens/)).toBeVisible();
  await world.ask("And then?", say("Nothing more."));
  await expect(page.getByText("Nothing more.")).toBeVisible();
  const sent = JSON.stringify(world.model.requests.at(-1));
  expect(sent).toContain("A story was told.");
  expect(sent).not.toContain("Once upon");
});
