// What the checks of the web board share: a server, and the ways to drive the page. MATEBASE names our binary.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";

export { expect };

/** A server with an empty folder of its own. */
export async function startServer(...options) {
  const tables = mkdtempSync(join(tmpdir(), "matebase-"));
  const binary = process.env.MATEBASE ?? "target/debug/matebase";
  const child = spawn(binary, ["serve", "--listen", "127.0.0.1:0", "--tables", tables, ...options]);
  const exited = once(child, "exit");
  const [line] = await once(child.stdout, "data");
  const stop = async () => {
    child.kill();
    await exited;
    rmSync(tables, { recursive: true, force: true });
  };
  return { url: String(line).trim().split(" ").at(-1), tables, stop };
}

export const test = base.extend({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server.url),
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const square = (page, name) => page.locator(`[data-square=${name}]`);
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const verdict = (page) => page.locator("#verdict h2");
export const explore = (page, fen) => page.goto(`/?fen=${encodeURIComponent(fen)}`);

export async function type(page, san) {
  await page.getByLabel("Type a move").fill(san);
  await page.keyboard.press("Enter");
}

export async function paste(page, text) {
  await page.locator("#fen").fill(text);
  await button(page, "Go").click();
}

export const train = (page) => page.getByRole("link", { name: /^Train/ }).click();

/** One of the lists that the page keeps: "records", "sets" or "dropped". */
export const stored = (page, list) =>
  page.evaluate((key) => JSON.parse(localStorage.getItem(key)), `matebase.${list}.v1`);

export async function makeDrills(page, pgn, time = "1 minute") {
  await page.goto("/?mode=train");
  await page.getByLabel("Time for proofs").selectOption(time);
  await page.locator("#pgn").fill(pgn);
  await button(page, "Make drills").click();
}

/** Keeps back the requests that match, until the function that it gives is called. */
export async function holdBack(page, pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, async (route) => {
    await released;
    await route.continue();
  });
  return release;
}

/** The position of the drill on the page, as the server describes it. */
export async function current(page) {
  await expect(page.locator("#help")).toBeVisible();
  const query = new URL(await page.locator("#look").getAttribute("href"), page.url()).searchParams;
  query.set("count", "true");
  return (await page.request.get(`/board/position?${query}`)).json();
}

/** Waits for the player's turn, and types a move. */
export async function move(page, san) {
  await expect(page.locator("#board")).not.toHaveAttribute("aria-disabled", "true");
  await type(page, san);
}

/** Plays the first move that has this verdict, and gives it. */
export async function play(page, verdict) {
  await expect(page.locator("#board")).not.toHaveAttribute("aria-disabled", "true");
  const { san } = (await current(page)).moves.find((move) => move.judged.verdict === verdict);
  await type(page, san);
  return san;
}
