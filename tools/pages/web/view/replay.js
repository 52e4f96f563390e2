// What the command wrote, indexed so that any moment can be shown at once.
"use strict";

/**
 * What changed in a step, or in some lines of a scene. Each list is flat, and a name is an index.
 * @typedef {object} Moment
 * @property {string} frame
 * @property {number} line the scene's last line so far, or the number of the recording's last call
 * @property {"line" | "call"} [open] what `line` counts; absent if the moment is a step
 * @property {1} [skipped] some lines since the moment before were not looked at
 * @property {PackedGeometry[]} [geometries] those first used here
 * @property {number[]} [gone] name
 * @property {string} [moved] poses, as PoseReader has them
 * @property {number[]} [formed] name, actor, flags, form
 * @property {number[]} [linked] name, count, and that many names
 * @property {number[]} [stood] a character's name, its ground's or -1, that one's triangle or -1, and 1 if crushed
 * @property {number[]} [jumped] in a world with a history: a name, and what changed all at once since the step before
 * @property {(number | string)[]} [events] kind, flags, self, other or -1; for a hit or a swept begin, a contact. A query
 *   has kind, count, label, form, rotation, position, goal, within, and 0 or a past frame and fraction; then that many
 *   of a name and a contact.
 */

/**
 * @typedef {object} Film
 * @property {string} title
 * @property {string} trimmed why the page ends before its input does, if it does
 * @property {string} shortfall why the input itself was not whole, if it was not
 * @property {string[]} names
 * @property {string[]} channels none if they have only numbers
 * @property {Moment[]} moments
 */

/** @typedef {Form & Roles} ComponentForm */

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

/** @typedef {{frame: string, fraction: number}} Instant */

/** @typedef {Placed & {goal: number[], within: number, stop: number[], at?: Instant}} Query `stop` is how far it got */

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

/** @param {ReplayEvent} event */
function flagsOf({ flags }) {
  return EVENT_FLAG_NAMES.filter((_, bit) => flags & (1 << bit));
}

class Replay {
  /** @param {Film} film */
  constructor({ names, moments }) {
    this.names = names;
    this.moments = moments;
    this.timeline = new Timeline(moments);
    this.shorten = shortenerAmong(names);
    this.geometries = moments.flatMap((moment) => moment.geometries?.splice(0).map(readGeometry) ?? []);
    /** @type {Map<number, Life>} */
    this.lives = new Map();
    /** @type {ReplayEvent[]} */
    this.events = [];
    this.setUpEnd = -1; // the last of the opening moments, which only add components
    const poses = new PoseReader();
    moments.forEach((moment, index) => {
      this.indexChanges(moment, index, poses);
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
    if (!life) this.lives.set(name, (life = new Life(name, this.geometries)));
    return life;
  }

  /**
   * @param {Moment} moment
   * @param {number} index
   * @param {PoseReader} poses
   */
  indexChanges({ open, gone = [], moved = "", formed = [], linked = [], stood = [] }, index, poses) {
    const livesBefore = this.lives.size;
    let onlyAdds = gone.length === 0;
    /** @param {number} name */
    const changed = (name) => {
      const life = this.lifeOf(name);
      onlyAdds &&= !(life.moves[0] < index);
      return life;
    };
    for (const name of gone) {
      this.lifeOf(name).end(index);
      poses.forget(name);
    }
    poses.read(moved, (name, centre, rotation) => changed(name).addPose(index, centre, rotation));
    for (let i = 0; i < formed.length; i += FORMED_NUMBERS) {
      const [name, actor, flags, ...numbers] = formed.slice(i, i + FORMED_NUMBERS);
      const [solid, isRoot, blocks] = [1, 2, 4].map((bit) => (flags & bit) > 0);
      changed(name).addMake(index, { numbers, actor, channel: flags >> 3, solid, isRoot, blocks });
    }
    // Lines of a large scene are passed over, so its last components may come with its first move.
    const added = this.lives.size - livesBefore;
    if (this.setUpEnd === index - 1 && open && added > (onlyAdds ? 0 : 1)) this.setUpEnd = index;

    for (let i = 0; i < linked.length; i += 2 + linked[i + 1]) {
      this.lifeOf(linked[i]).links.add(index, linked[i + 1] > 0 ? i + 1 : -1);
    }
    for (let i = 0; i < stood.length; i += 4) {
      const [name, ground, triangle, crushed] = stood.slice(i, i + 4);
      this.lifeOf(name).stances.add(index, { ground, triangle, crushed: crushed === 1 });
    }
  }

  /**
   * @param {(number | string)[]} items
   * @param {number} moment
   */
  indexEvents(items, moment) {
    const numbers = /** @type {number[]} */ (items);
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
      const form = readForm(several(FORM_NUMBERS), several(4), this.geometries);
      const [centre, goal] = [several(3), several(3)];
      /** @type {Query} */
      const query = { form, centre, goal, within: next(), stop: goal };
      const frame = items[at++];
      if (typeof frame === "string") query.at = { frame, fraction: next() };
      if (count === 0) this.events.push({ moment, kind, flags: 0, self, other: -1, query });
      for (let i = 0; i < count; i++) {
        const [other, contact] = [next(), nextContact()];
        if (kind === "cast") query.stop = contact.location;
        this.events.push({ moment, kind, flags: 0, self, other, contact, query });
      }
    }
  }

  /**
   * Largest first, so that drawing in this order hides nothing.
   * @param {number} moment
   */
  shapesAt(moment, lives = this.largestFirst) {
    return lives.flatMap((life) => life.shapeAt(moment) ?? []);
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
    const ended = lives.filter(
      (life) => life.lastEnd(moment) === moment && (destroyed || !life.makes.at(moment)),
    );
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

  /** The bounds that the action stays in. A few stragglers far from the rest are left out. */
  extent() {
    const samples = Math.ceil(40000 / this.lives.size);
    /** @type {Placed[]} */
    const placed = [];
    for (const life of this.largestFirst) {
      for (let i = 0; i < life.moves.length; i += Math.ceil(life.moves.length / samples)) {
        const shape = life.shapeAt(life.moves[i]);
        if (shape) placed.push(shape);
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
