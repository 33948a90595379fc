// Explore and the editor, in a real browser.

import { button, expect, explore, holdBack, paste, square, test, type, verdict } from "./board.js";

const PROMOTION = "8/k1P5/2K5/8/8/8/8/8 w";

test("explore a position by click, drag, typing and keys", async ({ page }) => {
  await page.goto("/");
  await expect(verdict(page)).toHaveText("White mates in 23");
  await expect(page.locator(".moves .best")).toHaveText([/★ Kd5\+/, /★ Qe3/]);
  await page.locator(".moves .best").first().hover();
  await expect(page.locator(".arrows path")).toHaveCount(1);

  await square(page, "b6").click();
  await expect(square(page, "e3")).toHaveClass(/target/);
  await square(page, "e3").click();
  await expect(verdict(page)).toHaveText("White mates in 22");
  await expect(page).toHaveURL(/4Q3.*\+b\+-\+-\+1\+1/);
  await square(page, "g6").dragTo(square(page, "g3"));
  await expect(square(page, "g3")).toHaveAccessibleName("g3, black rook, last");
  await type(page, "qg3");
  await expect(page.locator("#histogram")).toContainText("KQvK:");

  await page.goBack();
  await expect(square(page, "g3")).toHaveAccessibleName(/black rook/);
  await page.locator("h1").click();
  await page.keyboard.press("ArrowLeft");
  await expect(verdict(page)).toHaveText("White mates in 22");
  await page.locator(".line button").last().click();
  await expect(verdict(page)).toHaveText("Checkmate: White has won");
  await expect(page.locator(".check")).toHaveCount(1);

  await page.getByRole("button", { name: /^Mate in 7:/ }).click();
  await expect(verdict(page)).toHaveText("White mates in 7");
});

test("promote by keyboard, and see a zugzwang", async ({ page }) => {
  await explore(page, PROMOTION);
  await expect(page.locator(".moves .best")).toHaveText(/c8=R/);
  await square(page, "c7").focus();
  for (const key of ["Enter", "ArrowUp", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(square(page, "c8")).toHaveAccessibleName(/white rook/);
  await explore(page, "8/4k3/8/4K3/4P3/8/8/8 w");
  await expect(page.locator(".badge")).toHaveText("Mutual zugzwang");
});

test("edit a position", async ({ page }) => {
  await page.goto("/");
  for (const name of ["Edit", "Clear"]) await button(page, name).click();
  await expect(page.locator("#legality")).toContainText("neither side has a king");
  for (const [man, ...squares] of [
    ["black king", "a1"],
    ["white rook", "a8", "b5"],
  ]) {
    await button(page, man).click();
    for (const name of squares) await square(page, name).click();
  }
  await expect(page.locator("#legality")).toContainText("the black king is in check, but it is white's move");
  await square(page, "a8").dragTo(square(page, "h8"));
  await button(page, "Solve").click();
  await expect(page.locator("#verdict h2")).toHaveText("White mates in 1");
});

test("counts and lines hold under the fifty-move rule", async ({ page }) => {
  await explore(page, "8/8/1k6/8/1p6/2R5/1K6/8 w - - 95 60");
  await expect(verdict(page)).toHaveText("White mates in 17");
  await expect(page.locator(".line button")).toHaveCount(33);
  await expect(page.locator(".moves .best").first()).toContainText("#17");

  await explore(page, "5K1k/8/8/3P1R2/8/8/8/8 b - - 98 60");
  await expect(page.locator("#verdict .warn").first()).toContainText("fifty-move clock");
  const plies = await page.locator(".line button").count();
  await expect(verdict(page)).toHaveText(`White mates in ${plies / 2}`);

  await explore(page, "8/8/8/4K3/4P3/4k3/3R4/8 b - - 97 60");
  await expect(page.locator(".moves .best").first()).toContainText("Kf3");
  await page.keyboard.press("ArrowRight");
  await expect(square(page, "f3")).toHaveAccessibleName(/black king/);
});

test("no mate is counted before the count is known", async ({ page }) => {
  const release = await holdBack(page, /count=true/);
  await explore(page, "8/8/2k5/8/2p5/3R4/2K5/8 w - - 93 60");
  await expect(verdict(page)).toHaveText("White wins");
  await expect(page.locator("#solving")).toContainText("Counting the mate");
  release();
  await expect(verdict(page)).toHaveText(/White mates in \d+/);
});

test("the game's history counts", async ({ page }) => {
  await page.goto("/?fen=8/8/8/8/8/k7/8/4K2R+w&moves=h1h2,a3b3,h2h1,b3a3,h1h2,a3b3,h2h1");
  await expect(verdict(page)).toHaveText("Draw by repetition");
  await page.reload();
  await expect(page.locator(".moves .best")).toHaveText([/Ka3/]);
});

test("the editor keeps en passant, and survives Back and reload", async ({ page }) => {
  await explore(page, "7k/8/8/8/pP6/8/8/K7 b - b3 0 40");
  await expect(verdict(page)).toHaveText("Draw");
  await button(page, "Edit").click();
  await expect(page.getByLabel("En passant")).toHaveValue("b3");
  await button(page, "Solve").click();
  await expect(page.locator("#fen")).toHaveValue("7k/8/8/8/pP6/8/8/K7 b - b3 0 40");
  await expect(verdict(page)).toHaveText("Draw");

  await page.goBack();
  await button(page, "white queen").click();
  await square(page, "d2").click();
  await page.reload();
  await expect(square(page, "d2")).toHaveAccessibleName(/white queen/);
  await page.goBack();
  await expect(square(page, "d2")).toHaveAccessibleName("d2");
  await page.goForward();
  await expect(square(page, "d2")).toHaveAccessibleName(/white queen/);
  await square(page, "b4").dragTo(square(page, "b5"));
  await expect(page.getByLabel("En passant")).toHaveValue("-");
  await button(page, "Cancel").click();
  await expect(verdict(page)).toHaveText("Draw");
});

test("an illegal FEN is mended in the editor", async ({ page }) => {
  await explore(page, "k7/8/2K5/8/8/8/8/R7 w - - 0 1");
  await expect(page.locator("#trouble")).toContainText("in check");
  await button(page, "Edit").click();
  await square(page, "a1").dragTo(square(page, "h1"));
  await button(page, "Solve").click();
  await expect(verdict(page)).toHaveText("White mates in 2");
});

test("the promotion picker keeps the keys, and gives the focus back", async ({ page }) => {
  await explore(page, PROMOTION);
  await expect(verdict(page)).toHaveText("White mates in 2");
  await type(page, "c8");
  await expect(button(page, "Promote to queen")).toBeFocused();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", "f"]) await page.keyboard.press(key);
  await expect(button(page, "Promote to rook")).toBeFocused();
  await expect(square(page, "c7")).toHaveAccessibleName(/white pawn/);
  await page.keyboard.press("Escape");
  await expect(page.getByLabel("Type a move")).toBeFocused();

  await square(page, "c7").focus();
  for (const key of ["Enter", "ArrowUp", "Enter", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await expect(square(page, "c8")).toHaveAccessibleName(/white knight/);
  await expect(square(page, "c8")).toBeFocused();
});

test("the focus outlives the button that had it", async ({ page }) => {
  await page.goto("/");
  await page.locator(".moves .best").first().press("Enter");
  await expect(verdict(page)).toHaveText("White mates in 22");
  await page.keyboard.press("Tab");
  await expect(button(page, "Play this out")).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(page.locator(".moves button").first()).toBeFocused();
});

test("the board shows the position that is asked, and no other", async ({ page }) => {
  await page.goto("/");
  await expect(verdict(page)).toHaveText("White mates in 23");
  const release = await holdBack(page, "**/board/position?*");
  await type(page, "Qe3");
  await expect(square(page, "e3")).toHaveAccessibleName(/white queen/);
  await expect(page.locator(".moves button")).toHaveCount(0);
  await paste(page, PROMOTION);
  await expect(square(page, "c7")).toHaveAccessibleName(/white pawn/);
  await expect(page.locator("#solving progress")).toBeVisible();
  await expect(verdict(page)).toHaveCount(0);
  release();
  await expect(verdict(page)).toHaveText("White mates in 2");
});

test("a move that is typed ahead waits for its position", async ({ page }) => {
  await page.goto("/");
  await expect(verdict(page)).toHaveText("White mates in 23");
  const release = await holdBack(page, "**/board/position?*");
  for (const san of ["Qe3", "Rg3"]) await type(page, san);
  release();
  await expect(page.locator(".game button")).toHaveText(["1. Qe3", "Rg3"]);
});

test("moves go on while the histogram is counted", async ({ page }) => {
  let countings = 0;
  page.on("request", (request) => (countings += Number(request.url().includes("/counts"))));
  const release = await holdBack(page, "**/board/counts?*");
  await page.goto("/");
  for (let ply = 45; ply > 35; ply--) {
    await expect(page.locator(".line button")).toHaveCount(ply);
    await page.keyboard.press("ArrowRight");
  }
  release();
  await expect(page.locator(".bars [aria-current]")).toHaveAccessibleName(/^Mate in 18:/);
  expect(countings).toBe(1);
});

test("a double click plays one move", async ({ page }) => {
  await page.goto("/");
  await page.locator(".moves .best").first().hover();
  await page.mouse.down();
  await page.mouse.up();
  await expect(verdict(page)).toHaveText("White mates in 22");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(page).toHaveURL(/\+b\+-\+-\+1\+1/);
});

test("pasted PGN keeps its moves", async ({ page }) => {
  await page.goto("/");
  const comment = `{${"A long comment. ".repeat(4000)}}`;
  await paste(
    page,
    `[FEN "k7/8/2K5/8/8/8/8/7R w - - 0 1"]\n\n1. Kb6 ; to the end of the line\n${comment} Kb8 2. Rh8# 1-0`,
  );
  await expect(verdict(page)).toHaveText("Checkmate: White has won");
  await page.reload();
  await expect(page.locator(".game button")).toHaveText(["1. Kb6", "Kb8", "2. Rh8#"]);
  await button(page, "Back one move").click();
  await expect(verdict(page)).toHaveText("White mates in 1");

  await paste(page, "1. e4 e5 2. Nf3");
  await expect(square(page, "f3")).toHaveAccessibleName(/white knight/);
  await expect(verdict(page)).toHaveText(/No verdict|Not settled/);
});

test("the histogram rounds nothing to 100%, and marks the winner's bar", async ({ page }) => {
  await explore(page, "8/8/8/8/8/2k5/8/KBN5 w");
  await expect(page.locator("#histogram")).toContainText(/wins 99\.5% .* 53,320/);
  for (const fen of ["8/8/8/8/8/2k5/r7/2K4Q b", "2k4q/R7/2K5/8/8/8/8/8 w"]) {
    await explore(page, fen);
    await expect(page.locator("#histogram")).toContainText("KQvKR: KR to move");
    const moves = (await verdict(page).textContent()).split(" ").at(-1);
    await expect(page.locator(".bars [aria-current]")).toHaveAccessibleName(new RegExp(`^Mate in ${moves}:`));
  }
});

test("markup stays text", async ({ page }) => {
  await explore(page, "<img src=x onerror=alert(1)>");
  await expect(page.locator("#trouble")).toContainText("<img src=x");
  await page.goto("/?mode=drill&seed=1&ending=<b>K</b>");
  await expect(page.locator("#trouble")).toContainText("'<'");
  await expect(page.locator("img, b")).toHaveCount(0);
});

test("another move leaves a pasted game whole, with a way back", async ({ page }) => {
  const game = ["1. Rh2", "Kb8", "2. Rh7", "Ka8", "3. Kb6"];
  const variations = page.locator(".variation");
  const current = page.locator("#game [aria-current]");
  await page.goto("/");
  await paste(page, `[FEN "k7/8/2K5/8/8/8/8/7R w - - 0 1"]\n\n${game.join(" ")} *`);
  await page.locator(".game button").nth(1).click();
  for (const san of ["Kb6", "Kc8"]) {
    await type(page, san);
    await expect(current).toContainText(san);
  }
  await button(page, "Back one move").click();
  await type(page, "Ka8");
  await expect(variations).toHaveText(["2. Kb6Kc8", "2. Kb6Ka8"]);
  await page.reload();
  await expect(page.locator(".game button")).toHaveText(game);
  await expect(current).toHaveText("Ka8");

  await button(page, "Back to the game").click();
  await expect(current).toHaveText("Kb8");
  await expect(button(page, "Back to the game")).toBeHidden();
  await page.keyboard.press("ArrowRight");
  await expect(current).toHaveText("2. Rh7");

  // ← leads back into the game too, and the best line is one more variation.
  await variations.first().getByRole("button").first().click();
  for (const key of ["ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
  await expect(current).toHaveText("2. Rh7");
  await page.locator(".game button").first().click();
  await page.keyboard.press("ArrowLeft");
  await expect(verdict(page)).toHaveText("White mates in 2");
  await page.locator(".line button").last().click();
  await expect(variations).toHaveCount(3);
  await expect(page.locator(".game button")).toHaveText(game);
});

test("only the moves of the best line that are played join the game, and → need not wait", async ({ page }) => {
  await page.goto("/");
  await expect(verdict(page)).toHaveText("White mates in 23");
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".game button")).toHaveCount(1);
  await page.locator(".line button").nth(1).click();
  await expect(page.locator(".game button")).toHaveCount(3);
  const release = await holdBack(page, "**/board/position?*");
  for (let i = 0; i < 3; i++) await page.keyboard.press("ArrowRight");
  release();
  await expect(page.locator(".game button")).toHaveCount(6);
  await expect(verdict(page)).toHaveText("White mates in 20");
});

test("a DTZ is the true number, or says that it is rounded or over 100", async ({ page }) => {
  const facts = page.locator("#verdict .soft").first();
  for (const fen of ["k7/8/1K6/8/8/8/8/8 w", "k6R/8/1K6/8/8/8/8/8 b"]) {
    await explore(page, fen);
    await expect(facts).toHaveText(/of 100\.$/);
  }
  for (const [known, words] of [
    [{ dtz: 100 }, "100"],
    [{ dtz: 164, dtz_over_100: true }, "164"],
    [{ dtz: null, dtz_over_100: true }, "over 100"],
    [{ dtz: null, rounded_dtz: 22, source: "syzygy" }, "22 or 23"],
  ]) {
    await page.route("**/board/position?*", async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({ json: { ...json, solved: json.solved && { ...json.solved, ...known } } });
    });
    await explore(page, "k7/8/2K5/8/8/8/8/7R w");
    await expect(facts).toContainText(`DTZ ${words}.`);
  }
});
