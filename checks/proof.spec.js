// Proofs on the page, in a real browser.

import { once } from "node:events";
import { createServer } from "node:http";
import { button, expect, explore, startServer, test, type, verdict } from "./board.js";

const NINE_MEN = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
/** Far too much to settle while a test looks on. */
const HARD = "r5k1/pp3ppp/8/8/8/8/PP3PPP/R5K1 w";

const jobs = async (page) => (await (await page.request.get("/board/builds")).json()).jobs;

function countProofs(page) {
  const proofs = [];
  page.on("request", (request) => request.url().includes("/prove") && proofs.push(request));
  return proofs;
}

test("a position is proved on request, and played through with that proof", async ({ page }) => {
  const proofs = countProofs(page);
  await explore(page, NINE_MEN);
  await expect(verdict(page)).toHaveText("Beyond the tables");
  await button(page, "Prove it").click();
  await expect(verdict(page)).toHaveText("White wins");
  await expect(page.locator(".moves .best")).toHaveText("★ Kb1");
  for (let ply = 1; ply <= 8; ply++) {
    await button(page, "Forward, or the best move").click();
    await expect(page.locator(".game button")).toHaveCount(ply);
    await expect(verdict(page)).toHaveText("White wins");
  }
  await expect(page.locator("[aria-label=Analysis]")).not.toContainText(/#\d|mates in|DTZ/);
  expect(proofs).toHaveLength(1);

  await explore(page, NINE_MEN);
  await expect(verdict(page)).toHaveText("White wins");
  if (await button(page, "Prove every move").isVisible()) await button(page, "Prove every move").click();
  await expect(page.locator("#moves h3")).toHaveText(["Winning (1)", "Drawing (2)"]);
  await type(page, "Kb2");
  await expect(verdict(page)).toHaveText("Draw");
});

test("a proof shows its progress, holds up no small work, and ends when it is stopped or left", async ({ page }) => {
  await explore(page, HARD);
  await button(page, "Prove it").click();
  await expect(page.locator("#solving")).toContainText(/Proving: \d+ s of at most 60/);
  expect((await (await page.request.get("/standard?fen=k7/8/2K5/8/8/8/8/7R")).json()).dtm).toBe(3);
  await button(page, "Stop").click();
  await expect(page.locator("#solving")).toContainText("The proof was stopped");
  await expect.poll(() => jobs(page)).toEqual([]);

  await button(page, "Prove it").click();
  await expect.poll(() => jobs(page)).toMatchObject([{ kind: "proof" }]);
  await page.getByRole("link", { name: "Records" }).click();
  await expect.poll(() => jobs(page)).toEqual([]);
});

test("a position beyond the prover is refused by name", async ({ page }) => {
  await explore(page, "rr2k3/8/8/8/8/8/8/RR2K3 w");
  await expect(page.locator("#verdict")).toContainText(/No proof either: .*pieces/);
  await expect(button(page, "Prove it")).toHaveCount(0);
});

test("another site's page cannot start a proof", async ({ page }) => {
  const ours = await startServer();
  const theirs = createServer((_, response) => response.end("Another site")).listen(0, "127.0.0.1");
  await once(theirs, "listening");
  try {
    const query = `fen=${encodeURIComponent(NINE_MEN)}`;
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
    await page.evaluate((url) => void location.assign(url), `${ours.url}?${query}`);
    await expect(button(page, "Prove it")).toBeVisible();
    expect((await (await page.request.get(`${ours.url}board/position?${query}`)).json()).proof).toBeNull();
  } finally {
    theirs.close();
    await ours.stop();
  }
});
