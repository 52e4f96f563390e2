// What the view and the slice go to when an event is chosen.
"use strict";

const LEGIBLE_PIXELS = { shape: 12, surroundings: 40 };
const MOST_SIZE_RATIO = 4; // past this, the larger of two sides is only the place where it happened

/**
 * @typedef {object} Target
 * @property {Bounds} bounds what is to be made out
 * @property {number} legible the fewest pixels that half of that may take
 * @property {Bounds} whole what is to be in view
 * @property {Bounds} body what the slice goes through
 * @property {number[]} point
 * @property {number[]} [normal] of the surface at that point
 */

/**
 * @param {Bounds} bounds
 * @param {number[]} point
 * @returns {Target}
 */
function targetAt(bounds, point) {
  return { bounds, legible: LEGIBLE_PIXELS.shape, whole: bounds, body: bounds, point };
}

/**
 * Half the size of what was met: a shape, or one triangle of a mesh.
 * @param {Shape} shape
 * @param {number} triangle
 */
function sizeOfPart(shape, triangle) {
  const { geometry } = shape.form;
  if (!geometry || !isMesh(shape.form) || triangle < 0) return sizeOf(shape.form);
  const corners = AXES.flatMap((i) =>
    worldPoint(shape, geometry.vertices, geometry.triangles[3 * triangle + i]),
  );
  return sizeOf(boundsOfPoints(corners));
}

/**
 * A ray has no size of its own to go by, and may be very short. So some of what it met is taken in too.
 * @param {Query} query
 * @param {Contact | undefined} contact
 * @param {Shape | undefined} met
 * @param {Bounds} extent of the whole replay
 * @returns {Target}
 */
function targetOfQuery(query, contact, met, extent) {
  const body = boundsOf({ form: query.form, centre: query.stop });
  const path = boundsAround([boundsOf(query), body]);
  const asked = { ...path, reach: path.reach.map((half) => half + query.within) };
  if (!contact || !met) return targetAt(asked, contact?.point ?? asked.middle);
  const room = Math.min(sizeOfPart(met, contact.triangle), sizeOf(extent) / 8);
  const bounds = boundsAround([asked, { middle: contact.point, reach: [room, room, room] }]);
  return { ...targetAt(bounds, contact.point), legible: LEGIBLE_PIXELS.surroundings, body };
}

/**
 * @param {ReplayEvent} event
 * @param {Shape[]} sides largest first
 * @param {Bounds} extent of the whole replay
 * @returns {Target | undefined}
 */
function targetOfEvent({ self, contact, query }, sides, extent) {
  if (query) return { ...targetOfQuery(query, contact, sides[0], extent), normal: contact?.normal };
  if (sides.length === 0) return contact && targetAt(boundsOfPoints(contact.point), contact.point);
  const mover = contact && sides.find(({ name }) => name === self);
  const smallest = sides.filter(({ form }) => form.kind !== "no shape").pop() ?? sides[0];
  const bounds = boundsOf(mover ? { form: mover.form, centre: contact.location } : smallest);
  const alike = sides.filter(
    (side) => side !== mover && sizeOf(side.form) <= MOST_SIZE_RATIO * sizeOf(bounds),
  );
  return {
    ...targetAt(bounds, contact?.point ?? bounds.middle),
    whole: boundsAround([bounds, ...alike.map(boundsOf)]),
    normal: contact?.normal,
  };
}
