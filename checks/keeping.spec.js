// What the browser keeps is not lost: by an upgrade, an export, a second tab, a slip, or the browser's tidying.

import { readFileSync } from "node:fs";
import { button, expect, link, makeDrills, move, stored, test, train } from "./board.js";

const LISTS = ["records", "sets", "dropped"];
const fixture = (name) => readFileSync(`testdata/browser-1/${name}.json`, "utf8");
const OLD = Object.fromEntries(LISTS.map((list) => [list, JSON.parse(fixture(`matebase.${list}.v1`))]));
const QUEEN = "/?mode=drill&goal=win&fen=k7/8/1K6/8/8/8/8/2Q5+w";
const ROOK = "/?mode=drill&goal=win&fen=k7/8/1K6/8/8/8/8/7R+w";
const EXERCISE = '[FEN "k7/8/2K5/8/8/8/8/7R w - - 0 1"]\n\n1. Kb6 *\n';

const reviews = (page) => page.locator("#reviews li");
const setNames = (page) => page.locator("#sets h4");
const imported = (page) => page.locator("#imported");
const storedAll = async (page) =>
  Object.fromEntries(await Promise.all(LISTS.map(async (list) => [list, await stored(page, list)])));

test.beforeEach(({ context }) => context.clock.setFixedTime(Date.parse("2030-01-01T12:00:00Z")));

/** Opens a tab of the page, with the storage of version 1. */
async function openOld(page, mode) {
  await page.goto("/?mode=records");
  const items = LISTS.map((list) => [`matebase.${list}.v1`, fixture(`matebase.${list}.v1`)]);
  await page.evaluate((items) => items.forEach((item) => localStorage.setItem(...item)), items);
  await page.goto(`/?mode=${mode}`);
}

const upload = (page, file) =>
  page.locator("#import-file").setInputFiles({
    name: "records.json",
    mimeType: "application/json",
    buffer: Buffer.from(typeof file === "string" ? file : JSON.stringify(file)),
  });

async function download(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Export as JSON").click()]);
  return readFileSync(await file.path(), "utf8");
}

async function expectOldWork(page) {
  await link(page, "Records").click();
  await expect(page.locator("#records")).toContainText("2 of 5 passed");
  await expect(page.locator("#records")).not.toContainText("damaged");
  await train(page);
  await expect(reviews(page)).toHaveText([/Queen mate.*Due now/]);
  await expect(setNames(page)).toHaveText(["club.pgn", "Pasted PGN"]);
  await expect(page.locator("#sets")).toContainText(/Not judged: 1 more game.*illegal move.*Müller – Dvořák/);
  expect(await storedAll(page)).toEqual(OLD);
}

/** Holds two tabs' next writes of a list until both have read it, so that one writes over the other. */
async function collide(tabs, list) {
  const waiting = [];
  await tabs[0].context().route("**/barrier", (route) => {
    if (waiting.push(route) === tabs.length) waiting.forEach((held) => held.fulfill());
  });
  const holdNextWrite = (key) => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (name, text) {
      if (name === key) {
        Storage.prototype.setItem = setItem;
        const request = new XMLHttpRequest();
        request.open("GET", "/barrier", false);
        request.send();
      }
      setItem.call(this, name, text);
    };
  };
  for (const tab of tabs) await tab.evaluate(holdNextWrite, `matebase.${list}.v1`);
}

test("records, sets and dropped reviews of version 1 open whole", async ({ page }) => {
  await openOld(page, "train");
  await expectOldWork(page);
  await link(page, "Start").first().click();
  await expect(page.locator("#task")).toContainText("Drill 1 of 1: Homework");
  for (const san of ["Kb6", "Rh8"]) await move(page, san);
  await expect(page.locator("#feedback")).toContainText("Passed");
  expect(await storedAll(page)).toEqual({ ...OLD, records: [...OLD.records, expect.anything()] });
});

test("an export that has only records is imported whole, and takes nothing away", async ({ page }) => {
  await page.goto("/?mode=records");
  await upload(page, `\uFEFF${fixture("export")}`);
  await expect(imported(page)).toHaveText("Imported 5 records. Already here: 0. Damaged: 0.");
  expect(await stored(page, "records")).toEqual(OLD.records);
  await openOld(page, "records");
  await upload(page, fixture("export"));
  await expect(imported(page)).toHaveText("Imported 0 records. Already here: 5. Damaged: 0.");
  await expectOldWork(page);
});

test("an export carries the sets and the dropped reviews", async ({ page }) => {
  await openOld(page, "records");
  const file = await download(page);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await upload(page, file);
  await expect(imported(page)).toContainText("Imported 5 records, 2 sets and 1 dropped review.");
  await expect(page.locator("#due")).toHaveText("1");
  await upload(page, file);
  await expect(imported(page)).toHaveText("Imported 0 records. Already here: 8. Damaged: 0.");
  await expectOldWork(page);
});

test("a damaged list or entry costs only itself, in an export and in an import", async ({ page }) => {
  await openOld(page, "records");
  await page.evaluate(() => localStorage.setItem("matebase.dropped.v1", '[{"key'));
  const file = JSON.parse(await download(page));
  expect(file).toEqual({ version: 1, ...OLD, dropped: '[{"key' });
  await page.evaluate(() => localStorage.clear());
  await upload(page, { ...file, sets: [{ ...OLD.sets[0], notes: [7] }, OLD.sets[1]] });
  await expect(imported(page)).toHaveText("Imported 5 records and 1 set. Already here: 0. Damaged: 2.");
});

test("an import takes the later version of each entry, once", async ({ page }) => {
  const [failed, ...others] = OLD.records;
  const again = { ...failed, takeBacks: 1, firstDate: failed.date, date: "2026-12-20T00:00:00.000Z" };
  const fresh = { ...failed, date: "2026-12-21T00:00:00.000Z" };
  const later = {
    records: [{ ...others[0], passed: true, takeBacks: 1 }, again],
    sets: [{ ...OLD.sets[0], unjudged: 0 }],
    dropped: [{ ...OLD.dropped[0], date: fresh.date }],
  };
  await openOld(page, "records");
  await upload(page, { ...later, records: [fresh, ...later.records, failed, fresh] });
  await expect(imported(page)).toHaveText("Imported 1 record. Updated: 4. Already here: 2. Damaged: 0.");
  await upload(page, OLD);
  await expect(imported(page)).toHaveText("Imported 0 records. Already here: 8. Damaged: 0.");
  expect(await storedAll(page)).toEqual({
    records: [again, later.records[0], ...others.slice(1), fresh],
    sets: [...later.sets, OLD.sets[1]],
    dropped: later.dropped,
  });
});

test("a game that is stored twice counts once", async ({ page }) => {
  await page.goto("/?mode=records");
  const twice = JSON.stringify([...OLD.records, ...OLD.records]);
  await page.evaluate((text) => localStorage.setItem("matebase.records.v1", text), twice);
  await page.reload();
  await expect(page.locator("#records")).toContainText("2 of 5 passed");
  await expect(page.locator("#records")).not.toContainText("damaged");
});

test("two tabs that finish at once keep both records", async ({ page, context }) => {
  const other = await context.newPage();
  await page.goto(QUEEN);
  await other.goto(ROOK);
  await collide([page, other], "records");
  await Promise.all([move(page, "Qc8"), move(other, "Rh8")]);
  for (const tab of [page, other]) await expect.poll(() => stored(tab, "records")).toHaveLength(2);
});

test("two tabs that remove at once remove both sets, and what one tab undoes stays so", async ({ page, context }) => {
  const other = await context.newPage();
  await openOld(page, "train");
  await other.goto("/?mode=train");
  await collide([page, other], "sets");
  await Promise.all([button(page, "Remove").first().click(), button(other, "Remove").last().click()]);
  for (const tab of [page, other]) await expect.poll(() => stored(tab, "sets")).toEqual([]);

  await button(page, "Undo").click();
  await other.reload();
  await button(other, "Remove").click();
  // The first tab has heard of the removal by the time that it sees a set that was made afterwards.
  await makeDrills(other, EXERCISE);
  await expect.poll(() => stored(page, "sets")).toMatchObject([{ name: "Pasted PGN", unjudged: 0 }]);
});

test("Drop and Remove are undone, the latest first", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await openOld(page, "train");
  await page.getByRole("button", { name: /^Drop/ }).click();
  await expect(reviews(page)).toHaveCount(0);
  await expect(button(page, "Undo")).toBeInViewport();
  await button(page, "Remove").first().click();
  await expect(setNames(page)).toHaveText(["Pasted PGN"]);
  await expect(button(page, "Undo")).toBeFocused();
  for (const deed of ["Removed: club.pgn.", "Dropped: Queen mate."]) {
    await expect(page.locator("#undo-text")).toHaveText(deed);
    await button(page, "Undo").click();
  }
  await expect(button(page, "Undo")).toBeHidden();
  await expect(page.locator("#due")).toHaveText("1");
  await expectOldWork(page);

  await button(page, "Remove").first().click();
  await button(page, "Dismiss").click();
  await expect(button(page, "Undo")).toBeHidden();
  await expect(setNames(page)).toHaveText(["Pasted PGN"]);
});

for (const isGranted of [true, false]) {
  test(`the first record asks for lasting storage, which is ${isGranted ? "granted" : "refused"}`, async ({ page }) => {
    await page.addInitScript((isGranted) => {
      window.asked = 0;
      navigator.storage.persist = async () => ++window.asked > 0 && isGranted;
    }, isGranted);
    await page.goto("/?mode=train");
    await link(page, "Stamma's mate").click();
    await expect(button(page, "Hint")).toBeEnabled();
    expect(await page.evaluate("asked")).toBe(0);
    for (const san of ["Nb4", "Kc1", "Nc2"]) await move(page, san);
    await expect.poll(() => page.evaluate("asked")).toBe(1);
    for (const tab of [/^Train/, /^Records/]) {
      await page.getByRole("link", { name: tab }).click();
      await expect(page.getByText(/Safari .* seven days/)).toBeVisible({ visible: !isGranted });
    }
    expect(await page.evaluate("asked")).toBe(1);
  });
}

test("a browser that cannot be asked warns of work that was stored earlier", async ({ page }) => {
  await page.addInitScript(() => delete Navigator.prototype.storage);
  await openOld(page, "train");
  await expect(page.getByText(/may clear your records/)).toBeVisible();
  await link(page, "your records").click();
  await expect(button(page, "Export as JSON")).toBeVisible();
});
