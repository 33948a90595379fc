// What the checks of proofs share, on the served page and on the static site.

import { button, expect, move, verdict } from "./board.js";

export const FINE = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
export const OUTSIDE_PAWN = "4k3/8/8/1p3p2/1P3P2/8/7P/4K3 w";
/** Only Kd4 wins. */
export const SIX_MEN = "8/8/3k4/1p3p2/1P3P2/3K4/8/8 w";
/** No proof of this position ends while a test looks on. */
export const ENDLESS = "r5k1/p4ppp/8/8/8/8/P4PPP/R5K1 w";
/** White's perpetual check gives a bound at once, and no proof of the rest is in sight. */
const HALF_PROVED = "6k1/p1p3p1/1p6/7Q/8/7P/Pq3PPK/8 w";

/**
 * Presses → once for each move, without waiting for the position's answer.
 * @type {(page: import("@playwright/test").Page, url: string, fen: string) => Promise<void>}
 */
export async function forwardToMate(page, url, fen) {
  await page.goto(`${url}?fen=${fen}`);
  // On a busy machine the unasked try may be too short.
  await expect(page.getByRole("heading", { name: /^White wins$/ }).or(button(page, "Prove it"))).toBeVisible();
  if (await button(page, "Prove it").isVisible()) await button(page, "Prove it").click();
  await expect(verdict(page)).toHaveText("White wins");
  const played = page.locator(".game button");
  const seen = [];
  for (let last = ""; !last.endsWith("#"); last = (await played.last().textContent()) ?? "") {
    const position = (await page.locator("#fen").inputValue()).split(" ").slice(0, 4).join(" ");
    expect(seen.filter((earlier) => earlier === position).length, position).toBeLessThan(2);
    seen.push(position);
    await page.keyboard.press("ArrowRight");
    await expect(played).toHaveCount(seen.length);
  }
  await expect(verdict(page)).toHaveText("Checkmate: White has won");
}

/** Plays what Hint says, until the drill is over. @type {(page: import("@playwright/test").Page) => Promise<void>} */
export async function hintsToTheEnd(page) {
  const feedback = page.locator("#feedback");
  do {
    for (let i = 0; i < 2; i++) await button(page, "Hint").click();
    await move(page, (await feedback.textContent()).match(/play (.*)\./)[1]);
    await expect(feedback).toContainText(/replies|Passed|Failed/);
  } while (!/Passed|Failed/.test(await feedback.textContent()));
}

/** @type {(page: import("@playwright/test").Page, url: string) => Promise<void>} */
export async function stopKeepsTheBound(page, url) {
  await page.goto(`${url}?fen=${HALF_PROVED}`);
  // The unasked try is still running, so no finished answer has the bound.
  await expect(verdict(page)).toContainText(/wins|Draw/);
  const said = await verdict(page).textContent();
  await button(page, "Stop").click();
  await expect(page.locator("#solving")).toContainText("The proof was stopped");
  await expect(verdict(page)).toHaveText(said);
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".game button")).toHaveCount(1);
  await expect(page.locator("#solving")).toContainText("Proving");
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator("#verdict")).toContainText("White to move");
  expect(await verdict(page).textContent()).toBe(said);
}
