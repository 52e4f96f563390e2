// Following a character in the replay shows what it stands on, and what blocks or crushes it.
import assert from "node:assert/strict";
import { browser, openPage, overlap, runTests } from "./fixtures.mjs";
import { address, editAddress, fromMiddle, inkNear, scene } from "./stage.mjs";

const blocker = (id, box, position) => ({ op: "component", id, box, position, profile: "BlockAll" });
const frameOf = (keys, ...before) => [
  ...before,
  { op: "walk", component: "hero", seconds: 0.5, queue: true, ...keys },
  { op: "step" },
];

// It lands on a yard of two triangles, walks into a wall, backs onto a kerb, is crushed there, and jumps.
const yard = scene("yard.jsonl", [
  {
    op: "geometry",
    id: "square",
    vertices: [
      [-400, -400, 0],
      [400, -400, 0],
      [400, 400, 0],
      [-400, 400, 0],
    ],
    triangles: [
      [0, 1, 2],
      [0, 2, 3],
    ],
  },
  { op: "component", id: "yard", geometry: "square", profile: "BlockAll" },
  blocker("wall", [20, 60, 100], [200, -200, 100]),
  blocker("kerb", [80, 60, 10], [-200, -200, 10]),
  blocker("press", [150, 150, 10], [-200, -200, 900]),
  { op: "component", id: "hero", capsule: [30, 90], position: [0, -200, 95], profile: "Pawn" },
  { op: "character", component: "hero" },
  ...frameOf({}),
  ...frameOf({ velocity: [600, 0, 0] }),
  ...frameOf({ velocity: [-700, 0, 0] }),
  ...frameOf({}, { op: "move", component: "press", position: [-200, -200, 190] }),
  ...frameOf({ jump: 600 }, { op: "destroy", component: "press" }),
]);

async function describedIn(frame, id = "hero") {
  await editAddress(`#frame=${frame}&id=${id}&view=above&at=0,0,0,0.5`);
  await address();
  return browser.text("#details");
}

await runTests({
  async "the panel names a character's ground, and what blocks or crushes it"() {
    await openPage(["view", yard]);
    assert.match(await describedIn(0), /stands on yard, triangle 0$/);
    assert.match(await describedIn(1), /stands on yard, triangle 0blocked by wall$/);
    await browser.screenshot("character.png");
    assert.match(await describedIn(2), /stands on kerb$/);
    assert.match(await describedIn(3), /stands on kerbcrushed by press$/);
    assert.match(await describedIn(4), /stands on nothing$/);
    assert.doesNotMatch(await describedIn(1, "wall"), /stands on|blocked by/);
  },

  async "a character of the arena lists what blocked it"() {
    const options = ["arena:40", "--frames", "60"];
    await openPage(["view", ...options]);
    // Characters have lower numbers than shots.
    const hits = overlap("run", ...options).stdout.matchAll(/"hit","self":"(\d+)"/g);
    const hero = Math.min(...new Set([...hits].map(([, id]) => Number(id))));
    await editAddress(`#id=${hero}&kind=hit`);
    await browser.press("ArrowDown");
    assert.match(await browser.text("#details"), new RegExp(`^hit ${hero} · \\d+point.*${hero} capsule`));
  },

  async "its ground and its blockers stand out in the picture"() {
    await openPage(["view", yard]);
    const [wall, kerb, acrossYard] = [
      await fromMiddle(100, -75),
      await fromMiddle(-140, -80),
      await fromMiddle(40, 40),
    ];
    const edgeInk = (point) => inkNear(point, "pin", 12);
    await describedIn(1);
    assert.ok((await edgeInk(wall)) > 0, "the wall is outlined");
    assert.ok((await inkNear(acrossYard, "ground")) > 0, "the triangle is outlined");
    assert.equal(await inkNear(kerb, "ground"), 0);

    await describedIn(2);
    assert.equal(await edgeInk(wall), 0);
    assert.equal(await inkNear(acrossYard, "ground"), 0);
    assert.ok((await inkNear(kerb, "ground")) > 0, "the kerb is outlined");
  },
});
