import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AWKWARD_TEXTS, browser, folder, openPage, overlap, runTests, write } from "./fixtures.mjs";
import { describedAt, fromMiddle, middle, paintAt, scene, viewWalk, walk } from "./stage.mjs";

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
    await browser.choose("#kinds", "all");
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
    const { x, y } = await fromMiddle(0, 0);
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
    await browser.click("#fit");
    await browser.click(await middle());
    assert.equal(await browser.value("#filter"), "door");
  },

  async "rotated boxes and capsules have their true outlines"() {
    const shapes = [
      { box: [10, 1, 1], rotation: [0, 45, 0] },
      { capsule: [1, 5], scale: [1, 1, 2], rotation: [90, 45, 0] },
    ];
    for (const shape of shapes) {
      await openPage(["view", scene("rod.jsonl", [{ op: "component", id: "rod", ...shape }])]);
      const { x, y } = await middle();
      assert.equal(await paintAt({ x: x + 200, y: y - 200 }), "apart");
      assert.equal(await paintAt({ x: x - 200, y: y - 200 }), "nothing");
      assert.equal(await describedAt({ x: x - 200, y: y - 200 }), "");
    }
    assert.match(await describedAt(await middle()), /^rod rotated capsule \[1, 10\] at \[0, 0, 0\]/);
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
    const titles = await browser.read(() =>
      [...document.querySelectorAll(".event")].map((row) => row.title.split("\n")[1]),
    );
    assert.deepEqual(
      titles,
      AWKWARD_TEXTS.map(({ shown }) => shown),
    );
    assert.equal((await browser.texts(".event bdi"))[4], AWKWARD_TEXTS[2].shown);
    for (const { shown } of AWKWARD_TEXTS) {
      await browser.type("#filter", shown);
      assert.equal(await browser.text("#listed"), "1 event");
      assert.equal(await browser.text("#details b"), shown);
    }
  },

  async "long ids keep the part that differs"() {
    const ids = [
      "Enemy_C_0.CollisionCylinder",
      "ThirdPersonCharacter_C_0.CollisionCylinder",
      "ThirdPersonCharacter_C_1.CollisionCylinder",
      "ThirdPersonCharacter_C_1.CollisionSphere",
    ];
    const parts = ids.map((id) => ({
      op: "component",
      id: `/Game/Maps/Arena:PersistentLevel.BP_${id}`,
      sphere: 1,
    }));
    await openPage(["view", scene("long.jsonl", parts)]);
    const shown = [...new Set(await browser.texts(".event bdi"))].sort();
    assert.equal(shown.length, 4);
    for (const part of [/Enemy/, /Third.*_0/, /Third.*_1.*Cylinder/, /Third.*_1.*Sphere/])
      assert.ok(
        shown.some((id) => part.test(id)),
        `${part} in ${shown}`,
      );
    const isWhole = () =>
      [...document.querySelectorAll(".event bdi")].every((id) => id.scrollWidth <= id.clientWidth);
    assert.ok(await browser.read(isWhole));
  },

  async "the kinds of event are legible, in either theme"() {
    await openPage(viewWalk, "#frame=180");
    const contrasts = () =>
      [...document.querySelectorAll(".event .kind")].map((kind) => {
        const [text, ground] = [
          getComputedStyle(kind).color,
          getComputedStyle(kind.parentElement).backgroundColor,
        ].map((colour) =>
          [0.2126, 0.7152, 0.0722].reduce(
            (sum, weight, i) => sum + weight * ((colour.match(/\d+/g)[i] / 255 + 0.055) / 1.055) ** 2.4,
            0.05,
          ),
        );
        return Math.max(text / ground, ground / text);
      });
    for (const value of ["dark", "light"]) {
      await browser.send("Emulation.setEmulatedMedia", {
        features: [{ name: "prefers-color-scheme", value }],
      });
      const [begin, end] = await browser.read(contrasts);
      assert.ok(begin >= 4.5 && end >= 4.5, `${begin} and ${end} when ${value}`);
    }
  },

  async "a slice shows one floor, and what never moves can be hidden"() {
    const house = scene("house.jsonl", [
      { op: "component", id: "ground", box: [50, 50, 1] },
      { op: "component", id: "attic", box: [30, 30, 1], position: [0, 0, 100] },
      { op: "component", id: "cat", sphere: 4, position: [-30, 40, 6] },
      { op: "component", id: "fan", box: [4, 4, 1], position: [40, 40, 50] },
      { op: "move", component: "cat", by: [-10, 0, 0] },
      { op: "move", component: "fan", rotation: [0, 30, 0] },
    ]);
    await openPage(["view", house], "#line=6&at=0,0,0,5");
    const [centre, cat, fan] = [await middle(), await fromMiddle(-200, 200), await fromMiddle(200, 200)];
    assert.match(await describedAt(centre), /^attic/);
    await browser.type("#slice-high", "20");
    assert.match(await describedAt(centre), /^ground/);
    await browser.drag(
      await browser.pointIn("#slice-high-slider", 0.24),
      await browser.pointIn("#slice-high-slider", 1),
    );
    assert.equal(await browser.value("#slice-high"), "");
    await browser.type("#slice-low", "80");
    assert.deepEqual([await paintAt(cat), await paintAt(centre)], ["nothing", "apart"]);

    await browser.type("#slice-low", "-5");
    await browser.click("#hide-still");
    assert.equal(await paintAt(centre), "nothing");
    assert.match(await describedAt(cat), /^cat/);
    assert.match(await describedAt(fan), /^fan/);

    await browser.click("#hide-still");
    await browser.click(cat);
    await browser.press("s");
    assert.match(await describedAt(centre), /^ground/);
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
    assert.ok((await browser.text("#data")).length < 0.11e6);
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
