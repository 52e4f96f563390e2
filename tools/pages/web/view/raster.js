// Draws triangles into a depth buffer. A canvas has none, and WebGL is missing where there is no GPU.
"use strict";

// A corner is four numbers: x, y and nearness in pixels, then its place on the slice's axis.
const CORNER_NUMBERS = 4;
const COPLANAR_PIXELS = 0.02; // of two surfaces this close, the first drawn stays
const WIDE_TRIANGLE_PIXELS = 150; // the area from which a mesh's triangle has its edges drawn
const LIGHT = [-0.36, -0.48, 0.8]; // from the top left

const SURFACE = { plain: 0, wideTriangle: 1, cut: 2 };

class Raster {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.nearness = new Float32Array(width * height);
    this.owners = new Int32Array(width * height); // -1 where nothing is drawn
    this.triangles = new Int32Array(width * height);
    this.lights = new Uint8Array(width * height);
    this.surfaces = new Uint8Array(width * height);
    this.corners = new Float64Array(0);

    // What the next pixels are marked with.
    this.owner = 0;
    this.triangle = 0;
    this.surface = SURFACE.plain;
  }

  /**
   * @param {Placed[]} shapes each with a geometry; a pixel's owner is an index into them
   * @param {Camera} camera
   * @param {Slice} slice
   */
  draw(shapes, camera, slice) {
    this.nearness.fill(-Infinity);
    this.owners.fill(-1);
    shapes.forEach((shape, owner) => {
      const { geometry } = shape.form;
      if (!geometry) return;
      this.owner = owner;
      this.project(shape, geometry.vertices, camera, slice.axis);
      this.drawTriangles(geometry.triangles, isMesh(shape.form), slice.range);
    });
  }

  /**
   * @param {Placed} placed
   * @param {Float64Array} vertices
   * @param {Camera} camera
   * @param {number} axis
   */
  project({ form, centre }, vertices, camera, axis) {
    const count = vertices.length / 3;
    if (this.corners.length < count * CORNER_NUMBERS) this.corners = new Float64Array(count * CORNER_NUMBERS);
    const ratio = this.width / camera.width;
    const starts = [camera.x(centre), camera.y(centre), camera.distanceAlong(centre, camera.towards)];
    const origin = [...starts.map((pixels) => pixels * ratio), centre[axis]];
    const [a, b, c] = form.spokes.map((spoke) => [
      ...[...camera.span(spoke), dot(spoke, camera.towards) * camera.scale].map((pixels) => pixels * ratio),
      spoke[axis],
    ]);
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < CORNER_NUMBERS; k++) {
        this.corners[CORNER_NUMBERS * i + k] =
          origin[k] + a[k] * vertices[3 * i] + b[k] * vertices[3 * i + 1] + c[k] * vertices[3 * i + 2];
      }
    }
  }

  /**
   * @param {Int32Array} indices
   * @param {boolean} hollow a mesh is, but a hull is solid
   * @param {number[]} range of the slice
   */
  drawTriangles(indices, hollow, [low, high]) {
    const { corners } = this;
    /** @type {number[][][]} the corners of the outline that each end of the slice cuts, in pairs */
    const cuts = [[], []];
    for (let i = 0; i < indices.length; i += 3) {
      const a = CORNER_NUMBERS * indices[i];
      const b = CORNER_NUMBERS * indices[i + 1];
      const c = CORNER_NUMBERS * indices[i + 2];
      const least = Math.min(corners[a + 3], corners[b + 3], corners[c + 3]);
      const most = Math.max(corners[a + 3], corners[b + 3], corners[c + 3]);
      if (most < low || least > high || isHole(indices, i)) continue;
      this.triangle = hollow ? i / 3 : -1;
      if (least >= low && most <= high) {
        this.fill(corners, a, b, c);
      } else {
        const whole = [a, b, c].map((at) => [...corners.subarray(at, at + CORNER_NUMBERS)]);
        this.fillPolygon(clipPolygon(clipPolygon(whole, low, -1, cuts[0]), high, 1, cuts[1]));
      }
    }

    this.triangle = -1;
    this.surface = SURFACE.cut;
    for (const cut of cuts) {
      for (let i = 0; i < cut.length; i += 2) {
        if (hollow) this.drawLine(cut[i], cut[i + 1]);
        else this.fillPolygon([cut[0], cut[i], cut[i + 1]]);
      }
    }
    this.surface = SURFACE.plain;
  }

  /** @param {number[][]} polygon convex */
  fillPolygon(polygon) {
    const corners = new Float64Array(polygon.flat());
    for (let i = 2; i < polygon.length; i++)
      this.fill(corners, 0, CORNER_NUMBERS * (i - 1), CORNER_NUMBERS * i);
  }

  /**
   * Marks the pixels whose middles a triangle covers.
   * @param {Float64Array} corners
   * @param {number} a
   * @param {number} b
   * @param {number} c offsets into them
   */
  fill(corners, a, b, c) {
    // From the top of the screen down.
    if (corners[b + 1] < corners[a + 1]) [a, b] = [b, a];
    if (corners[c + 1] < corners[b + 1]) [b, c] = [c, b];
    if (corners[b + 1] < corners[a + 1]) [a, b] = [b, a];
    const x = corners[a];
    const y = corners[a + 1];
    const bx = corners[b] - x;
    const by = corners[b + 1] - y;
    const cx = corners[c] - x;
    const cy = corners[c + 1] - y;
    if (y > this.height || y + cy < 0 || x + Math.min(0, bx, cx) > this.width || x + Math.max(0, bx, cx) < 0)
      return;

    const bz = corners[b + 2] - corners[a + 2];
    const cz = corners[c + 2] - corners[a + 2];
    const nx = by * cz - bz * cy;
    const ny = bz * cx - bx * cz;
    const nz = bx * cy - by * cx;
    const length = Math.sqrt(nx * nx + ny * ny + nz * nz);
    if (Math.abs(nz) <= 0.01 * length && this.triangle >= 0) this.drawEdgeOn(corners, [a, b, c]);
    if (nz === 0) return;

    const light =
      255 * Math.max(0, (Math.sign(nz) * (nx * LIGHT[0] + ny * LIGHT[1] + nz * LIGHT[2])) / length);
    const isWide = this.triangle >= 0 && Math.abs(nz) > 2 * WIDE_TRIANGLE_PIXELS;
    const surface = isWide ? SURFACE.wideTriangle : this.surface;
    const lastRow = Math.min(Math.ceil(y + cy - 0.5), this.height);
    for (let row = Math.max(Math.ceil(y - 0.5), 0); row < lastRow; row++) {
      const down = row + 0.5 - y;
      const long = x + (cx * down) / cy;
      const short = down < by ? x + (bx * down) / by : x + bx + ((cx - bx) * (down - by)) / (cy - by || 1);
      const end = Math.min(Math.ceil(Math.max(long, short) - 0.5), this.width);
      for (let column = Math.max(Math.ceil(Math.min(long, short) - 0.5), 0); column < end; column++) {
        const nearness = corners[a + 2] - (nx * (column + 0.5 - x) + ny * down) / nz;
        this.mark(row * this.width + column, nearness, light, surface);
      }
    }
  }

  /**
   * A mesh's wall covers no pixel from above, but must still be seen.
   * @param {Float64Array} corners
   * @param {number[]} offsets
   */
  drawEdgeOn(corners, offsets) {
    const [a, b, c] = offsets.map((at) => corners.subarray(at, at + 3));
    this.drawLine(a, b);
    this.drawLine(b, c);
    this.drawLine(c, a);
  }

  /**
   * @param {ArrayLike<number>} from
   * @param {ArrayLike<number>} to
   */
  drawLine(from, to) {
    const major = Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]) ? 0 : 1;
    const end = Math.min(Math.max(from[major], to[major]), major ? this.height : this.width);
    for (let at = Math.max(0, Math.floor(Math.min(from[major], to[major]))); at < end; at++) {
      const share = clamp((at + 0.5 - from[major]) / (to[major] - from[major] || 1), 0, 1);
      const column = Math.floor(from[0] + share * (to[0] - from[0]));
      const row = Math.floor(from[1] + share * (to[1] - from[1]));
      if (column < 0 || column >= this.width || row < 0 || row >= this.height) continue;
      // Brought forward, so that the surfaces that it borders do not hide it.
      this.mark(row * this.width + column, from[2] + share * (to[2] - from[2]) + 1.5, 255, SURFACE.cut);
    }
  }

  /**
   * @param {number} pixel
   * @param {number} nearness
   * @param {number} light
   * @param {number} surface
   */
  mark(pixel, nearness, light, surface) {
    if (!(nearness > this.nearness[pixel] + COPLANAR_PIXELS)) return;
    this.nearness[pixel] = nearness;
    this.owners[pixel] = this.owner;
    this.triangles[pixel] = this.triangle;
    this.lights[pixel] = light;
    this.surfaces[pixel] = surface;
  }
}

/**
 * The part of a convex polygon that is not past one end of the slice.
 * @param {number[][]} polygon
 * @param {number} limit
 * @param {number} sign 1 for the high end, and -1 for the low one
 * @param {number[][]} cut gains the two corners that cutting makes, if it makes any
 */
function clipPolygon(polygon, limit, sign, cut) {
  /** @param {number[]} corner */
  const isKept = (corner) => sign * corner[3] <= sign * limit;
  return polygon.flatMap((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const kept = isKept(from) ? [from] : [];
    if (isKept(from) === isKept(to)) return kept;
    const share = (limit - from[3]) / (to[3] - from[3]);
    const crossing = from.map((part, k) => part + share * (to[k] - part));
    cut.push(crossing);
    return [...kept, crossing];
  });
}
