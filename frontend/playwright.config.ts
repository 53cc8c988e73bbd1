import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

// Chrome comes first, since on Ubuntu the others are a snap.
const executablePath = ["google-chrome", "chromium", "chromium-browser"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

// By this name the service is another computer's, whose page is not a secure context.
const args = ["--host-resolver-rules=MAP nas.test 127.0.0.1"];

export default defineConfig({
  testDir: "tests",
  testMatch: /\.(spec|bench)\.ts$/,
  workers: 1,
  reporter: "list",
  forbidOnly: true,
  // These limits only end a test that has failed.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  use: { viewport: { width: 800, height: 760 }, launchOptions: { executablePath, args } },
});
