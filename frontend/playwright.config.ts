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
  timeout: 60_000,
  expect: { timeout: 20_000 },
  use: { viewport: { width: 800, height: 760 }, launchOptions: { executablePath } },
});
