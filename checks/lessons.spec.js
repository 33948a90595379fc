// A proved mistake beyond the tables, from a game to its review, and from a report's link.

import { execFileSync } from "node:child_process";
import { button, current, expect, link, makeDrills, move, test, train } from "./board.js";

/** White wins with a king's move, and a3 only draws. */
const GAME = '[White "Pupil"]\n[FEN "8/8/8/1k1p4/1p1P4/1P6/P7/2K5 w - - 0 40"]\n\n40. a3 bxa3 1/2-1/2\n';

test("a game with a seven-man mistake is taken through to a passed review", async ({ page }) => {
  const [task, feedback] = [page.locator("#task"), page.locator("#feedback")];
  const now = Date.parse("2030-01-01T12:00:00Z");
  await page.clock.setFixedTime(now);
  await makeDrills(page, GAME);
  await link(page, "Start").click({ timeout: 80_000 });
  await expect(task).toContainText(/White to play and win.*40\. a3 went wrong\. It is refuted by 40\.\.\. bxa3/);
  await move(page, "a3");
  await expect(feedback).toContainText(/Failed.*comes back for review/);
  await button(page, "Next position").click();

  await page.clock.setFixedTime(now + 10 * 60_000);
  await page.reload();
  await link(page, "Review 1 drill").click();
  await expect(task).toContainText("Review, mirrored");
  do {
    await expect(page.locator("#board")).not.toHaveAttribute("aria-disabled", "true");
    const query = new URL(await page.locator("#look").getAttribute("href"), page.url()).searchParams;
    await page.request.post(`/board/prove?${query}&seconds=60`);
    const { san } = (await current(page)).moves.find(({ judged }) => judged.best);
    await move(page, san);
    await expect(feedback).toContainText(new RegExp(`${san.replace("+", "\\+")}.*replies|Passed|Failed`));
  } while (!/Passed|Failed/.test(await feedback.textContent()));
  await expect(feedback).toContainText(/Passed.*in 1 day/);
  await train(page);
  await expect(page.locator("#reviews")).toContainText("Nothing is due");
});

test("the link in a report opens its drill", async ({ page, server }) => {
  const options = ["--format", "html", "--budget", "5m", "--board", server.url, "--tables", server.tables];
  const html = execFileSync(process.env.MATEBASE ?? "target/debug/matebase", ["report", ...options], {
    input: GAME,
    stdio: "pipe",
  });
  await page.setContent(String(html));
  await link(page, "Drill it").click();
  await expect(page.locator("#task")).toContainText("White to play and win");
  expect((await current(page)).fen).toBe("8/8/8/1k1p4/1p1P4/1P6/P7/2K5 w - - 0 40");
});
