// The range on one axis that is shown, and its controls.
"use strict";

const SLICE_ENDS = ["low", "high"];

class Slice {
  /**
   * @param {Bounds} extent what the sliders run over
   * @param {() => void} changed
   */
  constructor(extent, changed) {
    this.extent = extent;
    this.axis = 2;
    this.range = [-Infinity, Infinity];
    this.choice = byId("slice-axis", HTMLSelectElement);
    this.follows = byId("slice-follows", HTMLInputElement);
    this.boxes = SLICE_ENDS.map((end) => byId(`slice-${end}`, HTMLInputElement));
    this.sliders = SLICE_ENDS.map((end) => byId(`slice-${end}-slider`, HTMLInputElement));

    for (const control of [this.choice, this.follows]) {
      control.addEventListener("change", () => {
        this.set(this.choice.value, []);
        changed();
      });
    }
    this.sliders.forEach((slider, end) => {
      const box = this.boxes[end];
      const takeBoxes = () => {
        this.follows.checked = false;
        this.readBoxes();
        changed();
      };
      box.addEventListener("input", takeBoxes);
      slider.addEventListener("input", () => {
        // The thumbs stay apart, or the one underneath could not be taken hold of again.
        const other = this.sliders[1 - end].valueAsNumber;
        const notch = end
          ? Math.max(slider.valueAsNumber, other + 1)
          : Math.min(slider.valueAsNumber, other - 1);
        box.value =
          notch === end * this.notches() ? "" : this.rounded(this.start() + notch * this.notchSize());
        takeBoxes();
      });
    });
  }

  notches() {
    return Number(this.sliders[0].max);
  }

  start() {
    return this.extent.middle[this.axis] - this.extent.reach[this.axis];
  }

  notchSize() {
    return (2 * this.extent.reach[this.axis] || 1) / this.notches();
  }

  /** @param {number} value */
  rounded(value, precision = this.notchSize()) {
    return value.toFixed(clamp(-Math.floor(Math.log10(precision)), 0, 20));
  }

  readBoxes() {
    this.range = this.boxes.map(({ value }, end) => (value ? Number(value) : end ? Infinity : -Infinity));
    this.sliders.forEach((slider, end) => {
      slider.valueAsNumber = clamp((this.range[end] - this.start()) / this.notchSize(), 0, this.notches());
    });
  }

  /**
   * @param {string} axis its letter
   * @param {string[]} ends one that is missing, or no number, is open
   */
  set(axis, ends) {
    this.choice.value = axis === "x" || axis === "y" ? axis : "z";
    this.axis = "xyz".indexOf(this.choice.value);
    this.boxes.forEach((box, end) => (box.value = ends[end] ?? ""));
    this.readBoxes();
  }

  /**
   * If it is to follow the selection, cuts just inside the front of that, where there is nothing else to cut,
   * and leaves room behind for its floor.
   * @param {Target | undefined} selection
   * @param {Camera} camera
   */
  follow(selection, camera) {
    if (!this.follows.checked) return;
    if (!selection) return this.set(this.choice.value, []);
    const { axis } = this;
    const { body, bounds, point, normal } = selection;
    const size = 2 * (sizeOf(body) || sizeOf(bounds)) || this.notchSize();
    const gap = Math.min(size / 20, this.notchSize() * 2);

    // These are distances towards the viewer.
    const sign = camera.towards[axis] < 0 ? -1 : 1;
    const [middle, reach, contact] = [sign * body.middle[axis], body.reach[axis], sign * point[axis]];
    const inside = middle + (reach > 2 * gap ? reach - gap : gap);
    // A ceiling would hide the room, whose floor may be far below.
    const isCeiling = normal !== undefined && sign * normal[axis] < -0.1;
    const front = isCeiling ? Math.min(inside, contact - gap) : inside;
    const back = isCeiling ? -Infinity : middle - reach - 3 * size;
    const ends = sign > 0 ? [back, front] : [-front, -back];
    this.set(
      this.choice.value,
      ends.map((end) => (Number.isFinite(end) ? this.rounded(end, gap) : "")),
    );
  }

  /** @param {Placed} placed */
  touches({ form, centre }) {
    const { axis, range } = this;
    const middle = centre[axis] + form.offset[axis];
    return middle + form.reach[axis] >= range[0] && middle - form.reach[axis] <= range[1];
  }

  /** @param {number[][]} points the ends of a line, or one point */
  meets(points) {
    const values = points.map((point) => point[this.axis]);
    return Math.max(...values) >= this.range[0] && Math.min(...values) <= this.range[1];
  }

  /** As the address has it: "z,0,120" or "z,selection", and nothing if all is shown. */
  spelling() {
    const ends = this.follows.checked ? ["selection"] : this.boxes.map((box) => box.value);
    return ends.some(Boolean) ? [this.choice.value, ...ends].join() : "";
  }

  /** @param {string} spelling */
  restore(spelling) {
    const [axis, ...ends] = spelling.split(",");
    this.follows.checked = ends[0] === "selection";
    this.set(axis, this.follows.checked ? [] : ends);
  }
}
