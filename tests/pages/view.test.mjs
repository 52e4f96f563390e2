import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { AWKWARD_TEXTS, browser, folder, openPage, overlap, runTests, write } from "./fixtures.mjs";

function scene(name, operations) {
  return write(name, operations.map((operation) => JSON.stringify(operation)).join("\n"));
}

// The hero walks through the door between frames 180 and 220, and a bird passes over both.
// Everything is symmetrical about the door, which is therefore in the middle of the stage.
const walk = write(
  "walk.csv",
  Array.from({ length: 41 }, (_, step) => {
    const frame = 10 * step;
    return `${frame},door,0,0,0\n${frame},hero,${step - 20},0,0\n${frame},bird,${20 - step},0,8\n`;
  }).reduce((table, rows) => table + rows, "frame,id,x,y,z\n"),
);
const viewWalk = ["view", walk, "--radius", "1.2"];

/** What is painted at a point: "linked" is orange, and "apart" blue. */
function paintAt({ x, y }) {
  const reader = (x, y) => {
    const stage = document.getElementById("stage");
    const box = stage.getBoundingClientRect();
    const [red, , blue, alpha] = stage.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1).data;
    return alpha === 0 || Math.abs(red - blue) < 40 ? "nothing" : red > blue ? "linked" : "apart";
  };
  return browser.read(reader, x, y);
}

/** Just off the middle, where grid lines cross and a label goes. */
async function middle() {
  const { x, y } = await browser.pointIn("#stage");
  return { x: x + 3, y: y + 13 };
}

async function describedAt(point) {
  await browser.hover(point);
  return browser.text("#details");
}

await runTests({
  async "an event jumps to its frame, where the pair is highlighted"() {
    assert.match(await openPage(viewWalk), /41 frames, 4 events and up to 3 components/);
    assert.equal(await browser.text("#now"), "Frame 0");
    assert.equal(await paintAt(await middle()), "apart");
    assert.deepEqual(await browser.texts(".event"), ["180begindoor·hero", "230enddoor·hero"]);

    await browser.click(".event");
    assert.equal(await browser.text("#now"), "Frame 180");
    assert.equal(await paintAt(await middle()), "linked");
    assert.match(await browser.text("#details"), /hero sphere 1\.2 at \[-2, 0, 0\]overlaps door/);
    await browser.screenshot("view.png");

    await browser.click(".event:nth-child(2)");
    assert.equal(await paintAt(await middle()), "apart");
    await browser.click("#actor-events");
    assert.equal(await browser.text("#listed"), "4 events");
  },

  async "it scrubs, steps and plays to the end"() {
    await openPage(viewWalk);
    await browser.click("#scrub");
    assert.equal(await browser.text("#now"), "Frame 200");
    await browser.press("ArrowRight");
    assert.equal(await browser.text("#now"), "Frame 210");
    await browser.click("#previous");
    assert.equal(await browser.text("#now"), "Frame 200");

    await browser.press(" ");
    assert.equal(await browser.text("#play"), "Pause");
    await browser.click("#play");
    assert.equal(await browser.text("#play"), "Play");
    for (let faster = 0; faster < 4; faster++) await browser.chooseNext("#speed");
    await browser.click("#play");
    await browser.until(async () => (await browser.text("#play")) === "Play");
    assert.equal(await browser.text("#now"), "Frame 400");
  },

  async "it pans, zooms, fits and looks from the side"() {
    await openPage(viewWalk);
    const door = await middle();
    const away = { x: door.x + 120, y: door.y - 90 };
    await browser.drag(door, away);
    assert.deepEqual([await paintAt(door), await paintAt(away)], ["nothing", "apart"]);
    await browser.scroll(away, -1200);
    await browser.until(async () => (await paintAt(door)) === "apart");
    await browser.click("#fit");
    assert.deepEqual([await paintAt(door), await paintAt(away)], ["apart", "nothing"]);

    await browser.click("#side");
    const { x, y } = await browser.pointIn("#stage");
    const unit = (0.9 * 2 * x) / 42.4;
    assert.match(await describedAt({ x: x + 20 * unit, y: y - 4 * unit }), /^bird/);
    assert.match(await describedAt({ x, y: y + 4 * unit }), /^door/);
  },

  async "the filter takes an id, a part of one, or a click"() {
    await openPage(viewWalk, "#frame=95&id=bird");
    assert.equal(await browser.text("#now"), "Frame 100");
    assert.equal(await browser.text("#listed"), "0 events");
    await browser.type("#filter", "HER");
    assert.equal(await browser.text("#listed"), "2 events");
    await browser.type("#filter", "nobody");
    assert.equal(await browser.text("#listed"), "No such id");
    await browser.click(await middle());
    assert.equal(await browser.read(() => document.getElementById("filter").value), "door");
  },

  async "rotated boxes and capsules have their true outlines"() {
    const shapes = [
      { box: [10, 1, 1], rotation: [0, 45, 0] },
      { capsule: [1, 5], scale: [1, 1, 2], rotation: [90, 45, 0] },
    ];
    for (const shape of shapes) {
      await openPage(["view", scene("rod.jsonl", [{ op: "component", id: "rod", ...shape }])]);
      const { x, y } = await middle();
      assert.equal(await paintAt({ x: x + 230, y: y - 230 }), "apart");
      assert.equal(await paintAt({ x: x - 230, y: y - 230 }), "nothing");
      assert.equal(await describedAt({ x: x - 230, y: y - 230 }), "");
    }
    assert.match(await describedAt(await middle()), /capsule \[1, 10\], rotated/);
  },

  async "a scene with no steps plays line by line"() {
    const level = scene("level.jsonl", [
      { op: "component", id: "hero", capsule: [30, 90], position: [-300, 0, 0], profile: "Pawn" },
      { op: "component", id: "coin", sphere: 20, profile: "Trigger" },
      { op: "component", id: "wall", box: [10, 100, 100], position: [320, 0, 0], profile: "BlockAll" },
      { op: "move", component: "hero", position: [0, 0, 0] },
      { op: "destroy", component: "coin" },
      { op: "move", component: "hero", position: [900, 0, 0], sweep: true },
      { op: "component", id: "coin", box: [15, 15, 15] },
    ]);
    await openPage(["view", level]);
    assert.equal(await browser.text("#now"), "Frame 0, line 3");
    assert.deepEqual(await browser.texts(".event .kind"), ["begin", "end", "hit"]);
    const paints = [await paintAt(await middle())];
    for (let line = 4; line <= 7; line++) {
      await browser.click("#next");
      paints.push(await paintAt(await middle()));
    }
    assert.deepEqual(paints, ["apart", "linked", "apart", "nothing", "apart"]);
    assert.match(await describedAt(await middle()), /^coin box/);
    await browser.click(".event:nth-child(3)");
    assert.equal(await browser.text("#now"), "Frame 0, line 6");
    await browser.screenshot("scene.png");
  },

  async "a silent start is highlighted, though it has no events"() {
    const level = scene("silent.jsonl", [
      { op: "component", id: "room", box: [9, 9, 9] },
      { op: "actor", id: "chair", playing: false },
      { op: "component", id: "seat", actor: "chair", box: [1, 1, 1] },
      { op: "play", actor: "chair", notify: false },
    ]);
    await openPage(["view", level], "#frame=0");
    assert.equal(await browser.text("#listed"), "0 events");
    assert.match(await describedAt(await middle()), /^seat of chair .*overlaps room$/);
  },

  async "ids stay text"() {
    const ids = ["room", ...AWKWARD_TEXTS.map(({ written }) => written)];
    const parts = ids.map((id, i) => ({ op: "component", id, sphere: i ? 1 : 50, position: [3 * i, 0, 0] }));
    await openPage(["view", scene("<i>.jsonl", parts)]);
    assert.equal(await browser.text("h1"), "<i>.jsonl");
    assert.deepEqual(
      await browser.texts(".event bdi:nth-of-type(1)"),
      AWKWARD_TEXTS.map(({ shown }) => shown),
    );
    for (const { shown } of AWKWARD_TEXTS) {
      await browser.type("#filter", shown);
      assert.equal(await browser.text("#listed"), "1 event");
      assert.equal(await browser.text("#details b"), shown);
    }
  },

  async "a long list follows the frame, and scrolls to its last event"() {
    await openPage(["view", "uniform:500", "--frames", "50"], "#frame=20");
    assert.equal((await browser.texts(".event.current .frame"))[0], "20");
    assert.ok((await browser.texts(".event")).length < 40);
    await browser.scroll(await browser.pointIn("#events"), 1e6);
    await browser.until(async () => (await browser.texts(".event .frame")).pop() === "49");
    await browser.click(".event:last-child");
    assert.equal(await browser.text("#now"), "Frame 49");
  },

  async "a long run is trimmed, and its advice leads to the rest"() {
    const endless = ["view", "uniform:200", "--frames", "1000000", "--max-size", "0.1"];
    const [, from] = (await openPage(endless)).match(/trimmed.*--from (\d+)/);
    assert.ok(statSync(join(folder, "page.html")).size < 0.2e6);
    assert.ok((await browser.text("#trimmed")).includes(`--from ${from}`));
    await browser.press("End");
    assert.equal(await browser.text("#now"), `Frame ${from - 1}`);
    await openPage([...endless, "--from", from]);
    assert.equal(await browser.text("#now"), `Frame ${from}`);

    const moves = Array.from({ length: 999 }, () => ({ op: "move", component: "a", by: [1, 0, 0] }));
    const oneFrame = scene("long.jsonl", [{ op: "component", id: "a", sphere: 1 }, ...moves]);
    assert.match(await openPage(["view", oneFrame, "--max-size", "0.01"]), /trimmed, because frame 0 alone/);
  },

  "what cannot be shown is refused, and leaves the earlier page"() {
    const heap = Array.from({ length: 9000 }, (_, id) => `0 ${id} 0 0\n`).join("");
    const refusals = [
      [[write("heap.txt", heap), "--radius", "1"], /too many components or overlaps/],
      [["uniform:50001"], /50,000.*smaller count/],
      [["uniform:2000", "--max-size", "0.01"], /raise --max-size/],
      [[walk, "--radius", "1", "--from", "999"], /before --from 999/],
      [[scene("steps.jsonl", [{ op: "step" }])], /no components/],
      [[scene("typo.jsonl", [{ op: "step" }, { op: "stpe" }])], /typo\.jsonl:2/],
    ];
    write("kept.html", "earlier");
    for (const [words, message] of refusals) {
      const { status, stderr } = overlap("view", ...words, "-o", "kept.html");
      assert.equal(status, 2);
      assert.match(stderr, message);
    }
    assert.equal(readFileSync(join(folder, "kept.html"), "utf8"), "earlier");
    assert.equal(overlap(...viewWalk, "-o", walk).status, 2);
  },
});
