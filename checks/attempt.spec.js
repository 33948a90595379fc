// What a game's record says after take-backs and looks at the answer.

import { button, current, expect, link, move, stored, test, train, verdict } from "./board.js";

const HOUR = 3_600_000;
const START = Date.parse("2030-01-01T12:00:00Z");
/** Qc8 mates, and Qc7 stalemates. */
const QUEEN = "/?mode=drill&goal=win&fen=k7/8/1K6/8/8/8/8/2Q5+w";
const VICTOR = "/?mode=victor&seed=5";

const feedback = (page) => page.locator("#feedback");
const records = (page) => stored(page, "records");
const helps = async (page) => (await records(page)).map((record) => record.hints);

async function finish(page, san, words) {
  await move(page, san);
  await expect(feedback(page)).toContainText(words);
}

async function look(page) {
  await link(page, "Explore it").click();
  await expect(verdict(page)).toContainText("mates in");
}

test.beforeEach(({ page }) => page.clock.setFixedTime(START));

test("a clean pass stands, whatever is tried after a take-back", async ({ page }) => {
  await page.goto(QUEEN);
  await finish(page, "Qc8", "Passed");
  const passed = await records(page);
  for (const san of ["Qc8", "Qc7"]) {
    await button(page, "Take back").click();
    await button(page, "Hint").click();
    await finish(page, san, "Your first pass stays on record");
    await page.reload();
    await expect(feedback(page)).toContainText("Your first pass stays on record");
    await expect(feedback(page)).not.toContainText("comes back");
    expect(await records(page)).toEqual(passed);
  }
});

test("a second failure has its own date, so it also ends a drop", async ({ page, context }) => {
  await page.goto(QUEEN);
  await finish(page, "Qc7", "in 10 minutes");
  const other = await context.newPage();
  await other.goto("/?mode=train");
  await other.getByRole("button", { name: /^Drop/ }).click();
  await expect.poll(() => stored(page, "dropped")).toHaveLength(1);

  await page.clock.setFixedTime(START + HOUR);
  await button(page, "Take back").click();
  await finish(page, "Qc7", "in 10 minutes");
  const date = new Date(START + HOUR).toISOString();
  await page.clock.setFixedTime(START + 2 * HOUR);
  await page.reload();
  await expect(feedback(page)).toContainText("mirrored, now");
  expect(await records(page)).toMatchObject([{ date, passed: false, takeBacks: 1 }]);
  await button(page, "Take back").click();
  await finish(page, "Qc8", "Passed");
  expect(await records(page)).toMatchObject([{ date, passed: true, takeBacks: 2 }]);
});

test("Explore it counts as help until the game is passed, also in another tab", async ({ page, context }) => {
  await page.goto(QUEEN);
  await look(page);
  await page.goBack();
  await expect(button(page, "Hint")).toBeEnabled();
  await Promise.all([context.waitForEvent("page"), link(page, "Explore it").click({ button: "middle" })]);
  await finish(page, "Qc8", "Passed");
  await look(page);
  await page.goBack();
  await page.clock.setFixedTime(START + 1000);
  await button(page, "Start again").click();
  await finish(page, "Qc8", "Passed");
  expect(await helps(page)).toEqual([2, 0]);
});

test("help is not wiped by starting again, nor by opening a review anew", async ({ page }) => {
  await page.goto(QUEEN);
  await button(page, "Hint").click();
  await button(page, "Start again").click();
  await finish(page, "Qc7", "Failed");
  await look(page);
  await page.goBack();
  await expect(feedback(page)).toContainText("Failed");

  await page.clock.setFixedTime(START + HOUR);
  await train(page);
  await link(page, "Review 1 drill").click();
  await look(page);
  await train(page);
  await link(page, "Review 1 drill").click();
  await finish(page, "Qf8", /Passed.*in 10 minutes/);

  // The look after the failure is an hour old by now.
  await page.goto(QUEEN);
  await finish(page, "Qc8", "Passed");
  expect(await helps(page)).toEqual([1, 1, 0]);
});

test("Victor's count is help once it has been told", async ({ page }) => {
  await page.goto(VICTOR);
  await button(page, "No win").click();
  await expect(feedback(page)).toContainText("It is mate in");
  await page.clock.setFixedTime(START + 1000);
  await button(page, "Start again").click();
  const count = Math.ceil((await current(page)).solved.dtm / 2);
  await page.locator("#claimed").fill(String(count));
  await button(page, "It is a win").click();
  await look(page);
  await page.goBack();
  const { moves } = await current(page);
  await finish(page, moves.find((move) => move.judged.verdict !== "best").san, "Failed");
  expect(await helps(page)).toEqual([0, 2]);
});

test("a par that is not known is no number", async ({ page }) => {
  await page.route("**/board/position?*", async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, solved: json.solved && { ...json.solved, dtm50: null } } });
  });
  await page.goto(QUEEN);
  await finish(page, "Qc8", "Passed");
  await expect(page.locator("#task")).not.toContainText("Par");
  await link(page, "Records").click();
  await expect(page.locator("#records")).toContainText("1 / –");
});

test("a drill that no try could solve offers none", async ({ page }) => {
  await page.goto("/?mode=drill&goal=win&fen=rr4k1/pp3ppp/8/8/8/8/PP3PPP/RR4K1+w");
  await expect(page.locator("#trouble")).toContainText("too many men for a proof");
  await expect(button(page, "Try again")).toHaveCount(0);
});
