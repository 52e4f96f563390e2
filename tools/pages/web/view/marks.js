// Draws what happened in a moment: contacts as pins, and the queries that were asked.
"use strict";

const PIN_PIXELS = 20;
const PALE = 0.3;

/**
 * A query that found nothing is always pale.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {ReplayEvent[]} events
 * @param {boolean} pale
 */
function drawMarks(pen, camera, events, pale) {
  pen.lineWidth = 1.25;
  pen.fillStyle = pen.strokeStyle = themeColour("query");
  for (const [query, found] of new Map(events.map(({ query, other }) => [query, other >= 0]))) {
    if (query) drawQuery(pen, camera, query, pale || !found ? PALE : 0.9);
  }
  pen.lineWidth = 2;
  pen.globalAlpha = pale ? PALE : 1;
  pen.fillStyle = pen.strokeStyle = themeColour("hit");
  for (const { kind, contact } of events)
    if (contact && kind !== "begin") drawPin(pen, camera, contact, PIN_PIXELS);
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Shape[]} shapes
 */
function drawRecalled(pen, camera, shapes) {
  pen.lineWidth = 1.5;
  pen.strokeStyle = themeColour("query");
  for (const shape of shapes) {
    traceOutline(pen, camera, shape);
    pen.stroke();
  }
}

/**
 * Its query, the triangle met, where the mover was at contact, and a larger pin in a ring.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {ReplayEvent} event
 * @param {Shape[]} sides
 */
function drawChosenMark(pen, camera, { self, other, contact, query }, sides) {
  pen.lineWidth = 2;
  pen.fillStyle = pen.strokeStyle = themeColour("query");
  if (query) drawQuery(pen, camera, query, 1);
  if (!contact) return;

  pen.fillStyle = pen.strokeStyle = themeColour("hit");
  pen.lineWidth = 1;
  const met = sides.find(({ name }) => name === other);
  if (met) drawTriangle(pen, camera, met, contact.triangle);
  const mover = query ? undefined : sides.find(({ name }) => name === self);
  if (mover) {
    traceOutline(pen, camera, { form: mover.form, centre: contact.location });
    pen.stroke();
  }

  pen.lineWidth = 2.5;
  drawPin(pen, camera, contact, 2 * PIN_PIXELS);
  pen.beginPath();
  pen.arc(camera.x(contact.point), camera.y(contact.point), 9, 0, 2 * Math.PI);
  pen.stroke();
}

/**
 * Returns false if it is not a mesh's.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Shape} shape
 * @param {number} triangle
 */
function drawTriangle(pen, camera, shape, triangle) {
  if (!shape.form.geometry || !isMesh(shape.form) || triangle < 0) return false;
  const { vertices, triangles } = shape.form.geometry;
  pen.beginPath();
  traceLine(
    pen,
    camera,
    [0, 1, 2, 0].map((i) => worldPoint(shape, vertices, triangles[3 * triangle + i])),
  );
  pen.stroke();
  pen.globalAlpha = 0.2;
  pen.fill();
  pen.globalAlpha = 1;
  return true;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Contact} contact
 * @param {number} pixels the length of its normal
 */
function drawPin(pen, camera, { point, normal }, pixels) {
  pen.beginPath();
  pen.arc(camera.x(point), camera.y(point), 3, 0, 2 * Math.PI);
  pen.fill();
  pen.beginPath();
  traceLine(pen, camera, [point, along(point, normal, pixels / camera.scale)]);
  pen.stroke();
}

/**
 * Its shape where it began and where it stopped, and its path, dashed where it never went.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Query} query
 * @param {number} strength
 */
function drawQuery(pen, camera, query, strength) {
  const { form, centre, stop, goal, within } = query;
  traceOutline(pen, camera, query);
  if (within > 0) {
    // A stroke with round joins covers just what is within half its width.
    pen.save();
    pen.lineWidth = 2 * within * camera.scale;
    pen.globalAlpha = 0.15 * strength;
    pen.stroke();
    pen.restore();
  }
  pen.globalAlpha = strength;
  pen.stroke();
  if (form.kind === "no shape") pen.beginPath();
  else traceOutline(pen, camera, { form, centre: stop });
  traceLine(pen, camera, [centre, stop]);
  pen.stroke();

  pen.globalAlpha = 0.6 * strength;
  pen.setLineDash([3, 4]);
  pen.beginPath();
  traceLine(pen, camera, [stop, goal]);
  pen.stroke();
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}
