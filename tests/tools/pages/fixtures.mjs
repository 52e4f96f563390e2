// What both pages' tests share: a scratch folder, the command line, a browser and awkward text.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { Browser } from "./browser.mjs";

export const folder = mkdtempSync(join(tmpdir(), "overlap-pages-"));
export const browser = await Browser.launch(folder);

/** Each as it is written, then as a page should show it. */
export const AWKWARD_TEXTS = [
  ["</script><script>alert(1)</script>"],
  ["<!--<script>"],
  ['<img src=x onerror="alert(1)">'],
  ["'\"\\ &amp; ${x} $& `"],
  ['"The data goes here."'],
  ["__proto__"],
  ["門 дверь باب 🚪"],
  ["a\u2028b\nc\u202ed\u0001", "a\\u2028b\\u000ac\\u202ed\\u0001"],
].map(([written, shown = written]) => ({ written, shown }));

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

export function overlap(...words) {
  return spawnSync(process.env.OVERLAP, words, { cwd: folder, encoding: "utf8" });
}

/** Writes page.html with a command, and opens it. Returns what the command said. */
export async function openPage(words, hash) {
  const { status, stderr } = overlap(...words, "-o", "page.html");
  assert.equal(status, 0, stderr);
  await browser.open(join(folder, "page.html"), hash);
  return stderr;
}

/** @param {Record<string, () => unknown>} tests run in order, in the one browser */
export async function runTests(tests) {
  for (const [name, body] of Object.entries(tests)) await test(name, body);
  await browser.close();
  rmSync(folder, { recursive: true, maxRetries: 5 });
}
