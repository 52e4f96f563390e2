// Finding a moment, an id or an event in the replay, and keeping hold of it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { browser, folder, openPage, runTests } from "./fixtures.mjs";
import {
  address,
  camera,
  describedAt,
  editAddress,
  fromMiddle,
  inkNear,
  middle,
  paintAt,
  scene,
  viewWalk,
} from "./stage.mjs";

// In one step, a runner hits the wall at y = 0, a rival at y = 30 and a stray at y = 900.
const race = scene("race.jsonl", [
  { op: "component", id: "wall", box: [10, 1000, 50], position: [110, 0, 0], profile: "BlockAll" },
  ...Object.entries({ runner: 0, rival: 30, stray: 900 }).flatMap(([id, y]) => [
    { op: "component", id, sphere: 10, position: [0, y, 0], profile: "Pawn" },
    { op: "move", component: id, by: [200, 0, 0], sweep: true, queue: true },
  ]),
  { op: "step" },
  { op: "component", id: "coin", sphere: 5, position: [90, 0, 0], profile: "Trigger" },
  { op: "move", component: "runner", by: [0, -200, 0] },
]);

const isTyping = () => browser.read(() => document.activeElement instanceof HTMLInputElement);

await runTests({
  async "a copy of the address opens on the same moment, id, event and view"() {
    await openPage(viewWalk, "#frame=10");
    await browser.press("ArrowRight");
    await browser.click("#side");
    await browser.type("#filter", "hero");
    assert.match(await address(), /^#frame=20&id=hero&view=side&/);

    await browser.click(".event");
    await browser.type("#slice-high", "5");
    const state = async () => [await camera(), await browser.read(() => document.body.innerText)];
    const seen = await state();
    await browser.open(join(folder, "page.html"), await address());
    assert.deepEqual(await state(), seen);
    assert.equal(await browser.value("#slice-high"), "5");
    assert.match(await browser.text("#details"), /^begin door · hero/);

    await openPage(["view", race]);
    await browser.press("End");
    await browser.press("ArrowLeft");
    await browser.open(join(folder, "page.html"), await address());
    assert.equal(await browser.text("#now"), "Frame 1, line 9");
  },

  async "an edited address goes there, or says why not"() {
    await openPage(viewWalk);
    await editAddress("#frame=120&id=bird");
    assert.deepEqual([await browser.text("#now"), await browser.value("#filter")], ["Frame 120", "bird"]);
    assert.deepEqual(await browser.texts("#notice"), []);
    await editAddress("#frame=9999");
    assert.equal(await browser.text("#now"), "Frame 400");
    assert.match(await browser.text("#notice"), /no frame 9999.*frames 0 to 400/);
    await editAddress("#frame=<b>&view=constructor&at=1,x&slice=q,r&kind=s&event=length");
    assert.match(await browser.text("#notice"), /“<b>” is not the number of a frame/);

    await openPage(["view", race], "#frame=1&line=9");
    await editAddress((await address()).replace("frame=1", "frame=0"));
    assert.equal(await browser.text("#now"), "Frame 0");
  },

  async "a box finds a frame or a line, and a list a kind of event"() {
    await openPage(["view", race]);
    for (const [typed, shown] of [
      ["line 9", "Frame 1, line 9"],
      ["0", "Frame 0"],
    ]) {
      await browser.type("#go", typed);
      await browser.press("Enter");
      assert.equal(await browser.text("#now"), shown);
    }
    assert.equal((await browser.texts(".event")).length, 5);
    await browser.choose("#kinds", "hit");
    assert.deepEqual(await browser.texts(".event .kind"), ["hit", "hit", "hit"]);
  },

  async "the view goes to a character, whose own leg is under the pointer"() {
    await openPage(["view", "characters:2000", "--frames", "2"], "#view=side");
    await browser.type("#filter", "72");
    const details = await browser.text("#details");
    assert.match(
      details,
      /^The root of an actor with 8 components:72 (rotated )?capsule \[42, 96\].*overlaps 1/,
    );
    const view = await camera();
    assert.ok(view.scale > 0.5, "it has zoomed in");

    await editAddress("#view=side&id=78");
    const [x, , z] = JSON.parse((await browser.text("#details")).match(/at (\[.*?\])/)[1]);
    await editAddress(`#view=side&id=72&at=${view.x},0,${view.z},${view.scale}`);
    const leg = await fromMiddle((x - view.x) * view.scale, (z - 20 - view.z) * view.scale);
    assert.match(await describedAt(leg), /^7[89] of 72 /);
  },

  async "a followed id stays in sight, or is said to be absent"() {
    const run = scene("run.jsonl", [
      { op: "step" },
      { op: "component", id: "hare", sphere: 1 },
      ...Array.from({ length: 40 }, () => [
        { op: "move", component: "hare", by: [9, 0, 0] },
        { op: "step" },
      ]).flat(),
      { op: "destroy", component: "hare" },
      { op: "step" },
    ]);
    await openPage(["view", run], "#frame=1&id=hare");
    for (let frame = 2; frame < 6; frame++) {
      await browser.press("ArrowRight");
      const { x, scale } = await camera();
      assert.ok(scale > 20 && Math.abs(9 * frame - x) * scale < 420);
    }
    await browser.choose("#speed", "600");
    await browser.press(" ");
    await browser.until(async () => (await browser.text("#now")) === "Frame 41");
    assert.match(await browser.text("#notice"), /hare is absent. It was destroyed in frame 41/);
    await browser.press("Home");
    assert.match(await browser.text("#notice"), /hare is absent. It is created in frame 1/);
  },

  async "a mover has only its own pins, and a chosen hit is marked, in view and in numbers"() {
    await openPage(["view", race], "#frame=0&at=100,0,0,4");
    const [own, rivals] = [await fromMiddle(0, 0), await fromMiddle(0, 120)];
    assert.ok((await inkNear(rivals, "pin")) > 0);
    await browser.click(await fromMiddle(-60, 15));
    assert.equal(await browser.value("#filter"), "runner");
    assert.equal(await inkNear(rivals, "pin"), 0);
    const plain = await inkNear(own, "pin", 12);
    assert.ok(plain > 0);

    await browser.click(".event");
    assert.deepEqual(await camera(), { x: 100, y: 0, z: 0, scale: 4 });
    assert.ok((await inkNear(own, "pin", 12)) > 2 * plain);
    assert.match(await browser.text("#details"), /^hit runner · wallpoint \[100, 0, 0\]normal \[-1, 0, 0\]/);

    await browser.press("Escape");
    await browser.press("Escape");
    await browser.click(".event:nth-child(3)");
    assert.deepEqual(await camera(), { x: 100, y: 900, z: 0, scale: 4 });
    await browser.screenshot("hit.png");
  },

  async "a destroyed side is outlined where it last was"() {
    const coin = { op: "component", id: "coin", box: [20, 20, 20], position: [30, 0, 0] };
    const start = [{ op: "component", id: "hero", sphere: 15 }, coin];
    await openPage(
      ["view", scene("gone.jsonl", [...start, { op: "destroy", component: "coin" }])],
      "#at=0,0,0,4",
    );
    const edge = await fromMiddle(200, 30);
    await browser.press("End");
    assert.equal(await inkNear(edge, "outline", 8), 0);
    await browser.click(".event:nth-child(2)");
    assert.ok((await inkNear(edge, "outline", 8)) > 0);
    assert.match(await browser.text("#details"), /coin box \[20, 20, 20\] at \[30, 0, 0\], when last seen/);

    await openPage(["view", "churn:200", "--frames", "6"], "#frame=5&kind=end");
    await browser.click(".event:last-child");
    assert.equal((await browser.texts("#details b")).length, 2);
    await browser.click(".event");
    assert.match(await browser.text("#details"), /was destroyed in the moment that it was created/);
  },

  async "the filter is left by Enter or Escape, and outlasts a click on nothing"() {
    await openPage(viewWalk);
    for (const key of ["Enter", "Escape"]) {
      await browser.type("#filter", "door");
      assert.ok(await isTyping());
      await browser.press(key);
      assert.ok(!(await isTyping()));
      assert.equal(await browser.value("#filter"), "door");
    }
    assert.equal(await paintAt(await middle()), "apart");
    await browser.click(await fromMiddle(0, 250));
    assert.equal(await browser.value("#filter"), "door");
    await browser.press("Escape");
    assert.equal(await browser.value("#filter"), "");
  },

  async "the details never cover the stage"() {
    await openPage(viewWalk);
    await browser.click(".event");
    const [stageEnd, detailsStart] = [
      await browser.pointIn("#stage", 1),
      await browser.pointIn("#details", 0),
    ];
    assert.ok(detailsStart.x >= stageEnd.x);
  },
});
