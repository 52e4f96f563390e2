// The list of events. Only the rows in view exist, so it may be millions long.
"use strict";

const LINE_PIXELS = 18;
const ROW_PADDING_PIXELS = 6;
const SHORT_ID_CHARACTERS = 12; // two of these fit on one line
const ID_CHARACTERS = 31; // and one of these
const TALLEST_LIST_PIXELS = 8e6; // browsers cut an element off not far past this

/**
 * Adds the choices of which kinds of event to list.
 * @param {HTMLSelectElement} select
 * @param {ReplayEvent[]} events
 */
function offerKinds(select, events) {
  const present = new Set(events.map((event) => event.kind));
  const hasActorLinks = present.has("actor_begin") || present.has("actor_end");
  select.append(
    new Option(hasActorLinks ? "All but actor events" : "All kinds", ""),
    ...EVENT_KINDS.filter((kind) => present.has(kind)).map((kind) => new Option(`Only ${kind}`, kind)),
    ...(hasActorLinks ? [new Option("All kinds", "all")] : []),
  );
}

/**
 * @param {ReplayEvent} event
 * @param {string} choice
 */
function isOfKind({ kind }, choice) {
  return choice === "" ? !kind.startsWith("actor_") : choice === "all" || choice === kind;
}

class EventList {
  /**
   * @param {Replay} replay
   * @param {(event: ReplayEvent) => void} choose
   */
  constructor(replay, choose) {
    this.replay = replay;
    this.scroller = byId("events", HTMLElement);
    this.rows = byId("event-rows", HTMLElement);
    /** @type {ReplayEvent[]} */
    this.events = [];
    /** @type {ReplayEvent | null} */
    this.chosen = null;
    this.current = [0, 0]; // the first and last moment on show
    this.top = 0; // the first row's index

    const twoLines = replay.names.some((name) => name.length > SHORT_ID_CHARACTERS);
    this.rowPixels = ROW_PADDING_PIXELS + LINE_PIXELS * (twoLines ? 2 : 1);
    this.rows.classList.toggle("two-lines", twoLines);
    this.rows.style.setProperty("--row-height", `${this.rowPixels}px`);
    this.byLine = replay.moments.every((moment) => moment.open); // every row would say the same frame

    this.scroller.addEventListener("scroll", () => this.render());
    new ResizeObserver(() => this.render()).observe(this.scroller);
    this.rows.addEventListener("click", ({ target }) => {
      const index = [...this.rows.children].findIndex((row) => row.contains(/** @type {Node} */ (target)));
      if (index >= 0) choose(this.events[this.top + index]);
    });
  }

  /** @param {ReplayEvent[]} events */
  list(events) {
    this.events = events;
    const height = Math.min(events.length * this.rowPixels, TALLEST_LIST_PIXELS);
    byId("event-space", HTMLElement).style.height = `${height}px`;
    this.render();
  }

  /** The listed events of the moments on show. */
  currentEvents() {
    const [first, last] = this.current;
    const start = countBefore(this.events, (event) => event.moment >= first);
    return this.events.slice(
      start,
      countBefore(this.events, (event) => event.moment > last),
    );
  }

  /**
   * The event after or before the chosen one or, if there is none, the first or last of those on show.
   * @param {1 | -1} way
   * @returns {ReplayEvent | undefined}
   */
  neighbour(way) {
    const { events, current, chosen } = this;
    if (chosen) return events[events.indexOf(chosen) + way];
    if (way > 0) return events[countBefore(events, ({ moment }) => moment >= current[0])];
    return events[countBefore(events, ({ moment }) => moment > current[1]) - 1];
  }

  rowsInView() {
    return Math.floor(this.scroller.clientHeight / this.rowPixels);
  }

  /** How far the list scrolls for each row. */
  rowTravel() {
    const { scrollHeight, clientHeight } = this.scroller;
    return (scrollHeight - clientHeight) / Math.max(1, this.events.length - this.rowsInView()) || 1;
  }

  /**
   * Marks the events of some moments, and scrolls to them, or to the chosen one, if they are out of view.
   * @param {number} first
   * @param {number} last
   */
  follow(first, last) {
    this.current = [first, last];
    const index = this.chosen
      ? this.events.indexOf(this.chosen)
      : countBefore(this.events, (event) => event.moment >= first);
    if (index < this.top || index > this.top + this.rowsInView() - (this.chosen ? 0 : 3)) {
      this.scroller.scrollTop = (index - 2) * this.rowTravel();
    }
    this.render();
  }

  /** Rows are reused, so that one keeps the focus, and a click that began on it still lands. */
  render() {
    this.top = Math.round(this.scroller.scrollTop / this.rowTravel());
    const shown = this.events.slice(this.top, this.top + this.rowsInView() + 1);
    while (this.rows.children.length > shown.length) this.rows.lastElementChild?.remove();
    while (this.rows.children.length < shown.length) this.rows.append(element("button", "event"));
    shown.forEach((event, i) =>
      this.fillRow(/** @type {HTMLElement} */ (this.rows.children[i]), event, this.top + i),
    );
  }

  /**
   * @param {HTMLElement} row
   * @param {ReplayEvent} event
   * @param {number} index
   */
  fillRow(row, event, index) {
    row.classList.toggle("current", event.moment >= this.current[0] && event.moment <= this.current[1]);
    row.classList.toggle("chosen", event === this.chosen);
    const key = [index, event.moment, event.kind, event.self, event.other].join();
    if (row.dataset.key === key) return;

    const { replay } = this;
    const names = [event.self, event.other].filter((name) => name >= 0);
    const [self, other] = names.map((name) => element("bdi", "", replay.shortName(name, ID_CHARACTERS)));
    const second = other ?? (event.query && element("i", "faint", "nothing"));
    const moment = replay.moments[event.moment];
    const playing = replay.timeline.playingOf(event.moment);
    row.dataset.key = key;
    const when = replay.timeline.describe(event.moment);
    row.title = [when, ...names.map((name) => replay.shortName(name, 200))].join("\n");
    row.replaceChildren(
      element(
        "span",
        "frame faint",
        this.byLine ? `:${moment.line}` : moment.frame + (playing ? ` #${playing}` : ""),
      ),
      element("span", `kind ${event.kind}`, event.kind),
      element("span", "sides", self, ...(second ? [element("span", "between faint", "·"), second] : [])),
      element("i", "flags faint", flagsOf(event).join(" ")),
    );
  }
}
