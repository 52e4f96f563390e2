// What a followed character stands on, and what is in its way.
"use strict";

/**
 * @typedef {object} Footing
 * @property {Shape | undefined} ground
 * @property {number} triangle of the ground, or -1
 * @property {boolean} crushed
 * @property {Obstacle[]} obstacles what it hit in this moment, other than the ground that it landed on
 */

/** @typedef {{name: number, shape: Shape | undefined, contact: Contact}} Obstacle */

/**
 * Nothing unless it is a character.
 * @param {Replay} replay
 * @param {number} name
 * @param {number} moment
 * @returns {Footing | undefined}
 */
function footingAt(replay, name, moment) {
  const stance = replay.lifeOf(name).stances.at(moment);
  if (!stance) return undefined;
  /** @param {number} other */
  const shapeOf = (other) => (other < 0 ? undefined : replay.shapesAt(moment, [replay.lifeOf(other)])[0]);
  const hits = replay.eventsIn(moment).flatMap(({ kind, self, other, contact }) => {
    const isLanding = other === stance.ground && contact?.triangle === stance.triangle && !contact.penetrating;
    return kind === "hit" && self === name && contact && !isLanding
      ? [{ name: other, shape: shapeOf(other), contact }]
      : [];
  });
  const obstacles = [...new Map(hits.map((hit) => [hit.name, hit])).values()];
  return { ...stance, ground: shapeOf(stance.ground), obstacles };
}

/**
 * @param {Footing} footing
 * @returns {Shape[]}
 */
function shapesOfFooting({ ground, obstacles }) {
  return [ground, ...obstacles.map(({ shape }) => shape)].flatMap((shape) => shape ?? []);
}

/**
 * Outlines the ground and the obstacles. Of a mesh, only the triangle says anything.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Footing} footing
 */
function drawFooting(pen, camera, { ground, triangle, obstacles }) {
  const parts = [
    { shape: ground, triangle, colour: "ground" },
    ...obstacles.map(({ shape, contact }) => ({ shape, triangle: contact.triangle, colour: "hit" })),
  ];
  pen.lineWidth = 2;
  for (const { shape, triangle, colour } of parts) {
    pen.fillStyle = pen.strokeStyle = themeColour(colour);
    if (!shape || drawTriangle(pen, camera, shape, triangle)) continue;
    traceOutline(pen, camera, shape);
    pen.stroke();
  }
}
