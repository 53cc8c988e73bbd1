import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./world";

test("an update is looked for when asked, and installed", async ({ page, world }) => {
  const version = execFileSync(world.program, ["--version"], { encoding: "utf8" }).match(/ ([^+\n]+)/)[1];
  const arch = process.arch === "x64" ? "amd64" : process.arch;
  // The installed copy's manifest has it pass for an older one.
  for (const [folder, stated] of Object.entries({ installed: "0.0.1", "release/osagent": version })) {
    const files = ["osagent", "release.json"];
    world.write(
      `${folder}/release.json`,
      JSON.stringify({ edition: "osagent-core", version: stated, system: "linux", arch, files }),
    );
    copyFileSync(world.program, world.path(`${folder}/osagent`));
  }
  const archive = `osagent-core_${version}_linux_${arch}.tar.gz`;
  execFileSync("sh", ["-c", `tar -c osagent | gzip -1 > ${archive} && sha256sum ${archive} > SHA256SUMS`], {
    cwd: world.path("release"),
  });
  world.program = world.path("installed/osagent");
  await world.openMain();
  await page.keyboard.press("Control+,");
  await page.getByRole("navigation").getByRole("button", { name: "About" }).click();
  await expect(page.getByText("No release location is set")).toBeVisible();

  const locate = async (location) => {
    await page.getByRole("form").getByRole("textbox").fill(location);
    await page.keyboard.press("Enter");
  };
  await page.getByRole("button", { name: "Change" }).click();
  await locate("http://example.invalid/releases");
  await expect(page.getByText("is not encrypted")).toBeVisible();
  await world.inspect("about location");
  await locate(world.path("release"));
  await page.getByRole("button", { name: "Check for updates" }).click();
  await expect(page.getByText(`Version ${version} is available`)).toBeVisible();
  await page.getByRole("button", { name: "Update", exact: true }).click();
  await expect(page.getByText(`Version ${version} is installed`)).toBeVisible();
  expect(JSON.parse(readFileSync(world.path("installed/release.json"), "utf8")).version).toBe(version);
  await world.inspect("about updated");
});
