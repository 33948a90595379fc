// Missing endings on the page: progress, stopping, failure, and the storing that follows.

import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, explore, holdBack, startServer, test, verdict } from "./board.js";

/** The quickest ending of five men to build. */
const QUICK = "8/8/8/3k4/8/8/8/KQQQ4 b";
/** This position takes far longer to solve than a test takes to stop it. */
const SLOW = "4k3/4p3/8/8/8/8/PP6/4K3 w";

const jobs = async (page) => (await (await page.request.get("/board/builds")).json()).jobs;

test("a missing ending is answered first, and stored afterwards", async ({ page, server }) => {
  const release = await holdBack(page, /solve=5/);
  await explore(page, QUICK);
  await expect(page.locator("#solving")).toContainText("Solving KQQQvK");
  await expect(page.locator("#moves")).toContainText("Drawing or losing");
  release();
  await expect(verdict(page)).toHaveText(/White mates in \d/);
  await expect(page.locator(".bars")).toBeVisible();
  expect(existsSync(join(server.tables, "KQQQvK.mtb"))).toBe(true);
});

test("solving shows its progress, and ends when it is stopped or left", async ({ page }) => {
  await explore(page, SLOW);
  await expect(page.locator("#solving")).toContainText(/Solving KPPvKP: \d+%/);
  await button(page, "Stop").click();
  await expect(page.locator("#solving")).toContainText("was stopped");
  await expect.poll(() => jobs(page)).toEqual([]);

  await button(page, "Try again").click();
  await expect.poll(() => jobs(page)).toMatchObject([{ material: "KPPvKP", kind: "answer" }]);
  await page.getByRole("link", { name: "Records" }).click();
  await expect.poll(() => jobs(page)).toEqual([]);
});

test("a build can be stopped, and says when its server has gone", async ({ page }) => {
  const server = await startServer("--threads", "1");
  try {
    await page.goto(`${server.url}?mode=drill&ending=KRPvKR&goal=hold&seed=1`);
    await expect(page.locator("#working")).toContainText(/Building the table KRPvKR: \d+%/);
    await button(page, "Stop").click();
    await expect
      .poll(async () => (await (await page.request.get(`${server.url}board/builds`)).json()).jobs)
      .toEqual([]);
    await button(page, "Try again").click();
    await expect(page.locator("#working progress")).toBeVisible();
  } finally {
    await server.stop();
  }
  await expect(page.locator("#working")).toContainText("The server does not answer");
  await expect(page.locator("progress")).toHaveCount(0);
  await expect(button(page, "Try again")).toBeVisible();
});

test("a failed build says why, and can be tried again", async ({ page }) => {
  const server = await startServer();
  try {
    rmSync(server.tables, { recursive: true });
    writeFileSync(server.tables, "A file stands where the folder should be.");
    await page.goto(`${server.url}?mode=drill&ending=KQQQvK&depth=2&seed=1`);
    await expect(page.locator("#working")).toContainText("KQQQvK was not stored: cannot write");
    rmSync(server.tables);
    await button(page, "Try again").click();
    await expect(page.locator("#task")).toContainText("Par: 2 moves");
  } finally {
    await server.stop();
  }
});
