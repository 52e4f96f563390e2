// A shape's silhouette, as a canvas path.
"use strict";

const MARKER_PIXELS = 4;

/**
 * Starts a new path round the shape. That of a mesh goes round its bounds.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Placed} placed
 */
function traceOutline(pen, camera, { form, centre }) {
  const x = camera.x(centre);
  const y = camera.y(centre);
  const radius = form.margin * camera.scale;
  const spokes = form.spokes.map((spoke) => camera.span(spoke));

  pen.beginPath();
  if (form.kind === "sphere") {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  } else if (form.kind === "capsule") {
    const [right, down] = spokes[2];
    const angle = Math.atan2(down, right);
    pen.arc(x + right, y + down, radius, angle - Math.PI / 2, angle + Math.PI / 2);
    pen.arc(x - right, y - down, radius, angle + Math.PI / 2, angle - Math.PI / 2);
  } else if (form.kind === "box") {
    traceBox(pen, x, y, spokes);
  } else if (form.geometry && isMesh(form)) {
    const { reach } = form.geometry.bounds;
    const [right, down] = camera.span(form.offset);
    traceBox(
      pen,
      x + right,
      y + down,
      spokes.map((spoke, axis) => spoke.map((part) => part * reach[axis])),
    );
  } else if (form.geometry) {
    traceHull(pen, x, y, spokes, form.geometry);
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

/**
 * The convex hull of the corners' shadows, by Andrew's monotone chain (1979).
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number[][]} spokes on the screen
 * @param {Geometry} hull
 */
function traceHull(pen, x, y, [a, b, c], { vertices, corners }) {
  const shadows = corners
    .map((i) =>
      [x, y].map(
        (at, k) => at + a[k] * vertices[3 * i] + b[k] * vertices[3 * i + 1] + c[k] * vertices[3 * i + 2],
      ),
    )
    .sort((p, q) => p[0] - q[0] || p[1] - q[1]);
  for (const points of [shadows, [...shadows].reverse()]) {
    /** @type {number[][]} */
    const chain = [];
    for (const r of points) {
      while (chain.length > 1) {
        const [p, q] = chain.slice(-2);
        if ((q[0] - p[0]) * (r[1] - p[1]) > (q[1] - p[1]) * (r[0] - p[0])) break;
        chain.pop();
      }
      chain.push(r);
    }
    for (const [right, down] of chain) pen.lineTo(right, down);
  }
}

/**
 * Adds the three edges that meet at a box's nearest corner, without which it looks flat.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Placed} box
 */
function traceNearEdges(pen, camera, box) {
  const signs = box.form.spokes.map((spoke) => (dot(spoke, camera.towards) < 0 ? -1 : 1));
  const corner = worldPoint(box, signs, 0);
  box.form.spokes.forEach((spoke, axis) =>
    traceLine(pen, camera, [corner, along(corner, spoke, -2 * signs[axis])]),
  );
}

/**
 * Adds a line through some points of the world.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {number[][]} points
 */
function traceLine(pen, camera, points) {
  points.forEach((point, i) => pen[i ? "lineTo" : "moveTo"](camera.x(point), camera.y(point)));
}
