import { chmodSync, existsSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { call, say, test } from "./world";

test("shared files are previewed, copied, saved and opened, and a page neither runs nor loads", async ({
  page,
  world,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  world.write("bin/xdg-open", `#!/bin/sh\necho "$1" >> ${world.path("opened")}\n`);
  chmodSync(world.path("bin/xdg-open"), 0o755);
  world.environment = { PATH: `${world.path("bin")}:${process.env.PATH}`, DISPLAY: "none" };
  const at = world.model.origin;
  const files = {
    "sales.csv": "Region;Total\nNorth;1.200,50\n南部;980,00\n",
    "chart.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="80"><rect x="10" y="10" width="200" height="24" fill="teal"/><rect x="10" y="46" width="160" height="24" fill="gray"/><image href="${at}/d"/></svg>`,
    "report.html": `<style>h1{color:rgb(1,2,3);background:url(${at}/a)}</style><link rel="preconnect" href="${at}"><meta http-equiv="refresh" content="0;${at}/e"><h1>Sales are up</h1><img alt="" src="${at}/b" onerror="document.body.textContent='ran'"><a href="${at}/c">more</a>`,
    "notes.txt": "Two regions.",
  };
  await world.openMain();
  await world.ask(
    "Report on the sales",
    call(...Object.entries(files).map(([path, content]) => ["write_file", { path, content }])),
    call(...Object.keys(files).map((path) => ["share_artifact", { path }])),
    say("Here they are."),
  );
  const card = (name) => page.getByRole("region", { name: `File: ${name}` });
  await expect(card("sales.csv").getByRole("cell", { name: "1.200,50" })).toBeVisible();
  await expect(card("chart.svg").getByRole("img")).toHaveJSProperty("naturalWidth", 240);
  const frame = card("report.html").frameLocator("iframe");
  await frame.getByText("more").click();
  await expect(frame.getByText("Sales are up")).toHaveCSS("color", "rgb(1, 2, 3)");
  await world.inspect("artifacts");

  await card("notes.txt").getByRole("button", { name: "Copy its text" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("Two regions.");
  const saving = page.waitForEvent("download");
  await card("sales.csv").getByRole("button", { name: "Save a copy" }).click();
  expect(readFileSync(await (await saving).path(), "utf8")).toBe(files["sales.csv"]);
  const opened = () => (existsSync(world.path("opened")) ? readFileSync(world.path("opened"), "utf8") : "");
  await card("notes.txt").getByRole("button", { name: "Open", exact: true }).click();
  await expect.poll(opened).toMatch(/notes.txt\n$/);
  await card("notes.txt").getByRole("button", { name: "Show in its folder" }).click();
  await expect.poll(opened).toMatch(/workspace\n$/);
  expect(world.model.strays).toEqual([]);
});
