// Draws one moment.
"use strict";

/**
 * @typedef {object} Picture
 * @property {Shape[]} shapes
 * @property {Set<number> | null} vivid the names not to dim; null means all
 * @property {Shape[]} singled outlined and named
 * @property {number[][][]} trails
 * @property {number[][]} contacts
 */

const MOST_LABELS = 80;
const FEW_SHAPES = 16; // so few that even small ones are named

/**
 * Clears a canvas, matches it to the screen's pixels, and returns a pen that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function freshPen(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return pen;
}

/** @param {string} name of a colour in the style sheet */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

class Stage {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {string[]} names
   */
  constructor(canvas, camera, names) {
    this.canvas = canvas;
    this.camera = camera;
    this.names = names;
    this.pen = freshPen(canvas);
  }

  /** @param {Picture} picture */
  draw({ shapes, vivid, singled, trails, contacts }) {
    const pen = (this.pen = freshPen(this.canvas));
    pen.font = "11px system-ui, sans-serif";
    pen.lineJoin = "round";
    const { width, height } = this.camera;
    const onScreen = shapes.filter((shape) =>
      this.isNear(shape, width / 2, height / 2, width / 2, height / 2),
    );

    this.drawGrid();
    this.drawShapes(onScreen, vivid);
    this.drawTrails(trails);
    pen.strokeStyle = themeColour("ink");
    pen.lineWidth = 2;
    for (const shape of singled) {
      traceOutline(pen, this.camera, shape);
      pen.stroke();
    }
    this.drawContacts(contacts);

    const named = vivid ? onScreen.filter((shape) => vivid.has(shape.name)) : onScreen;
    const legible = named.filter((shape) => named.length <= FEW_SHAPES || this.halfSize(shape)[0] >= 7);
    this.drawLabels([...singled, ...(legible.length <= MOST_LABELS ? legible.reverse() : [])]);
  }

  /**
   * In pixels.
   * @param {Shape} shape
   */
  halfSize({ form }) {
    const { across, up, scale } = this.camera;
    return [form.reach[across] * scale, form.reach[up] * scale];
  }

  /**
   * Whether its bounds come within `across` and `up` pixels of a point.
   * @param {Shape} shape
   * @param {number} x
   * @param {number} y
   * @param {number} across
   * @param {number} up
   */
  isNear(shape, x, y, across, up) {
    const [halfWidth, halfHeight] = this.halfSize(shape);
    return (
      Math.abs(this.camera.x(shape.centre) - x) <= halfWidth + across &&
      Math.abs(this.camera.y(shape.centre) - y) <= halfHeight + up
    );
  }

  /**
   * The smallest shape at a pixel.
   * @param {Shape[]} shapes largest first
   * @param {number[]} at
   */
  pick(shapes, [x, y]) {
    const under = shapes.filter((shape) => {
      if (!this.isNear(shape, x, y, MARKER_PIXELS, MARKER_PIXELS)) return false;
      traceOutline(this.pen, this.camera, shape);
      const thin = Math.min(...this.halfSize(shape)) < MARKER_PIXELS;
      return thin || this.pen.isPointInPath(x * devicePixelRatio, y * devicePixelRatio);
    });
    return under.pop();
  }

  drawGrid() {
    const { pen, camera } = this;
    const step = roundStep(70 / camera.scale);
    const ruleColour = themeColour("rule");
    const textColour = themeColour("faint");
    pen.textAlign = "left";
    pen.textBaseline = "bottom";
    for (const axis of [camera.across, camera.up]) {
      const isAcross = axis === camera.across;
      const span = (isAcross ? camera.width : camera.height) / camera.scale;
      const first = Math.ceil((camera.centre[axis] - span / 2) / step);
      for (let i = 0; i <= span / step; i++) {
        const value = (first + i) * step;
        const point = [value, value, value];
        const at = Math.round(isAcross ? camera.x(point) : camera.y(point));
        pen.fillStyle = ruleColour;
        if (isAcross) pen.fillRect(at, 0, 1, camera.height);
        else pen.fillRect(0, at, camera.width, 1);

        const text = `${"xyz"[axis]} ${Number(value.toPrecision(15))}`;
        pen.fillStyle = textColour;
        if (isAcross) pen.fillText(text, at + 4, 15);
        else if (at > 32) pen.fillText(text, 4, at - 2);
      }
    }
  }

  /**
   * @param {Shape[]} shapes
   * @param {Set<number> | null} vivid
   */
  drawShapes(shapes, vivid) {
    const { pen } = this;
    const colours = {
      apart: themeColour("apart"),
      linked: themeColour("linked"),
      ghost: themeColour("faint"),
    };
    let colour = "";
    pen.lineWidth = 1;
    for (const shape of shapes) {
      const wanted = shape.linked ? colours.linked : shape.form.solid ? colours.apart : colours.ghost;
      if (wanted !== colour) {
        pen.fillStyle = pen.strokeStyle = colour = wanted; // setting a style is slow
        pen.setLineDash(wanted === colours.ghost ? [3, 3] : []);
      }
      this.drawShape(shape, !vivid || vivid.has(shape.name) ? 1 : 0.18);
    }
    pen.setLineDash([]);
    pen.globalAlpha = 1;
  }

  /**
   * @param {Shape} shape
   * @param {number} strength
   */
  drawShape(shape, strength) {
    const { pen, camera } = this;
    const [halfWidth, halfHeight] = this.halfSize(shape);
    const size = Math.max(halfWidth, halfHeight);
    if (size < 2.5 && shape.form.solid) {
      const half = Math.max(size, 0.75);
      pen.globalAlpha = 0.8 * strength;
      pen.fillRect(camera.x(shape.centre) - half, camera.y(shape.centre) - half, 2 * half, 2 * half);
      return;
    }
    traceOutline(pen, camera, shape);
    if (shape.form.solid) {
      // Large shapes are paler, so that what is inside them shows.
      pen.globalAlpha = strength * (shape.linked ? 0.5 : 0.3) * clamp(40 / size, 0.25, 1);
      pen.fill();
    }
    pen.globalAlpha = strength;
    pen.stroke();
  }

  /** @param {number[][][]} trails */
  drawTrails(trails) {
    const { pen, camera } = this;
    pen.strokeStyle = themeColour("faint");
    for (const trail of trails) {
      pen.beginPath();
      for (const point of trail) pen.lineTo(camera.x(point), camera.y(point));
      pen.stroke();
    }
  }

  /** @param {number[][]} contacts each a point, then a normal */
  drawContacts(contacts) {
    const { pen, camera } = this;
    pen.fillStyle = pen.strokeStyle = themeColour("hit");
    for (const contact of contacts) {
      const x = camera.x(contact);
      const y = camera.y(contact);
      pen.beginPath();
      pen.arc(x, y, 3, 0, 2 * Math.PI);
      pen.fill();
      pen.moveTo(x, y);
      pen.lineTo(x + 20 * contact[3 + camera.across], y - 20 * contact[3 + camera.up]);
      pen.stroke();
    }
  }

  /**
   * Each name goes inside its shape, or else above or below. One that would cover an earlier one is left out.
   * @param {Shape[]} shapes
   */
  drawLabels(shapes) {
    const { pen, camera } = this;
    /** @type {{x: number, y: number, half: number}[]} */
    const placed = [];
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillStyle = themeColour("ink");
    pen.strokeStyle = themeColour("paper");
    pen.lineWidth = 3;
    for (const shape of new Set(shapes)) {
      const text = shortened(this.names[shape.name], 24);
      const half = pen.measureText(text).width / 2 + 2;
      const x = camera.x(shape.centre);
      const [halfWidth, halfHeight] = this.halfSize(shape);
      const clearance = Math.max(halfHeight, MARKER_PIXELS) + 8;
      const y = [...(half <= halfWidth && halfHeight >= 7 ? [0] : []), -clearance, clearance]
        .map((down) => camera.y(shape.centre) + down)
        .find((y) =>
          placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) > 11),
        );
      if (y === undefined) continue;
      placed.push({ x, y, half });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }
}
