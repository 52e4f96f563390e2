// The level's geometry, as a shaded picture that the other shapes are drawn over.
"use strict";

const QUICK_MILLISECONDS = 60;
const REST_FACTOR = 2; // a slow picture is reused for this many times as long as it took
const CREASE_LIGHT = 24;
const STEP_PIXELS = 3; // a jump in nearness that is an edge

/**
 * Meshes have no silhouette to draw, and a level's hulls are too many to see through.
 * @param {Shape} shape
 */
function isLevelGeometry({ form, still }) {
  return isMesh(form) || (form.kind === "hull" && form.solid && form.blocks && still);
}

/** @param {string} name of a colour in the style sheet */
function themeChannels(name) {
  return [1, 3, 5].map((at) => parseInt(themeColour(name).slice(at, at + 2), 16));
}

class Relief {
  /**
   * @param {Camera} camera
   * @param {Slice} slice
   * @param {() => void} redraw
   */
  constructor(camera, slice, redraw) {
    this.camera = camera;
    this.slice = slice;
    this.redraw = redraw;
    this.canvas = element("canvas", "");
    this.raster = new Raster(0, 0);

    // What the picture is of.
    /** @type {Shape[]} */
    this.shapes = [];
    this.seenBy = new Camera();
    this.setting = "";

    this.restsUntil = 0;
    this.timer = 0;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Shape[]} shapes
   */
  draw(pen, shapes) {
    const { camera, slice } = this;
    if (shapes.length === 0) {
      this.shapes = [];
      return;
    }
    const setting = JSON.stringify([
      camera.angles,
      slice.axis,
      `${slice.range}`,
      devicePixelRatio,
      themeColour("level"),
    ]);
    // A picture that is slow to make is slid and stretched for a while, so that gestures stay smooth.
    const wait = setting === this.setting ? this.restsUntil - performance.now() : 0;
    clearTimeout(this.timer);
    if (setting !== this.setting || !this.isInPlace() || !this.shows(shapes)) {
      if (wait > 0 && this.shapes.length > 0) this.timer = setTimeout(this.redraw, wait);
      else this.render(shapes, setting);
    }
    const { centre, scale, width, height } = this.seenBy;
    const [across, down] = [width, height].map((pixels) => (pixels * camera.scale) / scale);
    pen.drawImage(this.canvas, camera.x(centre) - across / 2, camera.y(centre) - down / 2, across, down);
  }

  isInPlace() {
    return JSON.stringify(this.seenBy) === JSON.stringify(this.camera);
  }

  /** @param {Shape[]} shapes */
  shows(shapes) {
    return (
      shapes.length === this.shapes.length &&
      this.shapes.every(
        ({ form, centre, linked }, i) =>
          form === shapes[i].form &&
          linked === shapes[i].linked &&
          AXES.every((a) => centre[a] === shapes[i].centre[a]),
      )
    );
  }

  /**
   * @param {Shape[]} shapes
   * @param {string} setting
   */
  render(shapes, setting) {
    const start = performance.now();
    const { camera } = this;
    const [width, height] = [camera.width, camera.height].map(
      (size) => Math.ceil(size * Math.min(devicePixelRatio, 2)) || 1,
    );
    if (this.raster.width !== width || this.raster.height !== height) {
      this.raster = new Raster(width, height);
      Object.assign(this.canvas, { width, height });
    }
    Object.assign(this.seenBy, camera);
    Object.assign(this, { shapes, setting });
    this.raster.draw(shapes, camera, this.slice);
    this.canvas.getContext("2d")?.putImageData(this.shade(), 0, 0);
    const took = performance.now() - start;
    this.restsUntil = took > QUICK_MILLISECONDS ? performance.now() + Math.min(REST_FACTOR * took, 1000) : 0;
  }

  /** Lights each pixel, darkens what is further away, and draws edges. */
  shade() {
    const { width, height, nearness, owners, lights, surfaces } = this.raster;
    const [plain, linked, cut] = ["level", "level-linked", "level-cut"].map(themeChannels);
    let [furthest, nearest] = [Infinity, -Infinity];
    for (let pixel = 0; pixel < owners.length; pixel++) {
      if (owners[pixel] < 0) continue;
      furthest = Math.min(furthest, nearness[pixel]);
      nearest = Math.max(nearest, nearness[pixel]);
    }
    const depth = Math.max(nearest - furthest, STEP_PIXELS);
    const image = new ImageData(width, height);
    const { data } = image;
    for (let pixel = 0; pixel < owners.length; pixel++) {
      if (owners[pixel] < 0) continue;
      const shape = this.shapes[owners[pixel]];
      const isCut = surfaces[pixel] === SURFACE.cut;
      const colour = isCut ? cut : shape.linked ? linked : plain;
      const lit = isCut
        ? 1
        : (0.64 + (0.46 * lights[pixel]) / 255) * (1 - (0.2 * (nearest - nearness[pixel])) / depth);
      const strength = lit * Math.min(this.edgeShade(pixel, 1), this.edgeShade(pixel, width));
      for (let k = 0; k < 3; k++) data[4 * pixel + k] = colour[k] * strength;
      data[4 * pixel + 3] = shape.form.solid ? 255 : 100;
    }
    return image;
  }

  /**
   * How much of its light a pixel keeps: less if an edge runs between it and the next.
   * @param {number} pixel
   * @param {number} stride to the next
   */
  edgeShade(pixel, stride) {
    const { width, nearness, owners, triangles, lights, surfaces } = this.raster;
    const [before, next] = [pixel - stride, pixel + stride];
    const isAtSide = stride === 1 && (pixel + 1) % width < 2;
    if (isAtSide || before < 0 || next >= owners.length) return 1;
    if (owners[next] < 0 || owners[before] < 0) return 0.65;
    const isSameFace = owners[next] === owners[pixel] && triangles[next] === triangles[pixel];
    const isCrease = Math.abs(lights[next] - lights[pixel]) > CREASE_LIGHT;
    if (isSameFace && !isCrease) return 1;
    if (
      Math.abs(nearness[next] - nearness[pixel]) >
      Math.abs(nearness[pixel] - nearness[before]) + STEP_PIXELS
    )
      return 0.65;
    if (owners[next] !== owners[pixel] || triangles[pixel] < 0) return 0.82;
    return surfaces[pixel] === SURFACE.wideTriangle ? 0.92 : 1;
  }

  /**
   * What is drawn at a point of the canvas.
   * @param {number[]} at
   * @returns {Pointed | undefined}
   */
  pick([x, y]) {
    const { camera, raster } = this;
    if (this.shapes.length === 0 || !this.isInPlace()) return undefined;
    const ratio = raster.width / camera.width;
    const pixel = Math.floor(y * ratio) * raster.width + Math.floor(x * ratio);
    if (!(raster.owners[pixel] >= 0)) return undefined;
    const pixels = [x - camera.width / 2, camera.height / 2 - y, raster.nearness[pixel] / ratio];
    const point = [camera.right, camera.up, camera.towards].reduce(
      (sum, direction, i) => along(sum, direction, pixels[i] / camera.scale),
      camera.centre,
    );
    const decimals = clamp(Math.ceil(Math.log10(camera.scale)), 0, 20);
    return {
      shape: this.shapes[raster.owners[pixel]],
      point: point.map((part) => Number(part.toFixed(decimals))),
      triangle: raster.triangles[pixel],
    };
  }
}
