// For the benchmark's suite `browser`: the static site's first answer to a FEN, in a fresh Chromium.
// It prints the seconds, and the most bytes that the page's process has had, which only Linux tells.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import config from "./playwright.config.js";
import { serveSite } from "./site.js";

const site = await serveSite();
const browser = await chromium.launch(config.use.launchOptions);
try {
  const page = await browser.newPage();
  await page.goto(`${site.url}?mode=records`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const seconds = await page.evaluate(async (fen) => {
    const api = await import("./board/api.js");
    const start = performance.now();
    const position = await api.position({ fen, moves: [] }, { solve: true, count: false });
    if (!position.solved) throw new Error(position.unsolved.error);
    return (performance.now() - start) / 1000;
  }, process.argv[2]);
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = ({ id }) => 1024 * readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
  console.log(seconds, Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak)));
} finally {
  await browser.close();
  await site.stop();
}
