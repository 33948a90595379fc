// Maps, corresponding squares and reasons on the served page, in a real browser.

import { button, expect, explore, square, test, type, verdict } from "./board.js";
import { OPPOSITION, PHONE, failedDrillToMap, provedMap } from "./maps.js";
import { ENDLESS } from "./proofs.js";

const PAWN = "8/4k3/8/8/4P3/8/8/4K3 b";

const key = (page) => page.locator("#map-key");

test.describe("on a phone", () => {
  test.use(PHONE);
  test("a failed drill shows its reason and its map, which leads to Explore", ({ page }) =>
    failedDrillToMap(page, "/"));
});

test("choose a man and the side to move, and put him on a square", async ({ page }) => {
  await explore(page, PAWN);
  await button(page, "Map").click();
  await expect(key(page)).toContainText("Black's king on each square, with Black to move");
  await square(page, "e1").click();
  await expect(square(page, "e5")).toHaveAccessibleName("e5, White wins, mate in 14");
  await expect(square(page, "e5").locator(".sign")).toHaveText("+");
  await expect(square(page, "d4").locator(".sign")).toHaveText("=");
  await expect(square(page, "e6").locator(".sign")).toHaveCount(0);
  await button(page, "White to move").click();
  await expect(square(page, "e5")).toHaveAccessibleName("e5, Draw");
  await page.reload();
  await expect(key(page)).toContainText("White's king on each square, with White to move");

  await square(page, "e5").click();
  await expect(page.locator("#fen")).toHaveValue("8/4k3/8/4K3/4P3/8/8/8 w - - 0 1");
  await expect(page.locator(".badge")).toHaveText("Mutual zugzwang");
  // The map follows its man through the game, and a keyboard can put him anywhere.
  await type(page, "Kd5");
  await expect(square(page, "d5")).toHaveAccessibleName(/white king.*chosen, Draw/);
  await square(page, "e5").press("Enter");
  await expect(verdict(page)).toHaveText("White mates in 14");
  await square(page, "e4").click();
  await expect(key(page)).toContainText("White's pawn on each square");

  await button(page, "Map").click();
  await expect(page.locator(".sign")).toHaveCount(0);
  await square(page, "e7").dragTo(square(page, "d7"));
  await expect(page.locator(".game button")).toHaveText(["1… Kd7"]);
});

test("a man has a map for the other side to move, though his own square is then illegal", async ({ page }) => {
  await page.goto("/?fen=k7/8/2K5/8/8/8/8/R7+b&map=a1&turn=w");
  await expect(square(page, "h1")).toHaveAccessibleName("h1, White wins, mate in 2");
  await expect(square(page, "a1").locator(".sign")).toHaveCount(0);
});

test("beyond the tables, maps, corresponding squares and reasons are proved", ({ page }) => provedMap(page, "/"));

test("a map that is not settled shows its bounds, and offers more time", async ({ page }) => {
  await page.route(/\/board\/(map|prove)\?/, (route) =>
    route.continue({
      url: route
        .request()
        .url()
        .replace(/seconds=\d+/, "seconds=0"),
    }),
  );
  await page.goto(`/?fen=${ENDLESS}&map=g1`);
  await expect(square(page, "h1")).toHaveAccessibleName("h1, Not settled");
  await expect(key(page)).toContainText(/Not settled: \d+ squares. The time ran out/);
  await expect(button(page, "Prove more of the map")).toBeVisible();
});

test("a map that cannot be made names the cause", async ({ page }) => {
  for (const [query, cause] of [
    [`fen=${PAWN}&map=a1`, "no man stands on a1"],
    [`fen=${PAWN}&map=<b>`, "is no square"],
    ["fen=k7/8/8/8/8/8/8/1RR5+w&map=kings", "need both kings"],
  ]) {
    await page.goto(`/?${query}`);
    await expect(key(page)).toContainText(cause);
  }
});

test("a game's mistake has a red arrow and its reason, and so has the only move", async ({ page }) => {
  await page.goto(`/?fen=${OPPOSITION}&moves=e7d8&ply=0`);
  await expect(page.locator("#verdict")).toContainText(/Only Ke8 holds the draw\. \w+ .*\..*Played next: Kd8/);
  await expect(page.locator("#verdict .bad")).toContainText("which loses. The king is now outside");
  await expect(page.locator(".arrows path")).toHaveCSS("fill", "rgb(198, 40, 18)");
  await page.locator(".moves .best").hover();
  await expect(page.locator(".arrows path")).not.toHaveClass("wrong");
});
