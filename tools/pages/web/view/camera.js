// From the world to the canvas, and the gestures that change that.
"use strict";

const CLICK_SLACK_PIXELS = 4;

class Camera {
  constructor() {
    this.across = 0; // the world's axes
    this.up = 1;
    this.centre = [0, 0, 0];
    this.scale = 1; // pixels to a unit
    this.width = 1;
    this.height = 1;
    this.fitted = true; // until the user moves it
  }

  /** @param {number[]} point */
  x(point) {
    return (point[this.across] - this.centre[this.across]) * this.scale + this.width / 2;
  }

  /** @param {number[]} point */
  y(point) {
    return this.height / 2 - (point[this.up] - this.centre[this.up]) * this.scale;
  }

  /** @param {number[][]} extents the least and the most on each axis */
  fit(extents) {
    const spans = extents.map(([least, most]) => most - least);
    const scale = 0.9 * Math.min(this.width / spans[this.across], this.height / spans[this.up]);
    this.scale = Number.isFinite(scale) && scale > 0 ? scale : 1;
    this.centre = extents.map(([least, most]) => (least + most) / 2);
    this.fitted = true;
  }

  /**
   * @param {number} right
   * @param {number} down in pixels
   */
  pan(right, down) {
    this.centre[this.across] -= right / this.scale;
    this.centre[this.up] += down / this.scale;
    this.fitted = false;
  }

  /**
   * Keeps the pixel at `x` and `y` still.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.scale = clamp(this.scale * factor, 1e-16, 1e16);
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  /**
   * Brings a shape into view, and near enough to make out.
   * @param {Shape} shape
   */
  reveal({ centre, form }) {
    const pixels = Math.max(form.reach[this.across], form.reach[this.up]) * this.scale;
    const tiny = pixels > 0 && pixels < 4;
    if (tiny) this.zoom(12 / pixels);
    const right = this.width / 2 - this.x(centre);
    const down = this.height / 2 - this.y(centre);
    if (tiny || Math.abs(right) > this.width / 2 || Math.abs(down) > this.height / 2) this.pan(right, down);
  }
}

/**
 * Drag to pan; scroll or pinch to zoom.
 * @param {HTMLElement} surface
 * @param {Camera} camera
 * @param {{moved: () => void, hovered: (at: number[] | null) => void, clicked: (at: number[]) => void}} tell
 */
function steerCamera(surface, camera, tell) {
  /** @type {Map<number, number[]>} */
  const pressed = new Map();
  let travelled = 0;

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    travelled = pressed.size > 0 ? Infinity : 0;
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  surface.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = pressed.get(pointerId);
    tell.hovered(last ? null : [x, y]);
    if (!last) return;
    const anchor = [...pressed.values()].find((other) => other !== last);
    /** @param {number[]} point */
    const spread = (point) => (anchor ? Math.hypot(point[0] - anchor[0], point[1] - anchor[1]) : 0) || 1;
    if (anchor) camera.zoom(spread([x, y]) / spread(last), anchor[0], anchor[1]);
    else camera.pan(x - last[0], y - last[1]);
    travelled += Math.hypot(x - last[0], y - last[1]);
    pressed.set(pointerId, [x, y]);
    tell.moved();
  });
  surface.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled < CLICK_SLACK_PIXELS) {
      tell.clicked([event.offsetX, event.offsetY]);
    }
  });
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
