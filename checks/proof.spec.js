// Proofs on the served page, in a real browser: in Explore, in drills and in sets.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import {
  button,
  expect,
  explore,
  link,
  makeDrills,
  move,
  paste,
  startServer,
  stored,
  test,
  type,
  verdict,
} from "./board.js";
import { ENDLESS, FINE, OUTSIDE_PAWN, SIX_MEN, forwardToMate, hintsToTheEnd, stopKeepsTheBound } from "./proofs.js";

const jobs = async (page) => (await (await page.request.get("/board/builds")).json()).jobs;
const feedback = (page) => page.locator("#feedback");
const drill = (page, fen) => page.goto(`/?mode=drill&fen=${encodeURIComponent(fen)}`);

/** Visits a server of its own, which has proved nothing and keeps no work for the next test. */
async function alone(page, options, visit) {
  const server = await startServer(...options);
  try {
    await visit(page, server.url);
  } finally {
    await server.stop();
  }
}

for (const fen of [FINE, OUTSIDE_PAWN]) {
  test(`only → leads to mate from ${fen}`, async ({ page }) => {
    await alone(page, [], (page, url) => forwardToMate(page, url, fen));
  });
}

test("a proof that another process has kept is known at once, and → leads to mate", async ({ page }) => {
  const server = await startServer();
  try {
    execFileSync(process.env.MATEBASE ?? "target/debug/matebase", ["prove", "--keep", "--tables", server.tables, FINE]);
    const known = await page.request.get(`${server.url}board/position?fen=${encodeURIComponent(FINE)}&solve=0`);
    expect((await known.json()).solved.verdict).toBe("White wins");
    await forwardToMate(page, server.url, FINE);
  } finally {
    await server.stop();
  }
});

test("a position is proved unasked, with bounds for each move and no distance", async ({ page }) => {
  await explore(page, FINE);
  await expect(verdict(page)).toHaveText("White wins");
  await expect(page.locator(".moves .best")).toHaveText(["★ Kb1"]);
  await expect(page.locator("#moves h3")).toHaveText(["Winning (1)", "Drawing (2)"]);
  await expect(page.locator("[aria-label=Analysis]")).not.toContainText(/#\d|mates in|DTZ|Too many/);
  await type(page, "Kb2");
  await expect(verdict(page)).toHaveText("Draw");
});

test("a game's blunder is marked, and the clock counts, as with five men", async ({ page }) => {
  await page.goto("/?mode=records");
  await link(page, "Explore").click();
  await paste(page, `[FEN "${SIX_MEN}"]\n\n1. Kd2 Kd5 *`);
  await expect(verdict(page)).toHaveText("Draw");
  for (let i = 0; i < 2; i++) await button(page, "Back one move").click();
  await expect(page.locator("#verdict")).toContainText("Played next: Kd2, which lets the win go.");
  await expect(page.locator(".moves .mistake")).toHaveText("Kd2");

  await explore(page, `${FINE} - - 100 90`);
  await expect(verdict(page)).toHaveText("Draw by the fifty-move rule");
  await expect(page.locator("#verdict")).toContainText("Without the rule, White wins.");
  await expect(page.locator("#verdict")).not.toContainText("Too many men");
});

test("what was said stays after Stop, → and ←", async ({ page }) => {
  await alone(page, ["--memory", "1GiB"], stopKeepsTheBound);
});

test("a try that runs out of time offers a longer one, which ends when it is stopped or left", async ({ page }) => {
  await explore(page, ENDLESS);
  await expect(page.locator("#solving")).toContainText(/The time ran out.*A try takes up to/);
  await expect(verdict(page)).toHaveText("Not settled");
  await expect(page.locator(".moves .best")).toHaveCount(0);
  await page.keyboard.press("ArrowRight");
  await button(page, "Prove it").click();
  await expect(page.locator("#solving")).toContainText(/Proving: \d+ s of at most (60|240)/);
  expect((await (await page.request.get("/standard?fen=k7/8/2K5/8/8/8/8/7R")).json()).dtm).toBe(3);
  await button(page, "Stop").click();
  await expect(page.locator("#solving")).toContainText("The proof was stopped");
  await expect.poll(() => jobs(page)).toEqual([]);
  await expect(page.locator(".game button")).toHaveCount(0);

  await button(page, "Prove it").click();
  await expect.poll(() => jobs(page)).toMatchObject([{ kind: "proof" }]);
  await link(page, "Records").click();
  await expect.poll(() => jobs(page)).toEqual([]);
});

test("a try that runs out of memory says so, and offers no longer one", async ({ page }) => {
  await alone(page, ["--memory", "16MiB"], async (page, url) => {
    await page.goto(`${url}?fen=${ENDLESS}`);
    await expect(page.locator("#solving")).toContainText("The memory ran out");
    await expect(page.locator("#solving button")).toHaveCount(0);
  });
});

test("a win with no known way stars nothing, and → waits for the way", async ({ page }) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  let isReleased = false;
  await page.route(/\/board\/(position|prove)\?/, async (route) => {
    if (route.request().url().includes("seconds=60")) await released;
    const json = await (await route.fetch()).json();
    if (isReleased) return route.fulfill({ json });
    for (const { judged } of json.moves) if (judged) judged.best = false;
    const shortfall = { time: true, words: "the time ran out" };
    await route.fulfill({ json: { ...json, solved: json.solved && { ...json.solved, line: [] }, shortfall } });
  });
  await explore(page, FINE);
  await expect(verdict(page)).toHaveText("White wins");
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("#solving")).toContainText("Proving");
  await expect(page.locator(".moves .best, .game button")).toHaveCount(0);
  isReleased = true;
  release();
  await expect(page.locator(".game button")).toHaveText(["1. Kb1"]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("with five men and no table, who wins comes before the count", async ({ page }) => {
  await explore(page, "4k3/4p3/8/8/8/8/PP6/4K3 w");
  await expect(verdict(page)).toHaveText("White wins");
  await expect(page.locator("#solving")).toContainText("Solving KPPvKP");
  await expect(page.locator(".moves .best").first()).toBeVisible();
});

test("each open move can be proved alone, and the replies that stay open are named", async ({ page }) => {
  await alone(page, [], async (page, url) => {
    let seconds = 0;
    await page.route(/\/board\/prove\?/, (route) => {
      const address = route.request().url();
      return route.continue({ url: address.replace(/seconds=\d+/, `seconds=${/&move=/.test(address) ? seconds : 0}`) });
    });
    await page.goto(`${url}?fen=${SIX_MEN}`);
    await expect(button(page, "Prove it")).toBeVisible();
    await button(page, "Prove this move: Kd4").click();
    await expect(page.locator("#proved")).toContainText(/After Kd4Not settled. Open replies \(5 of 5\): Kc6 Kc7/);
    seconds = 60;
    await button(page, "Prove this move: Kd4").click();
    await expect(page.locator("#proved")).toHaveText("After Kd4White wins.");
    await expect(verdict(page)).toHaveText("White wins");
    await expect(button(page, "Prove this move: Kd4")).toHaveCount(0);
  });
});

test("a proved win is drilled to mate, with no par, and a proved mistake fails", async ({ page }) => {
  await explore(page, SIX_MEN);
  await button(page, "Play this out").click();
  await expect(page.locator("#task")).toContainText("White to play and win");
  await expect(page.locator("#task")).not.toContainText("Par");
  await move(page, "Kd2");
  await expect(feedback(page)).toContainText(/Failed. Kd2 lets the win go.*Right was Kd4/);
  await button(page, "Start again").click();
  await hintsToTheEnd(page);
  await expect(feedback(page)).toContainText("Passed. Checkmate");
  expect(await stored(page, "records")).toMatchObject([{ passed: false }, { passed: true, par: 0 }]);
});

test("a proved draw is held, and a loser moves first", async ({ page }) => {
  const draw = "8/8/3k4/1p3p2/1P3P2/8/8/3K4 w";
  await drill(page, draw);
  await move(page, "Kc1");
  await expect(feedback(page)).toContainText(/Failed. Kc1 loses.*Refutation: 1… K.*Black wins/);
  await page.goto(`/?mode=drill&goal=hold&depth=5&fen=${draw}`);
  await hintsToTheEnd(page);
  await expect(feedback(page)).toContainText(/Passed. (You held the draw|Drawn by)/);

  await drill(page, "8/8/3k4/1p3p2/1P1K1P2/8/8/8 b");
  await expect(page.locator("#task")).toContainText(/White to play and win.*Black was lost, and has played/);
});

test("a move that is not proved either way is no mistake, and gets a longer try", async ({ page }) => {
  await alone(page, [], async (page, url) => {
    const timedOut = (route) => route.continue({ url: route.request().url().replace("seconds=10", "seconds=0") });
    await page.route(/\/board\/prove\?.*moves=h1g1&seconds=10/, timedOut);
    await page.goto(`${url}?mode=drill&fen=7k/ppp5/8/PPP5/8/8/8/7K w`);
    await move(page, "Kg1");
    await expect(feedback(page)).toContainText(/Kg1 is not proved either way.*The time ran out.*Play it again/);
    await expect(page.locator("#played")).toBeEmpty();
    expect(await stored(page, "records")).toBeNull();
    await move(page, "Kg1");
    await expect(feedback(page)).toContainText("Failed. Kg1");
    expect(await stored(page, "records")).toMatchObject([{ takeBacks: 0 }]);
  });
});

test("a set takes a proved mistake and an exercise, and says what stayed open", async ({ page }) => {
  const open = '[Event "Rooks"]\n[FEN "r5k1/pp3ppp/8/8/8/8/PP3PPP/R2r1RK1 w"]\n\n1. Rfxd1 h6 *';
  await makeDrills(
    page,
    [`[FEN "${SIX_MEN}"]\n\n1. Kd2 Kd5 *`, `[FEN "${FINE}"]\n\n*`, open].join("\n\n"),
    "10 seconds",
  );
  const drills = page.locator("#sets .drills a");
  await expect(drills).toHaveText([/KPPvKPP, White to win/, /KPPPPvKPPP, White to win/]);
  await expect(page.locator("#sets")).toContainText("Not settled, and so not checked for mistakes: 2 positions.");
  await link(page, "Start").click();
  await expect(page.locator("#task")).toContainText("1. Kd2 went wrong");
  await move(page, "Kd4");
  await expect(feedback(page)).toContainText(/Kd4 keeps the win.*Black replies/);
});

test("another site's page cannot start a proof", async ({ page }) => {
  const ours = await startServer();
  const theirs = createServer((_, response) => response.end("Another site")).listen(0, "127.0.0.1");
  await once(theirs, "listening");
  try {
    const query = `fen=${encodeURIComponent(FINE)}`;
    const prove = `${ours.url}board/prove?${query}&seconds=60`;
    await page.goto(`http://127.0.0.1:${theirs.address().port}/`);
    const [response] = await Promise.all([
      page.waitForResponse(prove),
      page.evaluate(
        (url) => void fetch(url, { method: "POST", mode: "no-cors", referrerPolicy: "no-referrer" }),
        prove,
      ),
    ]);
    expect(response.status()).toBe(403);
    expect((await (await page.request.get(`${ours.url}board/position?${query}`)).json()).solved).toBeNull();
  } finally {
    theirs.close();
    await ours.stop();
  }
});
