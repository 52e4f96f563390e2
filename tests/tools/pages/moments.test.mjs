// The replay opens the very moment that was asked for, or says that it has not.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { browser, folder, openPage, overlap, runTests, write } from "./fixtures.mjs";
import { address, editAddress, scene, viewWalk } from "./stage.mjs";

const page = join(folder, "page.html");
const shown = async () => [await browser.text("#now"), await browser.text("#notice")];

async function goTo(typed) {
  await browser.type("#go", typed);
  await browser.press("Enter");
  return shown();
}

await runTests({
  async "each playing of a frame has its own name and address"() {
    overlap("run", "rollback_level:200", "--frames", "20", "--no-trace", "--record", "rollback.ovl");
    await openPage(["view", "rollback.ovl"]);
    assert.deepEqual(await goTo("11"), [
      "Frame 11, playing 9 of 9",
      "Frame 11 was played 9 times, and this is the last.",
    ]);
    assert.deepEqual(await goTo("11 #3"), ["Frame 11, playing 3 of 9", ""]);
    await browser.click(".event.current");
    assert.equal(await browser.text(".event.chosen .frame"), "11 #3");
    const [link, details] = [await address(), await browser.text("#details")];
    await browser.screenshot("playing.png");

    for (const hash of [link, link.replace("&playing=3", ""), link.match(/event=\d+/)[0].replace("", "#")]) {
      await browser.open(page, hash);
      assert.deepEqual(await shown(), ["Frame 11, playing 3 of 9", ""]);
      assert.equal(await browser.text("#details"), details);
    }
    await browser.open(page, link.replace("playing=3", "playing=4"));
    assert.match(await browser.text("#notice"), /^Event \d+ is not among/);
    await editAddress("#frame=11&playing=10");
    assert.match(await browser.text("#notice"), /^There is no playing 10/);
  },

  async "a line of a large scene is that line, or is said not to be"() {
    const boxes = Array.from({ length: 4000 }, (_, i) => ({
      op: "component",
      id: `${i}`,
      box: [1, 1, 1],
      position: [3 * i, 0, 0],
    }));
    const moves = Array.from({ length: 10 }, () => ({ op: "move", component: "0", by: [0, 5, 0] }));
    await openPage(
      ["view", scene("boxes.jsonl", [...boxes, ...moves, { op: "probe", component: "0" }, moves[0]])],
      "#id=0",
    );
    assert.deepEqual(await goTo("line 4006"), ["Frame 0, line 4006", ""]);
    assert.match(await browser.text("#details"), /at \[0, 30, 0\]/);
    assert.match((await goTo("line 3000"))[1], /and not line 3000: so large a world keeps only a sample/);
    assert.match((await goTo("line 4011"))[1], /^This is line 4010, and not line 4011: it changed nothing/);
    assert.match((await goTo("line 5000"))[1], /^This is line 4012.*the page ends before it/);
    await editAddress("#frame=7&line=4003");
    assert.deepEqual(await shown(), ["Frame 0, line 4003", "That line is in frame 0, and not in frame 7."]);
  },

  async "a link to the whole view opens on the whole view"() {
    await openPage(viewWalk, "#id=hero");
    await browser.click(".event");
    await browser.press("f");
    const link = await address();
    for (const hash of [link, link.replace("&at=all", "")]) {
      await browser.open(page, hash);
      assert.equal(await address(), link);
    }
    await browser.press("Escape");
    await browser.open(page, await address());
    assert.match(await address(), /id=hero&view=above&at=all$/);
  },

  async "a recording that is cut short has a banner"() {
    overlap("run", "uniform:50", "--frames", "30", "--no-trace", "--record", "whole.ovl");
    await openPage(["view", "whole.ovl"]);
    assert.deepEqual(await browser.texts("#shortfall"), []);
    write("<b>.ovl", readFileSync(join(folder, "whole.ovl")).subarray(0, -900));
    assert.equal(overlap("view", "<b>.ovl", "-o", "page.html").status, 2);
    await browser.open(page);
    assert.match(
      await browser.text("#shortfall"),
      /^Not the whole run: <b>\.ovl: .* frame \d+: it is cut short/,
    );
  },

  async "Up and Down go through the events, even after a click on a menu or a box"() {
    await openPage(viewWalk);
    const after = async (key) => (await browser.press(key), browser.text("#now"));
    assert.deepEqual(
      [await after("ArrowDown"), await after("ArrowDown"), await after("ArrowDown")],
      ["Frame 180", "Frame 230", "Frame 230"],
    );
    await browser.click("#hide-still");
    await browser.press(" ");
    assert.equal(await browser.text("#play"), "Pause");
    assert.match(await address(), /hide=still/);
    await browser.press("End");

    await browser.click("#kinds");
    await browser.press("Escape");
    assert.deepEqual([await after("ArrowUp"), await after("ArrowUp")], ["Frame 230", "Frame 180"]);
    assert.equal(await browser.value("#kinds"), "");
  },

  async "poses come back as they were, however they change"() {
    const places = [
      [0, 0, 0],
      [1.5, -2.25, 0.001],
      [3, -4.5, 0.002],
      [-1e15, 1e15, 7],
      [1e15, -1e15, 0],
      [0.125, 0, 0],
    ];
    const moves = places.flatMap((position) => [{ op: "move", component: "a", position }, { op: "step" }]);
    await openPage(
      ["view", scene("leaps.jsonl", [{ op: "component", id: "a", sphere: 1 }, ...moves])],
      "#id=a",
    );
    for (const [frame, place] of places.entries()) {
      await goTo(`${frame}`);
      assert.equal(await browser.text("#details"), `a sphere 1 at [${place.join(", ")}]`);
    }
  },

  "a fifth of the default size holds 50 frames of 250 players with hitboxes"() {
    const { stderr } = overlap(
      "view",
      "hitboxes:28250",
      "--frames",
      "50",
      "--max-size",
      "6.2",
      "-o",
      "page.html",
    );
    assert.match(stderr, /^Wrote a page of 50 frames/);
  },
});
