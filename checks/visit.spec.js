// A first visit: the page's words, a phone's screen, older browsers, and a server that goes away.

import { readFileSync } from "node:fs";
import {
  button,
  expect,
  explore,
  link,
  makeDrills,
  move,
  paste,
  square,
  stored,
  test,
  train,
  type,
  verdict,
} from "./board.js";
import { PHONE, WHOLE } from "./maps.js";

const STALEMATE = '[White "Pupil"]\n[FEN "k7/8/1K6/8/8/8/8/2Q5 w - - 0 60"]\n\n60. Qc7 1/2-1/2\n';
const LOST_DRAW = '[Black "Pupil"]\n[FEN "8/4k3/4P3/4K3/8/8/8/8 b - - 0 70"]\n\n70... Kd8 71. Kd6 1-0\n';

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the first screen says what this is, and leads to an answer with no FEN", async ({ page }) => {
    await page.goto("/");
    await expect(verdict(page)).toHaveText("White mates in 23");
    for (const part of [
      page.getByText(/Who wins this endgame.*even offline/),
      page.locator("#board"),
      page.locator("#fen"),
      verdict(page),
    ])
      await expect(part).toBeInViewport(WHOLE);
    await expect(page.locator("#moves")).toContainText(/#23 means mate in 23; \+\d+ is slower by .*DTZ counts/);
    await button(page, "Help").tap();
    await expect(page.locator("#about")).toContainText(/needs no internet.*#25 \+2.*DTZ.*Victor.*lone king/s);
    await expect(page.getByText("Matebase plays chess endgames perfectly")).toBeInViewport();

    for (const name of ["Edit", "Clear", "white king"]) await button(page, name).tap();
    for (const [man, place] of [
      ["white king", "c6"],
      ["white rook", "h1"],
      ["black king", "a8"],
    ]) {
      if (man === "black king") await expect(page.locator("#legality")).toContainText("Black has no king");
      await button(page, man).tap();
      await square(page, place).tap();
    }
    for (const part of [page.locator("#board"), page.locator("#palette"), button(page, "Solve")])
      await expect(part).toBeInViewport(WHOLE);
    await button(page, "Solve").tap();
    await expect(verdict(page)).toHaveText("White mates in 2");
    await expect(verdict(page)).toBeInViewport(WHOLE);
  });

  test("an error in a PGN comes onto the screen", async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 400 });
    await makeDrills(page, "   ");
    await expect(page.locator("#trouble")).toContainText("holds no games");
    await expect(page.locator("#trouble")).toBeInViewport({ ratio: 0.95 });
  });
});

test("a forgotten king is remarked on, and no message names an option of the command", async ({ page }) => {
  await explore(page, "8/8/8/8/8/8/8/KR6 w");
  await expect(page.locator("#verdict")).toContainText("Black has no king, and so cannot be mated");
  await paste(page, '[FEN "k7/8/2K5/8/8/8/8/7R w"] 1. Th2 Kb8');
  await expect(square(page, "h2")).toHaveAccessibleName(/white rook/);
  await expect(page.locator("#verdict")).toContainText("piece letters");
  await paste(page, '[FEN "k7/8/2K5/8/8/8/8/7R w"] 1. Th2 Ta1');
  await expect(page.locator("#trouble")).toContainText("Train also takes other piece letters");
  await page.goto("/?mode=drill&ending=KRRvKRR&seed=1");
  await expect(page.locator("#trouble code")).toHaveText("matebase build KRRvKRR");
  await expect(page.locator("#trouble")).not.toContainText("`");
});

test("a browser with no AbortSignal.any solves, and Flip outlasts a reload", async ({ page }) => {
  await page.addInitScript(() => delete AbortSignal.any);
  const corner = page.locator(".square").first();
  for (const address of ["/", "/?mode=drill&fen=k7/8/2K5/8/8/8/8/7R+w"]) {
    await page.goto(address);
    await expect(page.locator("#side")).toContainText(/White mates in 23|Par: 2 moves/);
    await button(page, "Flip").click();
    await page.reload();
    await expect(page.locator("#side")).toContainText(/White mates in 23|Par: 2 moves/);
    await expect(corner).toHaveAttribute("data-square", "h1");
  }
});

test("without the server the men stay, and the editor comes back with it", async ({ page }) => {
  await page.goto("/");
  await expect(verdict(page)).toHaveText("White mates in 23");
  await page.route("**/board/**", (route) => route.abort());
  await type(page, "Qe3");
  await expect(page.locator("#solving")).toContainText("The server does not answer");
  expect(
    await square(page, "e3")
      .locator("use")
      .evaluate((man) => man.getBBox().width),
  ).toBeGreaterThan(0);
  await button(page, "Edit").click();
  await expect(button(page, "Solve")).toBeDisabled();
  await page.unrouteAll();
  await expect(button(page, "Solve")).toBeEnabled();
});

test("the reply that ends a drill is part of its verdict", async ({ page }) => {
  await page.goto("/?mode=drill&goal=hold&fen=k7/8/8/8/8/8/8/KR4r1+w+-+-+98+80");
  await move(page, "Kb2");
  await expect(page.locator("#feedback")).toContainText(/^✓ Passed. Drawn by [^.]+, after \w+\+?\./);
  await expect(page.locator("#feedback")).not.toContainText("replies");
});

test("work in another ending shows its share, and storing is seen and can be stopped", async ({ page }) => {
  let jobs = [{ material: "KQRvKR", kind: "answer", fraction: 0.4 }];
  await page.route("**/board/builds?*", (route) => {
    if (route.request().method() === "DELETE" && route.request().url().endsWith("KRPvKR")) jobs = [];
    return route.fulfill({ json: { jobs, failures: {} } });
  });
  await page.route(/\/board\/(position\?.*c7c8r|exercises)/, () => {});
  await page.goto("/?mode=drill&fen=8/k1P5/2K5/8/8/8/8/8+w");
  await move(page, "c8=R");
  await expect(page.locator("#working")).toContainText("Solving: 40%");
  await makeDrills(page, STALEMATE);
  await expect(page.locator("#judging")).toContainText("Judging game 1 of 1: KQvK… 40%");

  jobs = [{ material: "KRPvKR", kind: "store", fraction: 0.25 }];
  await page.goto("/?mode=drill&fen=8/k1P5/2K5/8/8/8/8/8+w");
  await expect(page.locator("#storing")).toContainText("Storing the table KRPvKR for next time: 25%");
  await button(page, "Stop storing KRPvKR").click();
  await expect(page.locator("#storing")).toBeEmpty();
});

test("a review comes due with no reload, is told by its men, and Retry stays in its set", async ({ page }) => {
  await page.clock.install();
  await makeDrills(page, STALEMATE);
  await link(page, "Start").click();
  await move(page, "Qc7");
  await expect(page.locator("#feedback")).toContainText("Failed");
  await train(page);
  await expect(page.locator("#reviews")).toContainText(/Nothing is due.*White to win: Kb6 Qc1 against Ka8. Failed on/);
  await page.clock.fastForward("10:01");
  await expect(link(page, "Review 1 drill")).toBeVisible();
  await link(page, "Records").click();
  await link(page, "Retry").click();
  await expect(page.locator("#task")).toContainText("Drill 1 of 1: Pupil");
});

test("records have titles, and no count where no move was made", async ({ page }) => {
  const [drill, victor] = JSON.parse(readFileSync("testdata/records-v1.json", "utf8"));
  const records = JSON.stringify([
    { ...drill, ending: "Knights-pawn" },
    { ...victor, moves: 0, par: 0 },
  ]);
  await page.addInitScript((text) => localStorage.setItem("matebase.records.v1", text), records);
  await page.goto("/?mode=records");
  await expect(page.locator("#records")).toContainText(/knight's pawn/i);
  await expect(page.locator("#records")).not.toContainText(/Knights-pawn|0 \//);
});

test("a set names its player, is resumed after a reload, stays removed, and is not kept empty", async ({ page }) => {
  const sets = page.locator("#sets");
  let answered = 1;
  await page.route("**/board/exercises?*", (route) => (answered-- > 0 ? route.continue() : undefined));
  await page.goto("/?mode=train");
  await page.getByLabel("Only the mistakes of").fill("Pupil");
  await page.locator("#pgn").fill(`${STALEMATE}\n${LOST_DRAW}`);
  await button(page, "Make drills").click();
  await expect(page.locator("#judging")).toContainText("Judging game 2 of 2");
  await page.reload();
  await expect(sets).toContainText(/the mistakes of Pupil.*1 drill from 2 games.*Not judged: 1 more game/);
  answered = 1;
  await button(page, "Judge the rest").click();
  await expect(sets).toContainText("2 drills from 2 games");
  await expect(sets).not.toContainText("Not judged");
  await button(page, "Remove").click();

  // Another tab removes this one while its game is being judged.
  await page.unrouteAll();
  await page.route("**/board/exercises?*", async (route) => {
    await page.evaluate(() => localStorage.setItem("matebase.sets.v1", "[]"));
    await route.continue();
  });
  await makeDrills(page, STALEMATE);
  await expect(button(page, "Make drills")).toBeEnabled();
  expect(await stored(page, "sets")).toEqual([]);

  await page.unrouteAll();
  await makeDrills(page, '[FEN "k6R/8/1K6/8/8/8/8/8 b"]\n\n*');
  await expect(page.locator("#judging")).toContainText(/Nothing to drill in 1 game.*over already/);
  expect(await stored(page, "sets")).toEqual([]);
});
