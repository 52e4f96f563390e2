// The recording, indexed so that any moment can be shown at once.
"use strict";

/**
 * What changed in a step, or in some lines of a scene. Each list is flat, and a name is an index.
 * @typedef {object} Moment
 * @property {string} frame
 * @property {number} [line] the scene's last line so far; absent if the moment is a step
 * @property {number[]} [gone] name
 * @property {number[]} [moved] name, x, y, z
 * @property {number[]} [formed] name, actor, kind, solid, core x, y, z, margin, quaternion x, y, z, w
 * @property {number[]} [linked] name, count, and that many names
 * @property {number[]} [events] kind, flags, self, other or -1; for a hit, also its point and normal
 */

/** @typedef {{title: string, trimmed: string, names: string[], moments: Moment[]}} Recording */

/**
 * A box with a margin all round: a sphere's box is a point, and a capsule's a segment.
 * @typedef {object} Form
 * @property {number} actor
 * @property {string} kind
 * @property {boolean} solid
 * @property {number[]} core half extents
 * @property {number} margin
 * @property {number[][]} spokes from the centre to three faces of the box
 * @property {number[]} reach half extents of its bounds
 * @property {boolean} turned
 */

/** @typedef {{name: number, form: Form, centre: number[], linked: boolean}} Shape */

/**
 * @typedef {object} ReplayEvent
 * @property {number} moment
 * @property {string} kind
 * @property {number} flags
 * @property {number} self
 * @property {number} other
 * @property {number[] | null} contact a hit's point and normal
 */

const SHAPE_KINDS = ["no shape", "box", "sphere", "capsule"];
const EVENT_KINDS = ["begin", "end", "actor_begin", "actor_end", "hit", "before_attach", "after_attach"];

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
    return countBefore(this.moments, (changed) => changed > moment) - 1;
  }

  /**
   * @param {number} moment
   * @returns {T | undefined}
   */
  at(moment) {
    return this.values[this.indexAt(moment)];
  }
}

/**
 * @param {number[]} numbers an entry of a moment's `formed`
 * @returns {Form}
 */
function readForm([, actor, kind, solid, coreX, coreY, coreZ, margin, x, y, z, w]) {
  const core = [coreX, coreY, coreZ];
  const spokes = [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
  ].map((direction, axis) => direction.map((part) => part * core[axis]));
  const reach = core.map((_, axis) => spokes.reduce((sum, spoke) => sum + Math.abs(spoke[axis]), margin));
  const turned = x !== 0 || y !== 0 || z !== 0;
  return { actor, kind: SHAPE_KINDS[kind], solid: solid === 1, core, margin, spokes, reach, turned };
}

/** Every component that has had one name. */
class Life {
  /** @param {number} name */
  constructor(name) {
    this.name = name;
    /** @type {Track<Form | null>} null while there is none */
    this.forms = new Track();
    /** @type {Track<number>} offsets into each moment's `moved` */
    this.places = new Track();
    /** @type {Track<number>} offsets into each moment's `linked`, or -1 for no links */
    this.links = new Track();
    this.size = 0;
  }
}

class Replay {
  /** @param {Recording} recording */
  constructor({ names, moments }) {
    this.names = names;
    this.moments = moments;
    /** @type {Map<number, Life>} */
    this.lives = new Map();
    /** @type {ReplayEvent[]} */
    this.events = [];
    moments.forEach((moment, index) => {
      this.indexChanges(moment, index);
      this.indexEvents(moment.events ?? [], index);
    });
    this.largestFirst = [...this.lives.values()].sort((a, b) => b.size - a.size);
  }

  /** @param {number} name */
  lifeOf(name) {
    let life = this.lives.get(name);
    if (!life) this.lives.set(name, (life = new Life(name)));
    return life;
  }

  /**
   * @param {Moment} moment
   * @param {number} index
   */
  indexChanges({ gone = [], moved = [], formed = [], linked = [] }, index) {
    for (const name of gone) {
      this.lifeOf(name).forms.add(index, null);
      this.lifeOf(name).links.add(index, -1);
    }
    for (let i = 0; i < moved.length; i += 4) this.lifeOf(moved[i]).places.add(index, i + 1);
    for (let i = 0; i < formed.length; i += 12) {
      const life = this.lifeOf(formed[i]);
      const form = readForm(formed.slice(i, i + 12));
      life.forms.add(index, form);
      life.size = Math.max(life.size, ...form.reach);
    }
    for (let i = 0; i < linked.length; i += 2 + linked[i + 1]) {
      this.lifeOf(linked[i]).links.add(index, linked[i + 1] > 0 ? i + 1 : -1);
    }
  }

  /**
   * @param {number[]} numbers
   * @param {number} moment
   */
  indexEvents(numbers, moment) {
    for (let i = 0; i < numbers.length;) {
      const kind = EVENT_KINDS[numbers[i]];
      const contact = kind === "hit" ? numbers.slice(i + 4, i + 10) : null;
      this.events.push({
        moment,
        kind,
        flags: numbers[i + 1],
        self: numbers[i + 2],
        other: numbers[i + 3],
        contact,
      });
      i += contact ? 10 : 4;
    }
  }

  /**
   * @param {Life} life
   * @param {number} index into its places
   */
  place(life, index) {
    const offset = life.places.values[index];
    return (this.moments[life.places.moments[index]].moved ?? []).slice(offset, offset + 3);
  }

  /**
   * Largest first, so that drawing in this order hides nothing.
   * @param {number} moment
   */
  shapesAt(moment) {
    /** @type {Shape[]} */
    const shapes = [];
    for (const life of this.largestFirst) {
      const form = life.forms.at(moment);
      if (!form) continue;
      const centre = this.place(life, life.places.indexAt(moment));
      shapes.push({ name: life.name, form, centre, linked: (life.links.at(moment) ?? -1) >= 0 });
    }
    return shapes;
  }

  /**
   * @param {number} name
   * @param {number} moment
   */
  linksAt(name, moment) {
    const { links } = this.lifeOf(name);
    const index = links.indexAt(moment);
    const offset = links.values[index] ?? -1;
    if (offset < 0) return [];
    const numbers = this.moments[links.moments[index]].linked ?? [];
    return numbers.slice(offset + 1, offset + 1 + numbers[offset]);
  }

  /**
   * Its latest centres, oldest first.
   * @param {number} name
   * @param {number} moment
   * @param {number} most
   */
  trailAt(name, moment, most) {
    const life = this.lifeOf(name);
    const last = life.places.indexAt(moment);
    const first = Math.max(0, last - most);
    return Array.from({ length: last - first + 1 }, (_, i) => this.place(life, first + i));
  }

  /**
   * @param {number} first
   * @param {number} last moments, both included
   */
  eventsBetween(first, last) {
    const start = countBefore(this.events, (event) => event.moment >= first);
    const end = countBefore(this.events, (event) => event.moment > last);
    return this.events.slice(start, end);
  }

  /**
   * The name that is exactly `text` or else every name containing it, with such actors' components.
   * @param {string} text
   */
  namesMatching(text) {
    const exact = this.names.findIndex((name) => visible(name) === text || name === text.trim());
    const part = text.trim().toLowerCase();
    const found = new Set(
      exact >= 0 ? [exact] : this.names.flatMap((name, i) => (name.toLowerCase().includes(part) ? [i] : [])),
    );
    const parts = this.largestFirst.filter((life) =>
      life.forms.values.some((form) => form && found.has(form.actor)),
    );
    return new Set([...found, ...parts.map((life) => life.name)]);
  }

  /**
   * The range on one axis that the action stays in. A few stragglers far from the rest are left out.
   * @param {number} axis
   */
  extent(axis) {
    /** @type {number[]} */
    const edges = [];
    const samples = Math.ceil(40000 / this.lives.size);
    for (const life of this.largestFirst) {
      const { moments } = life.places;
      for (let i = 0; i < moments.length; i += Math.ceil(moments.length / samples)) {
        const centre = this.place(life, i)[axis];
        const reach = life.forms.at(moments[i])?.reach[axis] ?? 0;
        edges.push(centre - reach, centre + reach);
      }
    }
    const sorted = Float64Array.from(edges).sort();
    const last = sorted.length - 1;
    const spare = Math.floor(sorted.length / 50);
    const most = sorted[last - spare] - sorted[spare];
    const hasStragglers = most > 0 && sorted[last] - sorted[0] > 20 * most;
    return hasStragglers ? [sorted[spare], sorted[last - spare]] : [sorted[0], sorted[last]];
  }
}
