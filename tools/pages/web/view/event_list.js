// The list of events. Only the rows in view exist, so it may be millions long.
"use strict";

const EVENT_ROW_PIXELS = 26;
const TALLEST_LIST_PIXELS = 8e6; // browsers cut an element off not far past this
const EVENT_FLAG_NAMES = ["swept", "destroyed"];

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
    const height = Math.min(events.length * EVENT_ROW_PIXELS, TALLEST_LIST_PIXELS);
    byId("event-space", HTMLElement).style.height = `${height}px`;
    this.render();
  }

  rowsInView() {
    return Math.floor(this.scroller.clientHeight / EVENT_ROW_PIXELS);
  }

  /** How far the list scrolls for each row. */
  rowTravel() {
    const { scrollHeight, clientHeight } = this.scroller;
    return (scrollHeight - clientHeight) / Math.max(1, this.events.length - this.rowsInView()) || 1;
  }

  /**
   * Marks the events of some moments, and scrolls to them unless one of them was just chosen.
   * @param {number} first
   * @param {number} last
   */
  follow(first, last) {
    this.current = [first, last];
    const index = countBefore(this.events, (event) => event.moment >= first);
    if (!this.chosen && (index < this.top || index >= this.top + this.rowsInView() - 2)) {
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

    const names = [event.self, event.other]
      .filter((name) => name >= 0)
      .map((name) => this.replay.names[name]);
    const [self, other] = names.map((name) => element("bdi", "", shortened(name, 200)));
    const moment = this.replay.moments[event.moment];
    const flags = EVENT_FLAG_NAMES.filter((_, bit) => event.flags & (1 << bit));
    row.dataset.key = key;
    row.title = [describeMoment(moment), self.textContent, other?.textContent ?? ""].join("\n").trim();
    row.replaceChildren(
      element("span", "frame faint", moment.frame),
      element("span", `kind ${event.kind}`, event.kind),
      self,
      ...(other ? [element("span", "faint", "·"), other] : []),
      ...flags.map((flag) => element("i", "faint", flag)),
    );
  }
}
