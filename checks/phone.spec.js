// The page on a phone, upright and sideways.

import { readFileSync } from "node:fs";
import { button, expect, explore, paste, test, verdict } from "./board.js";

const SIZES = { upright: { width: 320, height: 640 }, sideways: { width: 740, height: 340 } };

const overflows = (element) => element.scrollWidth > element.clientWidth;

for (const [way, viewport] of Object.entries(SIZES)) {
  test.describe(way, () => {
    test.use({ viewport, hasTouch: true });

    test("the whole board is on the screen after Go, and after a bar is chosen", async ({ page }) => {
      await page.goto("/");
      await expect(page.locator(".bars")).toBeVisible();
      await paste(page, "8/8/8/8/8/2k5/8/KBN5 w");
      await expect(page.locator("#board")).toBeInViewport({ ratio: 1 });
      await expect(page.locator("#histogram")).toContainText("KBNvK");
      const bar = page.getByRole("button", { name: /^Mate in 3:/ });
      expect((await bar.boundingBox()).width).toBeGreaterThanOrEqual(24);
      await bar.tap();
      await expect(verdict(page)).toHaveText("White mates in 3");
      await expect(page.locator("#board")).toBeInViewport({ ratio: 1 });
    });

    test("nothing is wider than its place", async ({ page }) => {
      await explore(page, "3r4/2P5/8/8/8/8/4k3/K7 w");
      await expect(page.locator(".moves .best")).toHaveText([/cxd8=Q/]);
      for (const move of await page.locator(".moves button").all()) expect(await move.evaluate(overflows)).toBe(false);

      const records = readFileSync("testdata/records-v1.json", "utf8").replace("KRvK", "KRBvKR");
      await page.evaluate((text) => localStorage.setItem("matebase.records.v1", text), records);
      for (const [address, ready] of [
        ["/", page.locator(".bars")],
        ["/?mode=editor", button(page, "Solve")],
        ["/?mode=drill&ending=KRvK&seed=1", button(page, "Next position")],
        ["/?mode=victor&seed=5", button(page, "No win")],
        ["/?mode=records", page.locator("table")],
      ]) {
        await page.goto(address);
        await expect(ready).toBeVisible();
        expect(await page.locator("html").evaluate(overflows), address).toBe(false);
      }
    });
  });
}
