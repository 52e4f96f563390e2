// The switches that leave things out of the picture.
"use strict";

class Layers {
  /**
   * @param {Replay} replay
   * @param {string[]} channelNames
   * @param {() => void} changed
   */
  constructor({ largestFirst, events }, channelNames, changed) {
    const channels = distinct(
      largestFirst.flatMap(({ makes }) => makes.values.flatMap((make) => make?.channel ?? [])),
    );
    const offered = [
      ...(channels.length > 1 ? channels : [])
        .sort((a, b) => a - b)
        .map((channel) => [`${channel}`, shortened(channelNames[channel] ?? `channel ${channel}`, 40)]),
      ...(events.some(({ contact, query }) => contact && !query) ? [["contacts", "contacts"]] : []),
      ...(events.some(({ query }) => query) ? [["queries", "queries"]] : []),
    ];
    const row = byId("layers", HTMLElement);
    row.hidden = offered.length === 0;
    this.hideStill = byId("hide-still", HTMLInputElement);
    /** @type {Map<string, HTMLInputElement>} */
    this.boxes = new Map();
    for (const [key, label] of offered) {
      const box = Object.assign(element("input", ""), { type: "checkbox", id: `show-${key}` });
      row.append(element("label", "", box, " ", element("bdi", "", label)));
      this.boxes.set(key, box);
    }
    for (const control of [row, this.hideStill]) control.addEventListener("change", changed);
  }

  /** As the address has them: "still", "contacts", "queries", and the numbers of channels. */
  hidden() {
    const keys = [...this.boxes].flatMap(([key, box]) => (box.checked ? [] : [key]));
    return this.hideStill.checked ? ["still", ...keys] : keys;
  }

  /** @param {string[]} hidden */
  restore(hidden) {
    this.hideStill.checked = hidden.includes("still");
    for (const [key, box] of this.boxes) box.checked = !hidden.includes(key);
  }

  /** Tests for what is to be drawn, as the switches are now. */
  tests() {
    const hidden = this.hidden();
    const [channels, hidesStill] = [new Set(hidden.map(Number)), hidden.includes("still")];
    return {
      /** @param {Shape} shape */
      showsShape: ({ form, still }) => !channels.has(form.channel) && !(still && hidesStill),
      /** @param {ReplayEvent} event */
      showsMark: ({ query }) => !hidden.includes(query ? "queries" : "contacts"),
    };
  }
}
