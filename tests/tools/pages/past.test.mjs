// A query into the past is shown with the bodies where it saw them.
import assert from "node:assert/strict";
import { browser, openPage, overlap, runTests } from "./fixtures.mjs";
import { describedAt, fromMiddle, inkNear, scene } from "./stage.mjs";

const shot = (id, x, at) => ({ op: "cast", id, position: [x, -60, 0], to: [x, 60, 0], at });

// A runner goes 40 in each step, a ghost teleports beside it, and a rod turns and grows.
const steps = [0, 1, 2].flatMap((frame) => [
  { op: "move", component: "runner", position: [40 * frame - 40, 0, 0] },
  { op: "move", component: "ghost", position: [40 * frame - 40, 30, 0], teleport: true },
  { op: "move", component: "rod", rotation: [0, 90 * frame, 0], scale: [1 + 2 * frame, 1, 1] },
  { op: "step" },
]);
const duel = scene("duel.jsonl", [
  { op: "world", history: 8 },
  { op: "component", id: "runner", sphere: 8 },
  { op: "component", id: "ghost", sphere: 8 },
  { op: "component", id: "rod", box: [10, 2, 2], position: [-80, 30, 0] },
  ...steps,
  { op: "component", id: "late", sphere: 8, position: [0, -30, 0] },
  shot("hit", -20, 0.5),
  shot("miss", 20, 1),
]);
const AT = "at=0,0,0,4";
const nameAt = async (x, y) =>
  (await describedAt(await fromMiddle(4 * x, 4 * y))).match(/^(runner|ghost|rod|late)/)?.[0];

await runTests({
  async "a chosen query shows every body as it saw it"() {
    overlap("run", duel, "--no-trace", "--record", "duel.ovl");
    for (const input of [duel, "duel.ovl"]) {
      await openPage(["view", input], `#kind=cast&${AT}`);
      await browser.click(".event");
      assert.match(await browser.text("#notice"), /as this query saw them: at frame 0, 0.5 of the way/);
      assert.match(await browser.text("#details"), /point \[-20, -8, 0\].*runner sphere 8 at \[-20, 0, 0\]/);
      await browser.screenshot("past.png");
      assert.deepEqual(
        [
          await nameAt(-20, 0),
          await nameAt(40, 0),
          await nameAt(-40, 30),
          await nameAt(0, -30),
          await nameAt(-68, 42),
        ],
        ["runner", undefined, "ghost", undefined, "rod"],
      );
      await browser.press("ArrowDown");
      assert.deepEqual([await nameAt(0, 0), await nameAt(0, 30)], ["runner", "ghost"]);
      await browser.press("Escape");
      assert.deepEqual([await nameAt(40, 0), await nameAt(0, -30)], ["runner", "late"]);
    }
  },

  async "otherwise what it found is outlined where it was"() {
    await openPage(["view", duel], `#line=18&${AT}`);
    assert.ok((await inkNear(await fromMiddle(-112, 0), "query")) > 0);
    assert.equal(await nameAt(40, 0), "runner");
  },

  async "a page that starts after that frame says so"() {
    await openPage(["view", duel, "--from", "2"], "#kind=cast");
    await browser.click(".event");
    assert.match(await browser.text("#notice"), /saw frame 0, which is not on this page/);
  },
});
