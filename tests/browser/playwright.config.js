import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";

const chromium = execFileSync("sh", ["-c", "command -v chromium-headless-shell"], {
  encoding: "utf8",
}).trim();

export default defineConfig({
  outputDir: "../../test-results",
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: { executablePath: chromium, args: ["--disable-gpu"] },
    locale: "en-US",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
  },
});
