import { execSync } from "node:child_process";

export default {
  workers: 1,
  // These limits only end a test that hangs, so they allow for a slow machine.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  outputDir: "../target/playwright",
  use: { launchOptions: { executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim() } },
};
