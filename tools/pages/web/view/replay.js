// What the command wrote, indexed so that any moment can be shown at once.
"use strict";

/**
 * What changed in a step, or in some lines of a scene. Each list is flat, and a name is an index.
 * @typedef {object} Moment
 * @property {string} frame
 * @property {number} line the scene's last line so far, or the number of the recording's last call
 * @property {"line" | "call"} [open] what `line` counts; absent if the moment is a step
 * @property {PackedGeometry[]} [geometries] those first used here
 * @property {number[]} [gone] name
 * @property {number[]} [moved] name, x, y, z
 * @property {number[]} [formed] name, actor, flags, form
 * @property {number[]} [linked] name, count, and that many names
 * @property {number[]} [stood] a character's name, its ground's or -1, that one's triangle or -1, and 1 if crushed
 * @property {number[]} [events] kind, flags, self, other or -1; for a hit or a swept begin, a contact. A query has
 *   kind, count, label, form, position, goal and within, then that many of a name and a contact.
 */

/** @typedef {{title: string, trimmed: string, names: string[], moments: Moment[]}} Film */

/** @typedef {Form & {actor: number, solid: boolean, isRoot: boolean, blocks: boolean}} ComponentForm */

/**
 * @typedef {object} Shape
 * @property {number} name
 * @property {ComponentForm} form
 * @property {number[]} centre
 * @property {boolean} linked
 * @property {boolean} still it never moves
 * @property {boolean} [gone] this is where it last was
 */

/**
 * @typedef {object} Contact
 * @property {number[]} point
 * @property {number[]} normal
 * @property {number[]} location the mover's
 * @property {number} amount the time or, for `near`, the gap
 * @property {boolean} penetrating
 * @property {number} triangle or -1
 */

/** @typedef {Placed & {goal: number[], within: number, stop: number[]}} Query `stop` is how far it got */

/**
 * A query is one event for each component that it found, or one with no `other` if it found none.
 * @typedef {object} ReplayEvent
 * @property {number} moment
 * @property {string} kind
 * @property {number} flags
 * @property {number} self
 * @property {number} other
 * @property {Contact} [contact]
 * @property {Query} [query]
 */

const POSTED_KINDS = ["begin", "end", "actor_begin", "actor_end", "hit", "before_attach", "after_attach"];
const EVENT_KINDS = [...POSTED_KINDS, "cast", "near"];
const EVENT_FLAG_NAMES = ["swept", "destroyed"];
const SWEPT = 1;
const FORMED_NUMBERS = 3 + FORM_NUMBERS;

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

/** Every component that has had one name. */
class Life {
  /** @param {number} name */
  constructor(name) {
    this.name = name;
    /** @type {Track<ComponentForm | null>} null while there is none */
    this.forms = new Track();
    /** @type {Track<number>} offsets into each moment's `moved` */
    this.places = new Track();
    /** @type {Track<number>} offsets into each moment's `linked`, or -1 for no links */
    this.links = new Track();
    /** @type {Track<{ground: number, triangle: number, crushed: boolean} | null>} only of a character */
    this.stances = new Track();
    this.size = 0;
    this.turns = false;
  }

  /** @param {number} moment */
  endsAt(moment) {
    const { moments, values } = this.forms;
    const index = countBefore(moments, (changed) => changed >= moment);
    return moments[index] === moment && values[index] === null;
  }
}

/** @param {ReplayEvent} event */
function flagsOf({ flags }) {
  return EVENT_FLAG_NAMES.filter((_, bit) => flags & (1 << bit));
}

class Replay {
  /** @param {Film} film */
  constructor({ names, moments }) {
    this.names = names;
    this.moments = moments;
    this.shorten = shortenerAmong(names);
    this.geometries = moments.flatMap((moment) => moment.geometries?.splice(0).map(readGeometry) ?? []);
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

  /**
   * @param {number} name
   * @param {number} most characters
   */
  shortName(name, most) {
    return this.shorten(this.names[name], most);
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
  indexChanges({ gone = [], moved = [], formed = [], linked = [], stood = [] }, index) {
    for (const name of gone) {
      this.lifeOf(name).forms.add(index, null);
      this.lifeOf(name).links.add(index, -1);
      this.lifeOf(name).stances.add(index, null);
    }
    for (let i = 0; i < moved.length; i += 4) this.lifeOf(moved[i]).places.add(index, i + 1);
    for (let i = 0; i < formed.length; i += FORMED_NUMBERS) {
      const [name, actor, flags, ...numbers] = formed.slice(i, i + FORMED_NUMBERS);
      const life = this.lifeOf(name);
      const roles = { actor, solid: (flags & 1) > 0, isRoot: (flags & 2) > 0, blocks: (flags & 4) > 0 };
      const form = Object.assign(readForm(numbers, this.geometries), roles);
      const before = life.forms.at(index);
      if (before) life.turns ||= `${before.spokes}` !== `${form.spokes}`;
      life.forms.add(index, form);
      life.size = Math.max(life.size, ...form.reach);
    }
    for (let i = 0; i < linked.length; i += 2 + linked[i + 1]) {
      this.lifeOf(linked[i]).links.add(index, linked[i + 1] > 0 ? i + 1 : -1);
    }
    for (let i = 0; i < stood.length; i += 4) {
      const [name, ground, triangle, crushed] = stood.slice(i, i + 4);
      this.lifeOf(name).stances.add(index, { ground, triangle, crushed: crushed === 1 });
    }
  }

  /**
   * @param {number[]} numbers
   * @param {number} moment
   */
  indexEvents(numbers, moment) {
    let at = 0;
    const next = () => numbers[at++];
    /** @param {number} count */
    const several = (count) => numbers.slice(at, (at += count));
    /** @returns {Contact} */
    const nextContact = () => ({
      point: several(3),
      normal: several(3),
      location: several(3),
      amount: next(),
      penetrating: next() === 1,
      triangle: next(),
    });

    while (at < numbers.length) {
      const kind = EVENT_KINDS[next()];
      if (POSTED_KINDS.includes(kind)) {
        const [flags, self, other] = several(3);
        this.events.push({
          moment,
          kind,
          flags,
          self,
          other,
          contact: kind === "hit" || flags & SWEPT ? nextContact() : undefined,
        });
        continue;
      }
      const [count, self] = several(2);
      const form = readForm(several(FORM_NUMBERS), this.geometries);
      const [centre, goal] = [several(3), several(3)];
      const query = { form, centre, goal, within: next(), stop: goal };
      if (count === 0) this.events.push({ moment, kind, flags: 0, self, other: -1, query });
      for (let i = 0; i < count; i++) {
        const [other, contact] = [next(), nextContact()];
        if (kind === "cast") query.stop = contact.location;
        this.events.push({ moment, kind, flags: 0, self, other, contact, query });
      }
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
  shapesAt(moment, lives = this.largestFirst) {
    /** @type {Shape[]} */
    const shapes = [];
    for (const life of lives) {
      const form = life.forms.at(moment);
      if (!form) continue;
      shapes.push({
        name: life.name,
        form,
        centre: this.place(life, life.places.indexAt(moment)),
        linked: (life.links.at(moment) ?? -1) >= 0,
        still: life.places.moments.length === 1 && !life.turns,
      });
    }
    return shapes;
  }

  /** @param {number} moment */
  eventsIn(moment) {
    const first = countBefore(this.events, (event) => event.moment >= moment);
    const end = countBefore(this.events, (event) => event.moment > moment);
    return this.events.slice(first, end);
  }

  /**
   * The shapes of an event's sides, those that were destroyed in its moment included. Largest first.
   * @param {ReplayEvent} event
   */
  shapesOf(event) {
    const { moment, kind, self, other, query } = event;
    const sides = query ? [other] : [self, other];
    const ofActors = kind.includes("_");
    /** @param {Shape} shape */
    const isSide = ({ name, form }) => sides.includes(ofActors ? form.actor : name);
    const lives = this.largestFirst.filter((life) => ofActors || sides.includes(life.name));
    const present = this.shapesAt(moment, lives).filter(isSide);

    // A name can pass to a new component within one moment. Then only a destruction means the old one.
    const destroyed = flagsOf(event).includes("destroyed");
    const ended = lives.filter((life) => life.endsAt(moment) && (destroyed || !life.forms.at(moment)));
    const gone = this.shapesAt(moment - 1, ended)
      .filter(isSide)
      .map((shape) => ({ ...shape, linked: false, gone: true }));
    return [...gone, ...present.filter(({ name }) => !gone.some((old) => old.name === name))].sort(
      (a, b) => this.lifeOf(b.name).size - this.lifeOf(a.name).size,
    );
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

  /** The last of the opening moments, which only add components. */
  setUpEnd() {
    const seen = new Set();
    const first = this.moments.findIndex(({ open, gone, moved = [], formed = [] }) => {
      const names = [
        ...moved.filter((_, i) => i % 4 === 0),
        ...formed.filter((_, i) => i % FORMED_NUMBERS === 0),
      ];
      const added = new Set(names.filter((name) => !seen.has(name)));
      for (const name of added) seen.add(name);
      // Lines of a large scene are passed over, so its last components may come with its first move.
      const onlyAdds = added.size > 0 && !gone && names.every((name) => added.has(name));
      return !open || !(onlyAdds || added.size > 1);
    });
    return (first < 0 ? this.moments.length : first) - 1;
  }

  /** The bounds that the action stays in. A few stragglers far from the rest are left out. */
  extent() {
    const samples = Math.ceil(40000 / this.lives.size);
    /** @type {Placed[]} */
    const placed = [];
    for (const life of this.largestFirst) {
      const { moments } = life.places;
      for (let i = 0; i < moments.length; i += Math.ceil(moments.length / samples)) {
        const form = life.forms.at(moments[i]);
        if (form) placed.push({ form, centre: this.place(life, i) });
      }
    }
    const spare = Math.floor(placed.length / 50);
    const ranges = AXES.map((axis) => {
      const sorted = Float64Array.from(placed, ({ form, centre }) => centre[axis] + form.offset[axis]).sort();
      return [sorted[spare], sorted[sorted.length - 1 - spare]];
    });
    const slack = 10 * Math.max(...ranges.map(([least, most]) => most - least)) || Infinity;
    const usual = placed.filter(({ form, centre }) =>
      ranges.every(([least, most], a) => {
        const middle = centre[a] + form.offset[a];
        return Math.max(least - middle, middle - most) <= slack + form.reach[a];
      }),
    );
    return boundsOfAll(usual);
  }
}
