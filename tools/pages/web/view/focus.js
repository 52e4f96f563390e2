// What the text of the filter stands for.
"use strict";

const MOST_FOLLOWED = 12; // strangers that still get an outline and a trail each

class Focus {
  /**
   * The name that is exactly `text` or else every name containing it, with such actors' components.
   * @param {Replay} replay
   * @param {string} text
   */
  constructor(replay, text) {
    const exact = replay.names.findIndex((name) => visible(name) === text || name === text.trim());
    const part = text.trim().toLowerCase();
    const found = new Set(
      exact >= 0
        ? [exact]
        : replay.names.flatMap((name, i) => (name.toLowerCase().includes(part) ? [i] : [])),
    );
    this.replay = replay;
    this.lives = replay.largestFirst.filter(
      ({ name, makes }) => found.has(name) || makes.values.some((make) => make && found.has(make.actor)),
    );
    this.names = new Set([...found, ...this.lives.map((life) => life.name)]);

    const actors = new Set(this.lives.map((life) => life.makes.values[0]?.actor));
    this.isOneActor = actors.size === 1;
    this.subject = this.lives.length === 1 ? this.lives[0].name : ([...actors][0] ?? -1);
  }

  /**
   * Its shapes, if they are one actor's or few. Largest first.
   * @param {number} moment
   */
  followedAt(moment) {
    const shapes = this.replay.shapesAt(moment, this.lives);
    return this.isOneActor || shapes.length <= MOST_FOLLOWED ? shapes : [];
  }

  /**
   * The names not to dim: its own, what they overlap, and the rest of a followed component's actor.
   * @param {Shape[]} shapes
   * @param {number} moment
   */
  vividAt(shapes, moment) {
    const actor = this.isOneActor ? this.followedAt(moment)[0]?.form.actor : undefined;
    return new Set([
      ...this.names,
      ...this.lives.flatMap(({ name }) => this.replay.linksAt(name, moment)),
      ...shapes.filter(({ form }) => form.actor === actor).map(({ name }) => name),
    ]);
  }

  /**
   * A sentence if the followed id does not exist at a moment, and otherwise nothing.
   * @param {number} moment
   */
  describeAbsence(moment) {
    if (!this.isOneActor || this.followedAt(moment).length > 0) return "";
    const changes = this.lives.flatMap(({ makes }) => makes.moments).sort((a, b) => a - b);
    const past = countBefore(changes, (changed) => changed > moment);
    /** @param {number} index */
    const when = (index) => this.replay.timeline.describe(changes[index]).toLowerCase();
    return [
      `${this.replay.shortName(this.subject, 60)} is absent.`,
      past > 0 ? ` It was destroyed in ${when(past - 1)}.` : "",
      past < changes.length ? ` It is created in ${when(past)}.` : "",
    ].join("");
  }
}

/**
 * The one that stands for an actor's shapes.
 * @param {Shape[]} shapes largest first
 */
function leaderOf(shapes) {
  return shapes.find(({ form }) => form.isRoot) ?? shapes[0];
}
