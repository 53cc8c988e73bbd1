import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./world";

test("an update is looked for when asked, and installed", async ({ page, world }) => {
  const version = execFileSync(world.program, ["--version"], { encoding: "utf8" }).match(/ ([^+\n]+)/)[1];
  const arch = process.arch === "x64" ? "amd64" : process.arch;
  for (const [folder, stated] of Object.entries({ installed: version, "release/osagent": "99.0.0" })) {
    const files = ["osagent", "release.json"];
    world.write(
      `${folder}/release.json`,
      JSON.stringify({ edition: "osagent-core", version: stated, system: "linux", arch, files }),
    );
  }
  copyFileSync(world.program, world.path("installed/osagent"));
  // All that is asked of a later version is its number.
  writeFileSync(world.path("release/osagent/osagent"), "#!/bin/sh\necho osagent 99.0.0\n", { mode: 0o755 });
  const archive = `osagent-core_99.0.0_linux_${arch}.tar.gz`;
  execFileSync("sh", ["-c", `tar -czf ${archive} osagent && sha256sum ${archive} > SHA256SUMS`], {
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
  await expect(page.getByText("Version 99.0.0 is available")).toBeVisible();
  await page.getByRole("button", { name: "Update", exact: true }).click();
  await expect(page.getByText("Version 99.0.0 is installed")).toBeVisible();
  expect(JSON.parse(readFileSync(world.path("installed/release.json"), "utf8")).version).toBe("99.0.0");
  await world.inspect("about updated");
});
