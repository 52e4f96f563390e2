// What the replay's tests share: inputs, and ways to read the canvas and the address.
import { browser, write } from "./fixtures.mjs";

export function scene(name, operations) {
  return write(name, operations.map((operation) => JSON.stringify(operation)).join("\n"));
}

// The hero walks through the door between frames 180 and 220, and a bird passes over both.
// Everything is symmetrical about the door, which is therefore in the middle of the stage.
export const walk = write(
  "walk.csv",
  Array.from({ length: 41 }, (_, step) => {
    const frame = 10 * step;
    return `${frame},door,0,0,0\n${frame},hero,${step - 20},0,0\n${frame},bird,${20 - step},0,8\n`;
  }).reduce((table, rows) => table + rows, "frame,id,x,y,z\n"),
);
export const viewWalk = ["view", walk, "--radius", "1.2"];

/** Red, green, blue and alpha, flat, in a square round a point. */
export function pixelsAt({ x, y }, reach = 0) {
  const reader = (x, y, reach) => {
    const stage = document.getElementById("stage");
    const box = stage.getBoundingClientRect();
    const side = 2 * reach + 1;
    return [...stage.getContext("2d").getImageData(x - box.x - reach, y - box.y - reach, side, side).data];
  };
  return browser.read(reader, x, y, reach);
}

/** What is painted at a point: "linked" is orange, and "apart" blue. */
export async function paintAt(point) {
  const [red, , blue, alpha] = await pixelsAt(point);
  return alpha === 0 || Math.abs(red - blue) < 40 ? "nothing" : red > blue ? "linked" : "apart";
}

const INKS = {
  pin: (red, green, blue) => red > green + 60 && blue > red + 25,
  query: (red, green, blue) => green > red + 40 && green > blue - 30,
  ground: (red, green, blue) => red > blue + 70 && green > blue + 70 && Math.abs(red - green) < 35,
  outline: (red, green, blue) => Math.max(red, green, blue) < 70,
};

/** How many pixels near a point are strongly of a pin, a query, a character's ground or an outline. */
export async function inkNear(point, ink, reach = 4) {
  const data = await pixelsAt(point, reach);
  return data.filter((_, i) => i % 4 === 3 && data[i] > 120 && INKS[ink](...data.slice(i - 3, i))).length;
}

/** The address, once it has stopped changing. */
export function address() {
  return browser.read(() => new Promise((done) => setTimeout(() => done(location.hash), 200)));
}

/** Waits until the page has heard of the edit. A key that was pressed at once could reach it first. */
export function editAddress(hash) {
  const editor = (hash) =>
    new Promise((done) => {
      const before = location.hash;
      location.hash = hash;
      if (location.hash === before) done();
      else addEventListener("hashchange", () => done(), { once: true });
    });
  return browser.read(editor, hash);
}

/** The point of the world in the middle of a view that has been moved, and the pixels to a unit. */
export async function camera() {
  const [x, y, z, scale] = new URLSearchParams((await address()).slice(1)).get("at").split(",").map(Number);
  return { x, y, z, scale };
}

/** A point of the canvas, in pixels right and up from its middle. */
export async function fromMiddle(right, up) {
  const { x, y } = await browser.pointIn("#stage");
  return { x: x + right, y: y - up };
}

/** Just off the middle, where grid lines cross and a label goes. */
export function middle() {
  return fromMiddle(3, -13);
}

export async function describedAt(point) {
  await browser.hover(point);
  return browser.text("#details");
}
