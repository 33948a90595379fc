// The steps of the manual's walks that need a browser. With MATEBASE_PICTURES=docs/pictures, it takes their pictures too.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { button, expect, explore, move, paste, test, train, verdict } from "./board.js";

async function picture(page, name, options = {}) {
  const folder = process.env.MATEBASE_PICTURES;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png`, animations: "disabled", ...options });
}

test("a player finds the mistake in a game, sees its map, and drills it", async ({ page }) => {
  const [, game] = readFileSync("docs/player.md", "utf8").match(/```pgn\r?\n(.*?)```/s);
  await page.setViewportSize({ width: 1000, height: 680 });
  await explore(page, "8/8/k7/8/8/8/4P3/4K3 w");
  await paste(page, game);
  await page.locator(".game button").first().click();
  await button(page, "Back one move").click();
  await expect(verdict(page)).toHaveText("White mates in 19");
  await expect(page.locator("#verdict")).toContainText("Played next: e4, which lets the win go.");
  await expect(page.locator("#line")).toContainText("Qe1#");
  await expect(page.locator("#histogram")).toContainText("KPvK: KP to move");
  await picture(page, "player-mistake");

  await button(page, "Map").click();
  await expect(page.locator("#map-key")).toContainText("Numbers: moves to mate, with the clock ignored");
  await picture(page, "player-map");

  await button(page, "Play this out").click();
  await expect(page.locator("#task")).toContainText("Par: 19 moves");
  await move(page, "Kc4");
  await expect(page.locator("#feedback")).toContainText("Failed. Kc4 lets the win go.");
  await expect(page.locator("#feedback")).toContainText("Numbers: moves to mate");
  await picture(page, "player-drill", { clip: { x: 0, y: 0, width: 1000, height: 600 } });

  await train(page);
  await expect(page.locator("#reviews")).toContainText("Due in 10 minutes");
});

const COACH = ["--player", "pupil", "--budget", "1m", "docs/coach.in/club.pgn"];
const PRINTED = [
  ["coach-report", ["report", ...COACH], "Where the points went", 585],
  ["coach-sheet", ["puzzles", "--title", "Pawn endings", ...COACH], "Black to play and draw", 650],
  ["author-errata", ["study", "--no-store", "docs/author.in/chapter.pgn"], "3. e4! lets the win go", 735],
];

for (const [name, command, words, height] of PRINTED) {
  test(`the page to print of \`${command[0]}\` is as the manual shows it`, async ({ page, server }) => {
    const binary = process.env.MATEBASE ?? "target/debug/matebase";
    const options = { encoding: "utf8", stdio: "pipe" };
    await page.setViewportSize({ width: 740, height });
    await page.setContent(execFileSync(binary, [...command, "--format", "html", "--tables", server.tables], options));
    await expect(page.locator("body")).toContainText(words);
    await picture(page, name);
  });
}
