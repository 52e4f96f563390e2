// A shape's silhouette, as a canvas path.
"use strict";

const MARKER_PIXELS = 4;

/**
 * Starts a new path round the shape.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Shape} shape
 */
function traceOutline(pen, camera, { form, centre }) {
  const x = camera.x(centre);
  const y = camera.y(centre);
  const radius = form.margin * camera.scale;
  /** @param {number[]} spoke */
  const onScreen = (spoke) => [spoke[camera.across] * camera.scale, -spoke[camera.up] * camera.scale];

  pen.beginPath();
  if (form.kind === "sphere") {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  } else if (form.kind === "capsule") {
    const [right, down] = onScreen(form.spokes[2]);
    const angle = Math.atan2(down, right);
    pen.arc(x + right, y + down, radius, angle - Math.PI / 2, angle + Math.PI / 2);
    pen.arc(x - right, y - down, radius, angle + Math.PI / 2, angle - Math.PI / 2);
  } else if (form.kind === "box") {
    traceBox(pen, x, y, form.spokes.map(onScreen));
  } else {
    traceBox(pen, x, y, [
      [MARKER_PIXELS / 2, MARKER_PIXELS / 2],
      [-MARKER_PIXELS / 2, MARKER_PIXELS / 2],
    ]);
  }
  pen.closePath();
}

/**
 * A box's shadow has each of its edges twice, in the order of their angles.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number[][]} spokes on the screen
 */
function traceBox(pen, x, y, spokes) {
  const edges = spokes
    .map(([right, down]) => [down < 0 ? -right : right, Math.abs(down)])
    .sort((a, b) => Math.atan2(a[1], a[0]) - Math.atan2(b[1], b[0]));
  for (const [right, down] of edges) {
    x -= right;
    y -= down;
  }
  for (const sign of [2, -2]) {
    for (const [right, down] of edges) pen.lineTo((x += sign * right), (y += sign * down));
  }
}
