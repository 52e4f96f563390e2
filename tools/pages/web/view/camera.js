// From the world to the canvas, without perspective, and the gestures that change that.
"use strict";

const CLICK_SLACK_PIXELS = 4;
const DEGREES_A_PIXEL = 0.4;

/** @type {Record<string, number[]>} each button's bearing and elevation, in degrees */
const VIEWS = { above: [0, 90], side: [0, 0], front: [90, 0], angled: [30, 40] };

class Camera {
  constructor() {
    this.angles = VIEWS.above;
    this.right = [1, 0, 0];
    this.up = [0, 1, 0];
    this.towards = [0, 0, 1]; // the viewer
    this.centre = [0, 0, 0];
    this.scale = 1; // pixels to a unit
    this.width = 1;
    this.height = 1;
    this.fitted = true; // until it is moved
  }

  /** @param {number[]} angles as in VIEWS */
  lookFrom([bearing, elevation]) {
    this.angles = [bearing % 360, clamp(elevation, -90, 90)];
    // Rounded, so that a view along an axis is exactly so.
    const [[sinB, cosB], [sinE, cosE]] = this.angles.map((degrees) =>
      [Math.sin, Math.cos].map((wave) => Number(wave((degrees * Math.PI) / 180).toFixed(14))),
    );
    this.right = [cosB, sinB, 0];
    this.up = [-sinB * sinE, cosB * sinE, cosE];
    this.towards = [sinB * cosE, -cosB * cosE, sinE];
  }

  /** The name in VIEWS of the present angles, if they have one. */
  viewName() {
    return Object.keys(VIEWS).find((name) => `${VIEWS[name]}` === `${this.angles}`);
  }

  /** Whether it looks straight along an axis. */
  isSquareOn() {
    return (
      this.towards.some((part) => Math.abs(part) === 1) && this.right.some((part) => Math.abs(part) === 1)
    );
  }

  /**
   * In pixels from the middle of the view.
   * @param {number[]} point
   * @param {number[]} direction
   */
  distanceAlong([x, y, z], direction) {
    const { centre, scale } = this;
    return (
      ((x - centre[0]) * direction[0] + (y - centre[1]) * direction[1] + (z - centre[2]) * direction[2]) *
      scale
    );
  }

  /** @param {number[]} point */
  x(point) {
    return this.width / 2 + this.distanceAlong(point, this.right);
  }

  /** @param {number[]} point */
  y(point) {
    return this.height / 2 - this.distanceAlong(point, this.up);
  }

  /**
   * How far right and down a vector goes, in pixels.
   * @param {number[]} vector
   */
  span(vector) {
    return [dot(vector, this.right) * this.scale, -dot(vector, this.up) * this.scale];
  }

  /**
   * Half the width and height of some bounds, in pixels.
   * @param {{reach: number[]}} bounds
   */
  halfSize({ reach: [x, y, z] }) {
    /** @param {number[]} way */
    const half = (way) => (Math.abs(x * way[0]) + Math.abs(y * way[1]) + Math.abs(z * way[2])) * this.scale;
    return [half(this.right), half(this.up)];
  }

  /**
   * The factor of zoom at which some bounds would fill the view.
   * @param {Bounds} bounds
   */
  zoomToFill(bounds) {
    const [halfWidth, halfHeight] = this.halfSize(bounds);
    return 0.45 * Math.min(this.width / halfWidth, this.height / halfHeight);
  }

  /** @param {Bounds} bounds */
  fit(bounds) {
    const scale = this.scale * this.zoomToFill(bounds);
    this.place(bounds.middle, Number.isFinite(scale) && scale > 0 ? scale : 1);
    this.fitted = true;
  }

  /** @param {number[]} centre */
  place(centre, scale = this.scale) {
    this.centre = centre;
    this.scale = clamp(scale, 1e-16, 1e16);
    this.fitted = false;
  }

  /**
   * @param {number} right
   * @param {number} down in pixels
   */
  pan(right, down) {
    this.place(along(along(this.centre, this.right, -right / this.scale), this.up, down / this.scale));
  }

  /**
   * @param {number} right
   * @param {number} down in pixels
   */
  turn(right, down) {
    this.lookFrom([this.angles[0] - right * DEGREES_A_PIXEL, this.angles[1] + down * DEGREES_A_PIXEL]);
    this.fitted = false;
  }

  /**
   * Keeps the pixel at `x` and `y` still.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.place(this.centre, this.scale * factor);
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  /**
   * Centres on a point if it is out of view, or nearly so.
   * @param {number[]} point
   */
  keepInSight(point) {
    const isInside =
      Math.abs(this.distanceAlong(point, this.right)) <= 0.45 * this.width &&
      Math.abs(this.distanceAlong(point, this.up)) <= 0.45 * this.height;
    if (!isInside) this.place(point);
  }

  /**
   * Centres on some bounds, near enough to make them out and far enough to see all of them.
   * @param {Bounds} bounds
   * @param {number} pixels the least that half their size is to be
   */
  goTo(bounds, pixels) {
    const nearer = Math.max(1, pixels / (Math.max(...this.halfSize(bounds)) || Infinity));
    this.place(bounds.middle, this.scale * Math.min(nearer, this.zoomToFill(bounds)));
  }

  /**
   * Whether all of some bounds is in view.
   * @param {Bounds} bounds
   */
  shows(bounds) {
    const [halfWidth, halfHeight] = this.halfSize(bounds);
    return (
      Math.abs(this.distanceAlong(bounds.middle, this.right)) + halfWidth <= 0.49 * this.width &&
      Math.abs(this.distanceAlong(bounds.middle, this.up)) + halfHeight <= 0.49 * this.height
    );
  }

  /**
   * Shows the whole of a target, large enough to make out, and moves no more than it must.
   * @param {Target} target
   */
  reveal({ bounds, legible, whole, point }) {
    const pixels = Math.max(...this.halfSize(bounds));
    if (pixels > 0 && pixels < legible) this.place(point, (this.scale * 3 * legible) / pixels);
    if (!this.shows(whole)) this.place(point);
    if (!this.shows(whole)) this.place(whole.middle, this.scale * Math.min(1, 0.8 * this.zoomToFill(whole)));
  }
}

/**
 * Drag to pan, or to turn with Shift or the right button; scroll or pinch to zoom.
 * @param {HTMLElement} surface
 * @param {Camera} camera
 * @param {{moved: () => void, hovered: (at: number[] | null) => void, clicked: (at: number[]) => void}} tell
 */
function steerCamera(surface, camera, tell) {
  /** @type {Map<number, number[]>} */
  const pressed = new Map();
  let travelled = 0;

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    travelled = pressed.size > 0 ? Infinity : 0;
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  surface.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y, shiftKey, buttons }) => {
    const last = pressed.get(pointerId);
    tell.hovered(last ? null : [x, y]);
    if (!last) return;
    const anchor = [...pressed.values()].find((other) => other !== last);
    /** @param {number[]} point */
    const spread = (point) => (anchor ? Math.hypot(point[0] - anchor[0], point[1] - anchor[1]) : 0) || 1;
    if (anchor) camera.zoom(spread([x, y]) / spread(last), anchor[0], anchor[1]);
    else if (shiftKey || buttons === 2) camera.turn(x - last[0], y - last[1]);
    else camera.pan(x - last[0], y - last[1]);
    travelled += Math.hypot(x - last[0], y - last[1]);
    pressed.set(pointerId, [x, y]);
    tell.moved();
  });
  surface.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && event.button === 0 && travelled < CLICK_SLACK_PIXELS) {
      tell.clicked([event.offsetX, event.offsetY]);
    }
  });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => tell.hovered(null));
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
      tell.moved();
    },
    { passive: false },
  );
}
