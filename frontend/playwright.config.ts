import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

export default defineConfig({
  testDir: "tests",
  testMatch: /\.(spec|bench)\.ts$/,
  workers: 1,
  reporter: "list",
  forbidOnly: true,
  // These limits only end a test that has failed.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: { viewport: { width: 800, height: 760 }, launchOptions: { executablePath } },
});
