// Drills and Victor's challenge, in a real browser.

import { button, current, expect, holdBack, link, move, play, square, stored, test, type, verdict } from "./board.js";

const HOLD = "/?mode=drill&ending=KPvK&goal=hold&depth=2&seed=1";
const ROOK = "/?mode=drill&ending=KRvK&goal=win&seed=7&fen=8/6k1/8/7K/8/8/8/2R5+w";
const VICTOR = "/?mode=victor&seed=5";

const feedback = (page) => page.locator("#feedback");
const records = (page) => stored(page, "records");

test("win a drill with a hint, and find it in the records", async ({ page }) => {
  await page.goto("/?mode=drill");
  await page.getByLabel("Ending").selectOption("KRvK");
  await page.locator("#depth").fill("3");
  await button(page, "Start").click();
  await expect(page.locator("#task")).toContainText("Par: 3 moves");
  const { fen } = await current(page);
  await page.reload();
  await button(page, "Hint").click();
  await expect(page.locator(".hinted")).toHaveCount(1);
  expect((await current(page)).fen).toBe(fen);
  for (let i = 0; i < 3; i++) await play(page, "best");
  await expect(page.locator("#feedback")).toContainText("Passed. Checkmate in 3 moves.");
  await page.getByRole("link", { name: "Records" }).click();
  await expect(page.locator("#records")).toContainText("1 of 1 passed");
});

test("pass Victor's challenge, and fail it by a wrong count", async ({ page }) => {
  for (const wrongBy of [1, 0]) {
    await page.goto(VICTOR);
    await expect(page.locator("#claim")).toBeVisible();
    const moves = Math.ceil((await current(page)).solved.dtm / 2);
    await page.locator("#claimed").fill(String(moves + wrongBy));
    await button(page, "It is a win").click();
    for (let i = 0; i < moves && !wrongBy; i++) await play(page, "best");
    await expect(page.locator("#feedback")).toContainText(wrongBy ? "Failed" : "Passed. Checkmate");
  }
});

test("a game gives one record, however often it is taken back or reloaded", async ({ page }) => {
  await page.goto(HOLD);
  for (let i = 0; i < 2; i++) {
    await play(page, "blunder");
    await expect(feedback(page)).toContainText(/Failed.*loses.*Refutation/);
    await page.reload();
    await expect(feedback(page)).toContainText(/Failed.*loses.*Refutation/);
    await button(page, "Take back").click();
  }
  for (let i = 0; i < 2; i++) await play(page, "best");
  await expect(feedback(page)).toContainText("Passed");
  expect(await records(page)).toMatchObject([{ passed: true, takeBacks: 2 }]);

  await button(page, "Start again").click();
  await play(page, "blunder");
  await expect.poll(() => records(page)).toMatchObject([{ passed: true }, { passed: false, takeBacks: 0 }]);
});

test("a game survives a reload, and Explore opens the move that went wrong", async ({ page }) => {
  await page.goto(HOLD);
  await play(page, "best");
  await expect(feedback(page)).toContainText(/(White|Black) replies \w+/);
  await expect(feedback(page)).toHaveRole("status");
  const { fen } = await current(page);
  await page.reload();
  expect((await current(page)).fen).toBe(fen);

  const wrong = await play(page, "blunder");
  await expect(feedback(page)).toContainText("Failed");
  const played = await page.locator("#played").textContent();
  await link(page, "Explore it").click();
  await expect(page.locator("#verdict")).toContainText(`Played next: ${wrong}, which loses`);
  await expect(page.locator("#fen")).toHaveValue(fen);
  await expect(page.locator(".game button")).toHaveCount(3);
  await page.goBack();
  await expect(feedback(page)).toContainText("Failed");
  await expect(page.locator("#played")).toHaveText(played);
});

test("hints steer clear of a threefold repetition, and stay under the pointer", async ({ page }) => {
  await page.goto(ROOK);
  await expect(button(page, "Hint")).toBeEnabled();
  const place = await button(page, "Hint").boundingBox();
  for (const san of ["Rf1", "Rd1", "Rf1", "Re1"]) await move(page, san);
  while (!(await feedback(page).textContent()).includes("Passed")) {
    for (let i = 0; i < 2; i++) await button(page, "Hint").click();
    expect(await button(page, "Hint").boundingBox()).toEqual(place);
    await type(page, (await feedback(page).textContent()).match(/play (.*)\./)[1]);
    await expect(feedback(page)).toContainText(/replies|Passed|Failed/);
    await expect(feedback(page)).not.toContainText("Failed");
  }
});

test("a move that the fifty-move rule saves does not fail a drill", async ({ page }) => {
  await page.goto(`${HOLD}&fen=${encodeURIComponent("8/8/8/2k5/8/8/1r6/K6Q b - - 90 80")}`);
  const saved = (await current(page)).moves.find((move) => move.judged.category === "blessed-loss");
  await move(page, saved.san);
  await expect(feedback(page)).toContainText(/holds, but only by the fifty-move rule.*replies/);
});

test("the attacker keeps trying in a draw", async ({ page }) => {
  await page.goto("/?mode=drill&ending=KPvK&goal=hold&depth=7&seed=2");
  for (let i = 0; i < 7; i++) await play(page, "best");
  await expect(feedback(page)).toContainText("You held the draw for 7 moves");
});

test("no drill starts in stalemate", async ({ page }) => {
  await page.goto("/?mode=drill&ending=KRRvK&goal=hold&seed=1");
  await expect(page.locator("#trouble")).toContainText("KRRvK has no draw to hold");
  await page.goto("/?mode=drill&ending=KQvK&goal=hold&seed=1");
  expect((await current(page)).end).toBeNull();
});

test("Victor gives nothing away, takes a double click as one, and keeps the claim", async ({ page }) => {
  await page.goto(VICTOR);
  await expect(page.locator("#claim")).toBeVisible();
  await expect(link(page, "Explore it")).toBeHidden();
  const { moves, solved } = await current(page);
  await type(page, moves[0].san);
  await expect(page.locator("#trouble")).toContainText("First say whether it is a win");
  await page.locator("#claimed").fill(String(Math.ceil(solved.dtm / 2)));
  await button(page, "It is a win").dblclick({ delay: 60 });
  await expect(feedback(page)).toContainText("Right.");
  await expect(page).toHaveURL(VICTOR);
  await page.reload();
  await expect(feedback(page)).toContainText("Right.");

  for (const [claim, heir] of [
    [Math.ceil(solved.dtm / 2), "#san"],
    [99, "#feedback"],
  ]) {
    await button(page, "Start again").click();
    await page.locator("#claimed").fill(String(claim));
    await page.keyboard.press("Enter");
    await expect(page.locator(heir)).toBeFocused();
  }
  await link(page, "Explore it").click();
  await expect(verdict(page)).toHaveText(solved.verdict);
});

test("a hidden par is nowhere on the page", async ({ page }) => {
  await page.goto("/?mode=drill&ending=KRvK&goal=win&depth=13&seed=7&par=hidden");
  await expect(page.locator("#task")).toContainText("to play and win");
  await expect(page.locator("#side")).not.toContainText("13");
  await expect(page.locator("#depth")).toHaveValue("");
});

test("a move out of turn is told to wait, and a good move clears the last error", async ({ page }) => {
  await page.goto(ROOK);
  await move(page, "Qh8");
  await expect(page.locator("#trouble")).toContainText("not a legal move");
  const release = await holdBack(page, "**/board/defence?*");
  const { uci } = (await current(page)).moves[0];
  await square(page, uci.slice(0, 2)).dragTo(square(page, uci.slice(2)));
  await expect(page.locator("#trouble")).toBeEmpty();
  await type(page, "Rf1");
  await expect(page.locator("#trouble")).toContainText("Wait for the reply");
  release();
  await expect(page.locator("#trouble")).toBeEmpty();
});

test("a bad number in the address is named", async ({ page }) => {
  for (const [query, words] of [
    ["mode=drill&ending=KRvK&seed=12)", "seed in this address, “12)”"],
    ["mode=drill&ending=KRvK&seed=1&depth=2.5", "depth in this address, “2.5”"],
    ["mode=victor&seed=-1", "seed in this address, “-1”"],
  ]) {
    await page.goto(`/?${query}`);
    await expect(page.locator("#trouble")).toContainText(words);
  }
});
