// Vectors, bounds, and the shapes that the page is given.
"use strict";

/** @typedef {{middle: number[], reach: number[]}} Bounds `reach` is half its size on each axis */

/**
 * As it is written: each index in `triangles` is relative to the one three places before it.
 * @typedef {{kind: string, vertices: number[], triangles: number[]}} PackedGeometry
 */

/**
 * @typedef {object} Geometry
 * @property {string} kind
 * @property {Float64Array} vertices
 * @property {Int32Array} triangles none for a hull that is a line or a point; a hole's has one corner three times
 * @property {number} triangleCount without the holes
 * @property {number[]} corners the indices of a hull's vertices, less those inside it
 * @property {Bounds} bounds
 */

/**
 * A shape but for its position. A primitive is a box with a margin all round: a sphere's box is a
 * point, and a capsule's a segment.
 * @typedef {object} Form
 * @property {string} kind
 * @property {Geometry | undefined} geometry
 * @property {number[]} core the box's half extents, or the geometry's scale
 * @property {number} margin
 * @property {number[][]} spokes its three axes, each as long as `core` says
 * @property {number[]} offset from its position to the middle of its bounds
 * @property {number[]} reach half extents of its bounds
 * @property {boolean} turned
 */

/** @typedef {{form: Form, centre: number[]}} Placed */

const AXES = [0, 1, 2];
const PRIMITIVE_KINDS = ["no shape", "box", "sphere", "capsule"];
const FORM_NUMBERS = 5;
const UNIT_BOUNDS = { middle: [0, 0, 0], reach: [1, 1, 1] };

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/**
 * @param {number[]} point
 * @param {number[]} direction
 * @param {number} distance
 */
function along(point, direction, distance = 1) {
  return point.map((part, axis) => part + direction[axis] * distance);
}

/**
 * A point of a shape's own space, in the world's.
 * @param {Placed} placed
 * @param {ArrayLike<number>} points flat
 * @param {number} index
 */
function worldPoint({ form, centre }, points, index) {
  return form.spokes.reduce((sum, spoke, axis) => along(sum, spoke, points[3 * index + axis]), centre);
}

/**
 * @param {Placed} placed
 * @returns {Bounds}
 */
function boundsOf({ form, centre }) {
  return { middle: along(centre, form.offset), reach: form.reach };
}

/**
 * @param {ArrayLike<number>} points flat; at least one
 * @returns {Bounds}
 */
function boundsOfPoints(points) {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < points.length; i++) {
    low[i % 3] = Math.min(low[i % 3], points[i]);
    high[i % 3] = Math.max(high[i % 3], points[i]);
  }
  return { middle: AXES.map((a) => (low[a] + high[a]) / 2), reach: AXES.map((a) => (high[a] - low[a]) / 2) };
}

/** @param {Placed[]} shapes at least one */
function boundsOfAll(shapes) {
  return boundsAround(shapes.map(boundsOf));
}

/**
 * @param {PackedGeometry} packed
 * @returns {Geometry}
 */
function readGeometry({ kind, vertices, triangles }) {
  const indices = new Int32Array(triangles);
  for (let i = 3; i < indices.length; i++) indices[i] += indices[i - 3];
  const bounds = boundsOfPoints(vertices.length > 0 ? vertices : [0, 0, 0]);
  const outer = indices.length > 0 ? indices : Array(vertices.length / 3).keys();
  const corners = kind === "hull" ? [...new Set(outer)] : [];
  let triangleCount = 0;
  for (let i = 0; i < indices.length; i += 3) if (!isHole(indices, i)) triangleCount++;
  return { kind, vertices: new Float64Array(vertices), triangles: indices, triangleCount, corners, bounds };
}

/**
 * @param {number[]} numbers kind, core x, y, z, margin
 * @param {number[]} rotation a quaternion: x, y, z, w
 * @param {Geometry[]} geometries their kinds follow those of the primitives
 * @returns {Form}
 */
function readForm([kind, coreX, coreY, coreZ, margin], [x, y, z, w], geometries) {
  /** @type {Geometry | undefined} */
  const geometry = kind < PRIMITIVE_KINDS.length ? undefined : geometries[kind - PRIMITIVE_KINDS.length];
  const local = geometry?.bounds ?? UNIT_BOUNDS;
  const core = [coreX, coreY, coreZ];
  const spokes = [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
  ].map((direction, axis) => direction.map((part) => part * core[axis]));
  return {
    kind: geometry?.kind ?? PRIMITIVE_KINDS[kind],
    geometry,
    core,
    margin,
    spokes,
    offset: AXES.map((a) => spokes.reduce((sum, spoke, i) => sum + spoke[a] * local.middle[i], 0)),
    reach: AXES.map((a) =>
      spokes.reduce((sum, spoke, i) => sum + Math.abs(spoke[a]) * local.reach[i], margin),
    ),
    turned: x !== 0 || y !== 0 || z !== 0,
  };
}

/**
 * Whether it is made of triangles, as a height field is too.
 * @param {Form} form
 */
function isMesh({ kind, geometry }) {
  return geometry !== undefined && kind !== "hull";
}

/**
 * @param {Int32Array} triangles
 * @param {number} at the index of a triangle's first corner
 */
function isHole(triangles, at) {
  return triangles[at] === triangles[at + 1] && triangles[at] === triangles[at + 2];
}

/**
 * Half its size on its longest axis.
 * @param {{reach: number[]}} bounds
 */
function sizeOf({ reach }) {
  return Math.max(...reach);
}

/** @param {Bounds[]} parts at least one */
function boundsAround(parts) {
  const corners = parts.flatMap(({ middle, reach }) => [
    ...along(middle, reach, -1),
    ...along(middle, reach),
  ]);
  return boundsOfPoints(corners);
}
