// What the replay brings into view, and what it lets be left out.
import assert from "node:assert/strict";
import { join } from "node:path";
import { browser, folder, openPage, runTests } from "./fixtures.mjs";
import { address, camera, describedAt, fromMiddle, inkNear, middle, pixelsAt, scene } from "./stage.mjs";

/** A hull of the level, between two corners. */
function brush(id, low, high) {
  const hull = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    low.map((part, a) => (bits & (1 << a) ? high[a] : part)),
  );
  return [
    { op: "geometry", id, hull },
    { op: "component", id, geometry: id, profile: "BlockAll" },
  ];
}

/** Whether some points are all in the view from above. */
async function areInView(...points) {
  const { x, y, scale } = await camera();
  const [width, height] = await browser.read(() =>
    ["clientWidth", "clientHeight"].map((size) => document.getElementById("stage")[size]),
  );
  return points.every(
    (point) => Math.abs(point[0] - x) * scale < width / 2 && Math.abs(point[1] - y) * scale < height / 2,
  );
}

await runTests({
  async "a slice at a hit on the ceiling shows the room from inside"() {
    const room = scene("room.jsonl", [
      ...brush("floor", [-300, -300, -20], [300, 300, 0]),
      ...brush("ceiling", [-300, -300, 900], [300, 300, 1000]),
      { op: "component", id: "hero", capsule: [16, 28], position: [0, 0, 100], profile: "Pawn" },
      { op: "move", component: "hero", by: [0, 0, 2000], sweep: true },
      { op: "cast", id: "up", position: [50, 0, 10], to: [60, 0, 2000] },
      { op: "cast", id: "down", position: [50, 0, 800], to: [60, 0, -800] },
    ]);
    await openPage(["view", room], "#slice=z,selection");
    for (let event = 0; event < 3; event++) {
      await browser.press("ArrowDown");
      assert.match(await describedAt(await fromMiddle(-90, 90)), /^floor/);
    }
    assert.match(
      await browser.text("#details"),
      /^floor hull of 8 points, 600 × 600 × 20 around \[0, 0, -10\], with its origin at \[0, 0, 0\]/,
    );
  },

  async "each cast is shown with its blocker and surroundings, whatever came before"() {
    const range = scene("range.jsonl", [
      ...brush("near", [0, -50, -50], [20, 50, 50]),
      ...brush("far", [4000, -50, -50], [4020, 50, 50]),
      { op: "cast", id: "short", position: [-0.01, 0, 0], to: [1, 0, 0] },
      { op: "cast", id: "long", position: [100, 0, 0], to: [9000, 0, 0] },
    ]);
    await openPage(["view", range], "#at=0,0,0,0.1");
    await browser.click(".event");
    assert.ok((await camera()).scale > 0.5);
    assert.ok(await areInView([0, -50], [20, 50]));
    await browser.click(".event:nth-child(2)");
    assert.ok(await areInView([100, 0], [4020, 50]));
  },

  async "neither of a chosen pair is cut by the edge"() {
    const pair = [
      { op: "component", id: "a", sphere: 10 },
      { op: "component", id: "b", sphere: 30, position: [0, 39, 0] },
    ];
    for (const at of ["0,-50,0,4", "0,0,0,50"]) {
      await openPage(["view", scene("pair.jsonl", pair)], `#at=${at}`);
      await browser.click(".event");
      assert.ok(await areInView([0, -10], [0, 69]));
    }
  },

  async "each channel has a switch, and so have contacts and queries"() {
    const yard = scene("yard.jsonl", [
      { op: "component", id: "interest", sphere: 500, channel: "<i>nterest", events: false },
      { op: "component", id: "wall", box: [10, 50, 50], position: [110, 0, 0], profile: "BlockAll" },
      { op: "component", id: "hero", sphere: 10, profile: "Pawn" },
      { op: "move", component: "hero", by: [200, 0, 0], sweep: true, queue: true },
      { op: "step" },
    ]);
    await openPage(["view", yard], "#frame=0&at=0,0,0,2");
    assert.deepEqual(await browser.texts("#layers bdi"), ["<i>nterest", "world_static", "pawn", "contacts"]);
    const [pin, open] = [await fromMiddle(200, 0), await middle()];
    assert.ok((await inkNear(pin, "pin")) > 0);
    assert.match(await describedAt(open), /^interest/);
    await browser.click("#show-0");
    await browser.click("#show-contacts");
    await browser.open(join(folder, "page.html"), await address());
    assert.equal(await inkNear(pin, "pin"), 0);
    assert.equal(await describedAt(open), "");
    assert.match(await describedAt(await fromMiddle(220, 60)), /^wall/);

    await openPage(
      [
        "view",
        scene("ray.jsonl", [
          { op: "component", id: "a", sphere: 1 },
          { op: "cast", id: "r", position: [-90, 0, 0], to: [0, 0, 0] },
        ]),
      ],
      "#line=2&at=0,0,0,2",
    );
    assert.ok((await inkNear(await fromMiddle(-100, 0), "query")) > 0);
    await browser.click("#show-queries");
    assert.equal(await inkNear(await fromMiddle(-100, 0), "query"), 0);
  },

  async "a long list of overlaps can be opened"() {
    const crowd = Array.from({ length: 99 }, (_, i) => ({
      op: "component",
      id: `p${i}`,
      sphere: 1,
      position: [3 * i, 0, 0],
    }));
    await openPage(
      ["view", scene("zone.jsonl", [...crowd, { op: "component", id: "zone", sphere: 900 }])],
      "#id=zone",
    );
    assert.equal(await browser.text("#details button"), "and 87 more");
    await browser.click("#details button");
    assert.equal((await browser.texts("#details .faint bdi")).length, 99);
  },

  async "a trail does not reach back to a namesake"() {
    const life = (x) => [
      { op: "component", id: "shot", sphere: 1, position: [x, 0.3, 0] },
      { op: "step" },
      { op: "move", component: "shot", by: [20, 0, 0] },
      { op: "step" },
    ];
    await openPage(
      ["view", scene("shots.jsonl", [...life(-50), { op: "destroy", actor: "shot" }, ...life(20)])],
      "#frame=3&id=shot&at=0,-3.7,0,5",
    );
    const strongestAt = async (right) =>
      Math.min(
        ...(await pixelsAt(await fromMiddle(right, 20), 2)).filter(
          (_, i, all) => i % 4 === 0 && all[i + 3] > 60,
        ),
      );
    assert.ok((await strongestAt(130)) < 170, "it has a trail of its own");
    assert.ok((await strongestAt(30)) > 200);
  },

  async "a hole in a height field is open, and the other triangles keep their numbers"() {
    const heights = [
      [0, 0, 0, 0],
      [0, null, 0, 0],
      [0, 0, 0, 0],
    ];
    const field = [
      { op: "geometry", id: "g", cell: [10, 10], heights },
      { op: "component", id: "field", geometry: "g" },
    ];
    await openPage(["view", scene("holes.jsonl", field)], "#at=0,0,0,10");
    await browser.screenshot("holes.png");
    assert.equal(await describedAt(await fromMiddle(120, 110)), "");
    assert.match(
      await describedAt(await fromMiddle(270, 130)),
      /height field of 6 triangles.*on triangle 10,/,
    );
  },
});
