// What became of one name over time.
"use strict";

/** @typedef {{actor: number, channel: number, solid: boolean, isRoot: boolean, blocks: boolean}} Roles */

/** @typedef {Roles & {numbers: number[]}} Make what a component is, with the numbers of its form */

/**
 * How many items come before the first for which `isPast` holds. It must hold for all later ones.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} isPast
 */
function countBefore(items, isPast) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * The index of the last of some ascending moments that is not after `moment`, or -1.
 * @param {number[]} moments
 * @param {number} moment
 */
function latestBy(moments, moment) {
  return countBefore(moments, (changed) => changed > moment) - 1;
}

/**
 * A value over time.
 * @template T
 */
class Track {
  constructor() {
    /** @type {number[]} */
    this.moments = [];
    /** @type {T[]} */
    this.values = [];
  }

  /**
   * @param {number} moment
   * @param {T} value
   */
  add(moment, value) {
    this.moments.push(moment);
    this.values.push(value);
  }

  /**
   * The index of the value in force, or -1.
   * @param {number} moment
   */
  indexAt(moment) {
    return latestBy(this.moments, moment);
  }

  /**
   * @param {number} moment
   * @returns {T | undefined}
   */
  at(moment) {
    return this.values[this.indexAt(moment)];
  }
}

/** Every component that has had one name. */
class Life {
  /**
   * @param {number} name
   * @param {Geometry[]} geometries
   */
  constructor(name, geometries) {
    this.name = name;
    this.geometries = geometries;
    /** @type {Track<Make | null>} null while there is none */
    this.makes = new Track();
    /** @type {Track<number>} offsets into each moment's `linked`, or -1 for no links */
    this.links = new Track();
    /** @type {Track<{ground: number, triangle: number, crushed: boolean} | null>} only of a character */
    this.stances = new Track();
    /** @type {number[]} the moments in which it was destroyed */
    this.ends = [];
    this.size = 0;
    this.resizes = false;

    // There may be millions of poses, so these are flat: three numbers for each move, and four for each turn.
    /** @type {number[]} */
    this.moves = [];
    /** @type {number[]} */
    this.centres = [];
    /** @type {number[]} */
    this.turns = [];
    /** @type {number[]} */
    this.rotations = [];

    /** @type {{make: Make, turn: number, form: ComponentForm} | undefined} the form that was asked for last */
    this.latest = undefined;
  }

  /**
   * @param {number} moment
   * @param {number[]} centre
   * @param {number[]} rotation
   */
  addPose(moment, centre, rotation) {
    const { rotations } = this;
    this.moves.push(moment);
    this.centres.push(centre[0], centre[1], centre[2]);
    if (rotation.every((part, i) => part === rotations[rotations.length - 4 + i])) return;
    this.turns.push(moment);
    rotations.push(rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  /**
   * @param {number} moment
   * @param {Make} make
   */
  addMake(moment, make) {
    const before = this.makes.at(moment);
    if (before) this.resizes ||= `${before.numbers}` !== `${make.numbers}`;
    this.makes.add(moment, make);
    this.size = Math.max(this.size, sizeOf(this.formOf(make, this.rotationAt(moment))));
  }

  /** @param {number} moment */
  end(moment) {
    this.makes.add(moment, null);
    this.links.add(moment, -1);
    this.stances.add(moment, null);
    this.ends.push(moment);
  }

  /** @param {number} index of a move */
  centre(index) {
    return this.centres.slice(3 * index, 3 * index + 3);
  }

  /** @param {number} moment */
  rotationAt(moment) {
    const turn = latestBy(this.turns, moment);
    return this.rotations.slice(4 * turn, 4 * turn + 4);
  }

  /**
   * @param {Make} make
   * @param {number[]} rotation
   * @returns {ComponentForm}
   */
  formOf(make, rotation) {
    return Object.assign(readForm(make.numbers, rotation, this.geometries), make);
  }

  /**
   * @param {number} moment
   * @returns {Shape | undefined}
   */
  shapeAt(moment) {
    const make = this.makes.at(moment);
    if (!make) return undefined;
    const turn = latestBy(this.turns, moment);
    if (this.latest?.make !== make || this.latest.turn !== turn)
      this.latest = { make, turn, form: this.formOf(make, this.rotationAt(moment)) };
    return {
      name: this.name,
      form: this.latest.form,
      centre: this.centre(latestBy(this.moves, moment)),
      linked: (this.links.at(moment) ?? -1) >= 0,
      still: this.moves.length === 1 && !this.resizes,
    };
  }

  /**
   * The moment in which an earlier holder of the name was last destroyed, or -1.
   * @param {number} moment
   */
  lastEnd(moment) {
    return this.ends[latestBy(this.ends, moment)] ?? -1;
  }

  /**
   * Its latest centres, oldest first.
   * @param {number} moment
   * @param {number} most
   */
  trailAt(moment, most) {
    const last = latestBy(this.moves, moment);
    const first = Math.max(latestBy(this.moves, this.lastEnd(moment) - 1) + 1, last - most);
    return Array.from({ length: last - first + 1 }, (_, i) => this.centre(first + i));
  }
}
