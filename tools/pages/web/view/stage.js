// Draws one moment, and finds what is under the pointer.
"use strict";

/**
 * @typedef {object} Picture
 * @property {Shape[]} shapes largest first
 * @property {Set<number> | null} followed
 * @property {Set<number> | null} vivid the names not to dim; null means all
 * @property {Shape[]} singled outlined and named
 * @property {Footing[]} footings of the characters among those
 * @property {number[][][]} trails
 * @property {ReplayEvent[]} events
 * @property {Shape[]} recalled what their queries into the past found, where it was then
 * @property {ReplayEvent | null} chosen
 * @property {number} moment that the shapes are of, which is earlier for such a query if it is chosen
 * @property {string} remark what must be said for the picture not to mislead
 */

/** @typedef {{shape: Shape, point?: number[], triangle?: number}} Pointed the last two are of level geometry */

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
   * @param {Replay} replay
   * @param {Camera} camera
   * @param {Relief} relief
   */
  constructor(replay, camera, relief) {
    this.canvas = byId("stage", HTMLCanvasElement);
    this.replay = replay;
    this.camera = camera;
    this.relief = relief;
    this.pen = freshPen(this.canvas);
  }

  /** @param {Picture} picture */
  draw({ shapes, vivid, singled, footings, trails, events, recalled, chosen }) {
    const { camera } = this;
    const pen = (this.pen = freshPen(this.canvas));
    pen.font = "11px system-ui, sans-serif";
    pen.lineJoin = "round";
    const middle = [camera.width / 2, camera.height / 2];
    const onScreen = shapes.filter((shape) => this.isNear(shape, middle, middle));
    const bodies = onScreen.filter((shape) => !isLevelGeometry(shape));
    const named = bodies.filter((shape) => !vivid || vivid.has(shape.name));

    // Strangers are dimmed together, since a crowd of faint shapes would add up to a strong one.
    if (vivid) {
      this.drawShapes(bodies.filter((shape) => !vivid.has(shape.name)));
      pen.globalCompositeOperation = "destination-out";
      pen.fillStyle = "rgba(0, 0, 0, 0.8)";
      pen.fillRect(0, 0, camera.width, camera.height);
    }
    pen.globalCompositeOperation = "destination-over";
    this.relief.draw(pen, onScreen.filter(isLevelGeometry));
    if (camera.isSquareOn()) this.drawGrid();
    pen.globalCompositeOperation = "source-over";

    this.drawShapes(named);
    for (const footing of footings) drawFooting(pen, camera, footing);
    this.drawTrails(trails);
    // The bounds of a whole level say nothing about an event in it.
    const outlined = singled.filter((shape) => !chosen || shape.gone || !isMesh(shape.form));
    this.drawOutlines(outlined);
    drawRecalled(pen, camera, recalled);
    drawMarks(pen, camera, events, chosen !== null);
    const legible = named.filter(
      (shape) =>
        named.length <= FEW_SHAPES ||
        camera.halfSize(shape.form)[0] >= clamp(3 * this.replay.names[shape.name].length, 7, 60),
    );
    this.drawLabels([...outlined, ...(legible.length <= MOST_LABELS ? legible.reverse() : [])]);
    if (chosen) drawChosenMark(pen, camera, chosen, singled);
    if (camera.isSquareOn()) this.drawScales();
    else this.drawCompass();
  }

  /**
   * Whether its bounds come within some pixels of a point, across and up.
   * @param {Shape} shape
   * @param {number[]} at
   * @param {number[]} slack
   */
  isNear(shape, at, slack) {
    const { camera } = this;
    const { middle } = boundsOf(shape);
    const [halfWidth, halfHeight] = camera.halfSize(shape.form);
    return (
      Math.abs(camera.x(middle) - at[0]) <= halfWidth + slack[0] &&
      Math.abs(camera.y(middle) - at[1]) <= halfHeight + slack[1]
    );
  }

  /**
   * The smallest shape at a pixel, or else the level's geometry there. What is followed comes before
   * what it overlaps, and that before the dimmed, unless they are many times smaller.
   * @param {Picture} picture
   * @param {number[]} at
   * @returns {Pointed | undefined}
   */
  pick({ shapes, followed, vivid }, at) {
    const under = shapes.filter((shape) => {
      if (isLevelGeometry(shape) || !this.isNear(shape, at, [MARKER_PIXELS, MARKER_PIXELS])) return false;
      traceOutline(this.pen, this.camera, shape);
      const thin = Math.min(...this.camera.halfSize(shape.form)) < MARKER_PIXELS;
      return thin || this.pen.isPointInPath(at[0] * devicePixelRatio, at[1] * devicePixelRatio);
    });
    /** @param {Shape} shape */
    const rank = ({ name, form }) => {
      const size = Math.max(...form.reach);
      return !vivid || followed?.has(name)
        ? size
        : (size || Number.MAX_SAFE_INTEGER) * (vivid.has(name) ? 3 : 10);
    };
    const shape = under.sort((a, b) => rank(b) - rank(a)).pop();
    return shape ? { shape } : this.relief.pick(at);
  }

  /** The round values in view on the two axes that a square-on view shows, and their pixels. */
  gridLines() {
    const { camera } = this;
    const step = roundStep(70 / camera.scale);
    return [camera.right, camera.up].flatMap((direction) => {
      const axis = direction.findIndex((part) => part !== 0);
      const isAcross = direction === camera.right;
      const span = (isAcross ? camera.width : camera.height) / camera.scale;
      const first = Math.ceil((camera.centre[axis] - span / 2) / step);
      return Array.from({ length: Math.floor(span / step) + 1 }, (_, i) => {
        const value = (first + i) * step;
        const point = [value, value, value];
        const at = Math.round(isAcross ? camera.x(point) : camera.y(point));
        return { isAcross, at, text: `${"xyz"[axis]} ${Number(value.toPrecision(15))}` };
      });
    });
  }

  drawGrid() {
    const { pen, camera } = this;
    pen.fillStyle = themeColour("rule");
    for (const { isAcross, at } of this.gridLines()) {
      if (isAcross) pen.fillRect(at, 0, 1, camera.height);
      else pen.fillRect(0, at, camera.width, 1);
    }
  }

  drawScales() {
    this.chooseText("faint", "left");
    for (const { isAcross, at, text } of this.gridLines()) {
      if (isAcross) this.drawText(text, at + 4, 10);
      else if (at > 32) this.drawText(text, 4, at - 8);
    }
  }

  /** The three axes, each of one round length. */
  drawCompass() {
    const { pen, camera } = this;
    const length = roundStep(20 / camera.scale);
    const [x, y] = [70, camera.height - 60];
    const tips = AXES.map((axis) => camera.span(AXES.map((a) => (a === axis ? length : 0))));
    pen.strokeStyle = themeColour("faint");
    pen.lineWidth = 1;
    pen.beginPath();
    for (const [right, down] of tips) {
      pen.moveTo(x, y);
      pen.lineTo(x + right, y + down);
    }
    pen.stroke();
    this.chooseText("faint", "center");
    tips.forEach(([right, down], axis) => {
      const beyond = 1 + 9 / (Math.hypot(right, down) || 1);
      this.drawText(
        axis === 2 ? `z ${Number(length.toPrecision(1))}` : "xy"[axis],
        x + right * beyond,
        y + down * beyond,
      );
    });
  }

  /** @param {Shape[]} shapes */
  drawShapes(shapes) {
    const { pen } = this;
    const colours = {
      apart: themeColour("apart"),
      linked: themeColour("linked"),
      ghost: themeColour("faint"),
    };
    const isAngled = !this.camera.isSquareOn();
    let colour = "";
    pen.lineWidth = 1;
    for (const shape of shapes) {
      const wanted = shape.linked ? colours.linked : shape.form.solid ? colours.apart : colours.ghost;
      if (wanted !== colour) {
        pen.fillStyle = pen.strokeStyle = colour = wanted; // setting a style is slow
        pen.setLineDash(wanted === colours.ghost ? [3, 3] : []);
      }
      this.drawShape(shape, isAngled);
    }
    pen.setLineDash([]);
    pen.globalAlpha = 1;
  }

  /**
   * @param {Shape} shape
   * @param {boolean} isAngled
   */
  drawShape(shape, isAngled) {
    const { pen, camera } = this;
    const size = Math.max(...camera.halfSize(shape.form));
    if (size < 2.5 && shape.form.solid) {
      const half = Math.max(size, 0.75);
      const { middle } = boundsOf(shape);
      pen.globalAlpha = 0.8;
      pen.fillRect(camera.x(middle) - half, camera.y(middle) - half, 2 * half, 2 * half);
      return;
    }
    traceOutline(pen, camera, shape);
    if (shape.form.solid) {
      // Large shapes are paler, so that what is inside them shows.
      pen.globalAlpha = (shape.linked ? 0.5 : 0.3) * clamp(40 / size, 0.25, 1);
      pen.fill();
    }
    if (isAngled && shape.form.kind === "box") traceNearEdges(pen, camera, shape);
    pen.globalAlpha = 1;
    pen.stroke();
  }

  /** @param {number[][][]} trails */
  drawTrails(trails) {
    const { pen } = this;
    pen.strokeStyle = themeColour("faint");
    pen.beginPath();
    for (const trail of trails) traceLine(pen, this.camera, trail);
    pen.stroke();
  }

  /** @param {Shape[]} shapes */
  drawOutlines(shapes) {
    const { pen } = this;
    pen.strokeStyle = themeColour("ink");
    for (const shape of shapes) {
      pen.lineWidth = isMesh(shape.form) ? 0.5 : 2;
      pen.setLineDash(shape.gone ? [6, 4] : []);
      traceOutline(pen, this.camera, shape);
      pen.stroke();
    }
    pen.setLineDash([]);
  }

  /**
   * @param {string} colour
   * @param {CanvasTextAlign} align
   */
  chooseText(colour, align) {
    const style = { fillStyle: themeColour(colour), strokeStyle: themeColour("paper"), lineWidth: 3 };
    Object.assign(this.pen, style, { textAlign: align, textBaseline: "middle" });
  }

  /**
   * With a halo, so that it can be read over anything.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   */
  drawText(text, x, y) {
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }

  /**
   * Each name goes inside its shape, or else above or below. One that would cover an earlier one is left out.
   * @param {Shape[]} shapes
   */
  drawLabels(shapes) {
    const { pen, camera } = this;
    /** @type {{x: number, y: number, half: number}[]} */
    const placed = [];
    this.chooseText("ink", "center");
    for (const shape of shapes.filter(
      (shape, i) => shapes.findIndex(({ name }) => name === shape.name) === i,
    )) {
      const text = this.replay.shortName(shape.name, 28) + (shape.gone ? " (destroyed)" : "");
      const half = pen.measureText(text).width / 2 + 2;
      const { middle } = boundsOf(shape);
      const x = camera.x(middle);
      const [halfWidth, halfHeight] = camera.halfSize(shape.form);
      const clearance = Math.max(halfHeight, MARKER_PIXELS) + 8;
      const y = [...(half <= halfWidth && halfHeight >= 7 ? [0] : []), -clearance, clearance]
        .map((down) => camera.y(middle) + down)
        .find((y) =>
          placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) > 11),
        );
      if (y === undefined) continue;
      placed.push({ x, y, half });
      this.drawText(text, x, y);
    }
  }
}
