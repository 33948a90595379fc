// Playing a position out, sets of drills from PGN, reviews and the textbook, in a real browser.

import { readFileSync } from "node:fs";
import { button, current, expect, explore, link, makeDrills, move, play, test, train, verdict } from "./board.js";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const STALEMATE = '[White "Pupil"]\n[Black "Coach"]\n[FEN "k7/8/1K6/8/8/8/8/2Q5 w - - 0 60"]\n\n60. Qc7 1/2-1/2\n';
const LOST_DRAW =
  '[White "Coach"]\n[Black "Pupil"]\n[FEN "8/4k3/4P3/4K3/8/8/8/8 b - - 0 70"]\n\n70... Kd8 71. Kd6 1-0\n';
const EXERCISE = '[Event "Homework"]\n[FEN "k7/8/2K5/8/8/8/8/7R w - - 0 1"]\n\n1. Kb6 Kb8 2. Rh8# *\n';

const feedback = (page) => page.locator("#feedback");
const task = (page) => page.locator("#task");
const drills = (page) => page.locator("#sets .card").first().locator(".drills a");

const open = (page, buffer) =>
  page.locator("#pgn-file").setInputFiles({ name: "club.pgn", mimeType: "text/plain", buffer });

test("a PGN is taken through to passed reviews, mirrored, at growing intervals", async ({ page }) => {
  let now = Date.parse("2030-01-01T12:00:00Z");
  const wait = (time) => page.clock.setFixedTime((now += time));
  await wait(0);
  await makeDrills(page, STALEMATE);
  await link(page, "Start").click();
  await expect(task(page)).toContainText(/White to play and win.*60\. Qc7 went wrong.*Drill 1 of 1: Pupil – Coach/);
  await move(page, "Qc7");
  await expect(feedback(page)).toContainText(/Failed.*comes back for review, mirrored, in 10 minutes/);
  await button(page, "Next position").click();
  await expect(page.locator("#reviews")).toContainText("Nothing is due");
  await expect(page.locator("#sets")).toContainText("✗ Failed");

  for (const [time, fen, mate, next] of [
    [10 * MINUTE, "7k/8/6K1/8/8/8/8/5Q2 w", "Qf8", "in 1 day"],
    [DAY, "2q5/8/8/8/8/1k6/8/K7 b", "Qc1", "in 3 days"],
    [3 * DAY, "5q2/8/8/8/8/6k1/8/7K b", "Qf1", "in 7 days"],
  ]) {
    await wait(time - 1);
    await page.reload();
    await expect(page.locator("#reviews")).toContainText("Nothing is due");
    await wait(1);
    await page.reload();
    await expect(page.locator("#due")).toHaveText("1");
    await link(page, "Review 1 drill").click();
    await expect(task(page)).toContainText("Review, mirrored");
    expect((await current(page)).fen).toContain(fen);
    await move(page, mate);
    await expect(feedback(page)).toContainText(new RegExp(`Passed.*${next}`));
    await expect(page.locator("#due")).toBeEmpty();
    await train(page);
  }

  // An early pass leaves the date alone, and a failure starts again, even if it is taken back.
  await page.locator("#reviews .drills a").click();
  await move(page, "Qf8");
  await expect(feedback(page)).toContainText(/Passed.*in 7 days/);
  await wait(MINUTE);
  await button(page, "Start again").click();
  await move(page, "Qf7");
  await button(page, "Take back").click();
  await move(page, "Qf8");
  await expect(feedback(page)).toContainText(/Passed.*in 10 minutes/);
  await train(page);
  await page.getByRole("button", { name: /^Drop/ }).click();
  await expect(page.locator("#reviews")).toContainText("A drill that you fail comes back");
});

test("a failed drill among records of version 1 is due, and they stay as they were", async ({ page }) => {
  const [passed, victor] = JSON.parse(readFileSync("testdata/records-v1.json", "utf8"));
  const old = [passed, victor, { ...passed, date: "2026-12-25T09:10:00.000Z", passed: false }];
  await page.clock.setFixedTime(Date.parse("2030-01-01T12:00:00Z"));
  await page.goto("/?mode=records");
  await page.evaluate((text) => localStorage.setItem("matebase.records.v1", text), JSON.stringify(old));
  await train(page);
  await link(page, "Review 1 drill").click();
  for (let i = 0; i < 2; i++) await play(page, "best");
  await expect(feedback(page)).toContainText(/Passed.*in 1 day/);
  const kept = await page.evaluate(() => JSON.parse(localStorage.getItem("matebase.records.v1")));
  expect(kept).toEqual([...old, expect.objectContaining({ review: { fen: passed.fen, image: 1 } })]);
});

test("games and exercises make one set, and a bad game costs only itself", async ({ page }) => {
  const bad = '[Event "Bad"]\n\n1. e4 e4 *\n';
  await makeDrills(page, [LOST_DRAW, bad, EXERCISE, '[Event "Short"]\n\n1. e4 *\n', STALEMATE, STALEMATE].join("\n"));
  await expect(drills(page)).toHaveText([/KPvK, Black to draw/, /KRvK, White to win/, /KQvK, White to win/]);
  await expect(page.locator("#sets")).toContainText(/Game 2: line \d+, move 1\.\.\. "e4": illegal move/);
  await expect(page.locator("#sets")).toContainText("Left out: 1 game with too many pieces");
  await page.reload();
  await link(page, "Start").click();
  await expect(task(page)).toContainText(/Black to play and hold.*70\.\.\. Kd8 went wrong/);
  await button(page, "Next position").click();
  await expect(task(page)).toContainText("Drill 2 of 3: Homework");
  await train(page);
  await button(page, "Remove").click();
  await expect(page.locator("#sets .card")).toHaveCount(0);

  await page.locator("#pgn").fill("   ");
  await button(page, "Make drills").click();
  await expect(page.locator("#trouble")).toContainText("holds no games");
});

test("a file keeps its names as text, in any encoding, and may be read for one player", async ({ page }) => {
  await page.goto("/?mode=train");
  const named = STALEMATE.replace("Pupil", "<b>Müller</b>");
  for (const buffer of [Buffer.from(named, "latin1"), Buffer.from(`\uFEFF${named}`, "utf16le")]) {
    await open(page, buffer);
    await expect(page.locator("#sets")).toContainText(/club\.pgn.*<b>Müller<\/b> – Coach/);
    await button(page, "Remove").click();
  }
  await page.getByLabel("Only the mistakes of").fill("müller");
  await page.getByLabel("Piece letters").fill("de");
  await open(page, Buffer.from(LOST_DRAW + "\n" + STALEMATE.replace("Pupil", "Müller").replace("Qc7", "Dc7")));
  await expect(drills(page)).toHaveText([/KQvK/]);
  await expect(page.locator("#sets")).toContainText("1 game that müller did not play");
});

test("judging can be stopped, and keeps what it has found", async ({ page }) => {
  await page.goto("/?mode=train");
  let asked = 0;
  await page.route("**/board/exercises?*", (route) => (++asked === 1 ? route.continue() : undefined));
  await open(page, Buffer.from(`${STALEMATE}\n${LOST_DRAW}`));
  await expect(page.locator("#judging")).toContainText("Judging game 2 of 2: KPvK");
  await button(page, "Stop").click();
  await expect(page.locator("#sets")).toContainText(/1 drill from 2 games.*Not judged: 1 more game/);
});

test("any position is played out, at an address to share", async ({ page, context }) => {
  for (const [fen, heading] of [
    ["k7/8/2K5/8/8/8/8/7R w - - 0 1", /White to play and win.*Par: 2 moves/],
    ["8/4k3/4P3/4K3/8/8/8/8 b - - 0 1", /Black to play and hold the draw/],
    ["k7/8/1K6/8/8/8/8/7R b - - 0 1", /White to play and win.*Black was lost, and has played Kb8.*Par: 1 move/],
    ["8/8/8/3k4/8/8/8/K6R w - - 95 90", /White to play and hold the draw/],
  ]) {
    await explore(page, fen);
    await button(page, "Play this out").click();
    await expect(task(page)).toContainText(heading);
    const friend = await context.newPage();
    await friend.goto(page.url());
    expect((await current(friend)).fen).toBe((await current(page)).fen);
    await friend.close();
  }
  await page.goto("/?mode=drill&fen=k7/8/1K6/8/8/8/8/7R+b");
  await move(page, "Rh8");
  await page.reload();
  await expect(feedback(page)).toContainText("Passed");

  await explore(page, "k6R/8/1K6/8/8/8/8/8 b");
  await expect(verdict(page)).toContainText("Checkmate");
  await expect(button(page, "Play this out")).toBeDisabled();
  await page.goto("/?mode=drill&fen=k6R/8/1K6/8/8/8/8/8+b");
  await expect(page.locator("#trouble")).toHaveText("The game is over already, by checkmate.");
});

test("a textbook position has its sentence, its mirror image and a next one", async ({ page }) => {
  await page.goto("/?mode=train");
  await link(page, "Stamma's mate").click();
  await expect(task(page)).toContainText(/a lone knight mates.*Par: 3 moves/);
  for (const san of ["Nb4", "Kc1", "Nc2"]) await move(page, san);
  await expect(feedback(page)).toContainText("Passed");
  await train(page);
  await expect(page.locator("#textbook li", { hasText: "Stamma" })).toContainText("✓ Passed");

  await page.goto("/?mode=drill");
  await page.getByLabel("Ending").selectOption("Square");
  await page.getByLabel("Seed").fill("1");
  await button(page, "Start").click();
  expect((await current(page)).fen).toBe("8/8/8/8/6P1/1k6/8/K7 b - - 0 1");
  await button(page, "Next position").click();
  await expect(task(page)).toContainText("Key squares");
});
