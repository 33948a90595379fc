import { execSync } from "node:child_process";

export default {
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 20_000 },
  outputDir: "../target/playwright",
  use: { launchOptions: { executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim() } },
};
