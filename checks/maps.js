// What the checks of maps share, on the served page and on the static site.

import { button, expect, square, verdict } from "./board.js";
import { SIX_MEN } from "./proofs.js";

export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true };
/** Only Ke8 holds. */
export const OPPOSITION = "8/4k3/4P3/4K3/8/8/8/8 b";

export const WHOLE = { ratio: 1 };

/** @type {(page: import("@playwright/test").Page, url: string) => Promise<void>} */
export async function failedDrillToMap(page, url) {
  await page.goto(`${url}?mode=drill&fen=${OPPOSITION}`);
  await expect(page.locator("#task h2")).toHaveText(/Black to play and hold/);
  await expect(page.locator("#task h2")).toBeInViewport(WHOLE);
  await expect(button(page, "Hint")).toBeEnabled();
  for (const name of ["e7", "d8"]) await square(page, name).tap();
  await expect(page.getByText("✗ Failed. Kd8 loses.")).toBeInViewport(WHOLE);
  await expect(page.getByText("The king is now outside the squares that hold: e7 and e8.")).toBeInViewport(WHOLE);
  await expect(square(page, "e8")).toHaveAccessibleName("e8, Draw");
  await expect(square(page, "d8")).toHaveAccessibleName(/black king.*White wins, mate in \d+/);
  await expect(page.locator("#board")).toBeInViewport(WHOLE);
  await expect(page.locator(".failure-map")).toContainText("Black's king on each square, with White to move");

  await square(page, "e8").tap();
  await expect(verdict(page)).toHaveText("Draw");
  await expect(square(page, "e8")).toHaveAccessibleName("e8, black king, chosen, Draw");
  await page.goBack();
  await expect(square(page, "e8")).toHaveAccessibleName("e8, Draw");
  await button(page, "Take back").tap();
  await expect(page.locator(".sign")).toHaveCount(0);
  await expect(page.locator("#feedback")).not.toContainText("outside");
}

/** @type {(page: import("@playwright/test").Page, url: string) => Promise<void>} */
export async function provedMap(page, url) {
  await page.goto(`${url}?fen=${SIX_MEN}&map=d3`);
  await expect(square(page, "d3")).toHaveAccessibleName(/white king, chosen, White wins$/);
  await expect(square(page, "d2")).toHaveAccessibleName("d2, Draw");
  await expect(page.locator("#verdict")).toContainText(
    "Only Kd4 wins. It is a mutual zugzwang, and Black has to move.",
  );
  await page.getByLabel("Corresponding squares").check();
  await expect(square(page, "d4")).toHaveAccessibleName(/White's king \d/);
  await square(page, "d4").click();
  await expect(page.locator("#map-key")).toContainText(/White's king on d4 corresponds to [^.]*d6/);
}
