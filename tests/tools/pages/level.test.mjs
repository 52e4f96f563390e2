// Hulls, meshes, height fields, queries and recordings in the replay.
import assert from "node:assert/strict";
import { browser, openPage, overlap, runTests } from "./fixtures.mjs";
import { describedAt, fromMiddle, inkNear, middle, paintAt, pixelsAt, scene } from "./stage.mjs";

const SOLID = { profile: "BlockAll" };
const WEDGE = [0, 10].flatMap((z) => [
  [0, 0, z],
  [40, 0, z],
  [0, 40, z],
]);

// A floor of triangles 0 and 1 at z = 0, and over half of it a roof, triangle 2, at z = 30.
const hall = [
  {
    op: "geometry",
    id: "hall",
    vertices: [
      [-50, -50, 0],
      [50, -50, 0],
      [50, 50, 0],
      [-50, 50, 0],
      [-50, -50, 30],
      [50, -50, 30],
      [50, 50, 30],
    ],
    triangles: [
      [0, 1, 2],
      [0, 2, 3],
      [4, 5, 6],
    ],
  },
  { op: "component", id: "hall", geometry: "hall", ...SOLID },
];

function flatField(side) {
  return { op: "geometry", id: "field", cell: [1, 1], heights: Array(side).fill(Array(side).fill(0)) };
}

await runTests({
  async "a hull is scaled and mirrored, as level geometry or as a trigger, and is stored once"() {
    const wedges = scene("wedges.jsonl", [
      ...["wedge", "copy"].map((id) => ({ op: "geometry", id, hull: WEDGE })),
      { op: "component", id: "ramp", geometry: "wedge", position: [-10, 0, 0], scale: [-2, 1, 1], ...SOLID },
      { op: "component", id: "zone", geometry: "copy", position: [10, 0, 0], scale: [1, -1, 1] },
    ]);
    await openPage(["view", wedges], "#at=0,0,0,4");
    assert.equal((await browser.text("#data")).match(/"vertices"/g).length, 1);
    assert.match(
      await describedAt(await fromMiddle(-280, 20)),
      /^ramp hull of 6 points, scaled by \[-2, 1, 1\].*, 10\]\.$/,
    );
    assert.equal(await paintAt(await fromMiddle(70, -30)), "apart");
    for (const [right, up] of [
      [-280, 100],
      [70, 30],
      [170, -130],
    ])
      assert.equal(await describedAt(await fromMiddle(right, up)), "");

    await browser.type("#slice-high", "4");
    assert.match(await describedAt(await fromMiddle(-100, 40)), /^ramp.*, 4\]\.$/);
  },

  async "the nearest triangle is shown, until a slice takes it away"() {
    await openPage(["view", scene("hall.jsonl", hall)], "#at=0,0,0,4");
    const [covered, open] = [await fromMiddle(80, -80), await fromMiddle(-80, 80)];
    assert.match(
      await describedAt(covered),
      /^hall mesh of 3 triangles.*on triangle 2, near \[20, -20, 30\]/,
    );
    assert.match(await describedAt(open), /on triangle 1, near \[-20, 20, 0\]/);
    await browser.type("#slice-high", "20");
    assert.match(await describedAt(covered), /on triangle 0, near \[20, -20, 0\]/);

    await browser.click("#side");
    const [, , , alpha] = await pixelsAt(await fromMiddle(33, 0));
    assert.equal(alpha, 255, "a floor seen edge on is a line");
  },

  async "a height field has its heights"() {
    const hill = {
      op: "geometry",
      id: "hill",
      cell: [10, 20],
      heights: [
        [0, 10],
        [0, 10],
      ],
    };
    await openPage(
      ["view", scene("hill.jsonl", [hill, { op: "component", id: "hill", geometry: "hill" }])],
      "#at=0,0,0,10",
    );
    assert.match(
      await describedAt(await fromMiddle(70, 30)),
      /height field of 2 triangles.*triangle 0, near \[7, 3, 7(\.1)?\]/,
    );
  },

  async "casts and near queries are listed, drawn and spelt out, and a hit names its triangle"() {
    const level = scene("queries.jsonl", [
      ...hall,
      { op: "cast", id: "shot", position: [-40, 30, 20], to: [0, 30, -20] },
      { op: "cast", id: "wide", position: [-40, 70, 20], to: [40, 70, 20] },
      { op: "near", id: "blast", position: [20, -20, 25], sphere: 2, within: 10 },
      { op: "component", id: "ball", sphere: 2, position: [20, -20, 10], profile: "Pawn" },
      { op: "move", component: "ball", by: [0, 0, -20], sweep: true },
    ]);
    await openPage(["view", level], "#at=0,0,0,4");
    assert.deepEqual(await browser.texts(".event"), [
      ":3castshot·hall",
      ":4castwide·nothing",
      ":5nearblast·hall",
      ":7hitball·hall",
    ]);
    const expected = [
      /ray from \[-40, 30, 20\] to \[0, 30, -20\]point \[-20, 30, 0\]normal \[0, 0, 1\]time 0\.5, triangle 1/,
      /^cast wide found nothing/,
      /sphere 2 at \[20, -20, 25\], within 10point \[20, -20, 30\]normal \[0, 0, -1\]gap 3, triangle 2/,
      /^hit ball · hallpoint \[20, -20, 0\].*triangle 0/,
    ];
    for (const [i, details] of expected.entries()) {
      await browser.click(`.event:nth-child(${i + 1})`);
      assert.match(await browser.text("#details"), details);
      assert.equal((await inkNear(await fromMiddle(-120, 120), "query")) > 0, i === 0);
    }
    await browser.click("#angled");
    await browser.screenshot("level.png");
  },

  async "a level fills the view, though a mover starts far from it"() {
    const bricks = Array.from({ length: 60 }, (_, x) => [
      { op: "geometry", id: `${x}`, hull: WEDGE.map(([dx, y, z]) => [40 * x + dx, y, z]) },
      { op: "component", id: `${x}`, geometry: `${x}`, ...SOLID },
    ]);
    const parked = { op: "component", id: "parked", sphere: 1, position: [0, 1e6, 0] };
    await openPage(["view", scene("far.jsonl", [...bricks.flat(), parked])]);
    assert.match(await describedAt(await fromMiddle(3, -3)), /^30 hull/);
  },

  async "every query of a large level is a stop"() {
    const bricks = Array.from({ length: 2500 }, (_, i) => ({
      op: "component",
      id: `${i}`,
      box: [1, 1, 1],
      position: [3 * i, 0, 0],
    }));
    const rays = [0, 3, 6].map((x) => ({ op: "cast", id: "ray", position: [x, 0, 5], to: [x, 0, 0] }));
    await openPage(["view", scene("bricks.jsonl", [...bricks, ...rays])]);
    assert.deepEqual(await browser.texts(".event .frame"), [":2501", ":2502", ":2503"]);
  },

  async "a recording shows what its input does"() {
    const level = scene("played.jsonl", [
      ...hall,
      { op: "component", id: "ball", sphere: 2, position: [20, -20, 10], profile: "Pawn" },
      { op: "step" },
      { op: "move", component: "ball", by: [0, 0, -20], sweep: true },
      { op: "cast", id: "shot", position: [-40, 30, 20], to: [0, 30, -20] },
      { op: "step" },
    ]);
    assert.equal(overlap("run", level, "--record", "played.ovl", "--from", "1").status, 0);
    await openPage(["view", "played.ovl"]);
    assert.deepEqual(await browser.texts(".event .kind"), ["hit", "cast"]);
    assert.match(await describedAt(await middle()), /^hall mesh of 3 triangles/);
    await browser.click(".event");
    assert.match(await browser.text("#details"), /^hit ball · hallpoint \[20, -20, 0\]/);
    assert.match(await browser.text("#now"), /^Frame 1, call \d$/);
  },

  "too many triangles are refused, counting each use"() {
    const copies = Array.from({ length: 101 }, (_, i) => ({
      op: "component",
      id: `${i}`,
      geometry: "field",
      collision: false,
    }));
    const { status, stderr } = overlap(
      "view",
      scene("copies.jsonl", [flatField(101), ...copies]),
      "-o",
      "page.html",
    );
    assert.equal(status, 2);
    assert.match(stderr, /more than the 2,000,000 triangles/);
  },
});
