// The records of drills, in a real browser.

import { readFileSync } from "node:fs";
import { button, current, expect, link, test } from "./board.js";

const KEY = "matebase.records.v1";
const VERSION_1 = JSON.parse(readFileSync("testdata/records-v1.json", "utf8"));

async function open(page, text) {
  await page.goto("/?mode=records");
  await page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, text]);
  await page.reload();
}

const upload = (page, text) =>
  page
    .locator("#import-file")
    .setInputFiles({ name: "r.json", mimeType: "application/json", buffer: Buffer.from(text) });

test("records of version 1 are read and exported whole", async ({ page }) => {
  const records = readFileSync("testdata/records-v1.json", "utf8");
  await page.addInitScript((text) => localStorage.setItem("matebase.records.v1", text), records);
  await page.goto("/?mode=records");
  await expect(page.locator("#records")).toContainText("1 of 2 passed");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export as JSON").click()]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8"))).toEqual({ version: 1, records: JSON.parse(records) });
});

test("every record can be reached, and retried", async ({ page }) => {
  const many = Array.from({ length: 450 }, (_, i) => ({ ...VERSION_1[0], date: new Date(i * 1e9).toISOString() }));
  await open(page, JSON.stringify(many));
  for (let i = 0; i < 2; i++) await button(page, "Show more").click();
  await expect(link(page, "Retry")).toHaveCount(450);
  await expect(button(page, "Show more")).toBeHidden();
  await link(page, "Retry").last().click();
  await expect(page.locator("#task")).toContainText("Par: 2 moves");
  expect((await current(page)).fen).toBe(VERSION_1[0].fen);
});

test("Victor's retry opens the record's own position, whatever its seed now gives", async ({ page }) => {
  await open(page, JSON.stringify([VERSION_1[1]]));
  await link(page, "Retry").click();
  await page.reload();
  expect((await current(page)).fen).toBe(VERSION_1[1].fen);
});

test("an import adds each game once, and refuses other files", async ({ page }) => {
  await open(page, JSON.stringify([VERSION_1[1]]));
  await upload(page, JSON.stringify({ version: 1, records: [...VERSION_1, null] }));
  await expect(page.locator("#imported")).toHaveText("Imported 1 record. Already here: 1. Damaged: 1.");
  await upload(page, "[Event");
  await expect(page.locator("#trouble")).toHaveText("This file is not an export of records.");
  await expect(page.locator("#records")).toContainText("1 of 2 passed");
});

test("damage is told in plain words, and nothing is written over", async ({ page }) => {
  await open(page, JSON.stringify([null, VERSION_1[0], { date: 7 }]));
  await expect(page.locator("#records")).toContainText(/1 of 1 passed.*2 damaged records/);
  await open(page, '[{"date');
  await expect(page.locator("#records")).toContainText("Your records are damaged");
  await expect(page.locator("#trouble")).toBeEmpty();
  await button(page, "Start afresh").click();
  await expect(page.locator("#records")).toContainText("No drill has been finished");
  expect(await page.evaluate(() => Object.values(localStorage).sort())).toEqual(["[]", '[{"date']);
});
