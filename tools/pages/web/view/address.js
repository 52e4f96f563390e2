// Keeps what is on show in the page's address, so that a copy of it opens on the same thing.
"use strict";

const ADDRESS_REST_MILLISECONDS = 150; // browsers ignore a page that changes it much more often

class Address {
  /** @param {(wanted: URLSearchParams, before: URLSearchParams) => void} open */
  constructor(open) {
    this.known = "";
    this.wanted = "";
    this.timer = 0;
    this.read = () => {
      const [wanted, before] = [location.hash, this.known].map((hash) => new URLSearchParams(hash.slice(1)));
      this.known = this.wanted = location.hash;
      open(wanted, before);
    };
    addEventListener("hashchange", this.read);
  }

  /** @param {Record<string, string>} fields those that are empty are left out */
  write(fields) {
    const filled = Object.entries(fields).filter(([, value]) => value);
    this.wanted = `#${new URLSearchParams(filled)}`.replaceAll("%2C", ",");
    if (!this.timer) this.flush();
  }

  flush() {
    this.timer = 0;
    // An edit that has not been announced yet must not be written over.
    if (this.wanted === this.known || location.hash !== this.known) return;
    history.replaceState(null, "", this.wanted);
    this.known = location.hash;
    this.timer = setTimeout(() => this.flush(), ADDRESS_REST_MILLISECONDS);
  }
}

/**
 * The numbers of a field such as "1,2,3", if it has just so many.
 * @param {string | null} text
 * @param {number} count
 */
function numbersIn(text, count) {
  const numbers = text ? text.split(",").map(Number) : [];
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

/**
 * The moment that an address means. Where its fields disagree, the one that was just edited wins.
 * @param {Timeline} timeline
 * @param {URLSearchParams} wanted
 * @param {(field: string) => boolean} isEdited
 * @param {ReplayEvent | undefined} event the one that it names
 * @returns {FoundMoment}
 */
function findAddressed(timeline, wanted, isEdited, event) {
  const [frame, playing, line] = ["frame", "playing", "line"].map((field) => wanted.get(field) ?? "");
  const isRetimed = isEdited("frame") || isEdited("playing");
  if (event && isEdited("event")) {
    const isInFrame = !playing && !line && (!frame || frame === timeline.moments[event.moment].frame);
    if (isInFrame || !(isRetimed || isEdited("line"))) return { moment: event.moment, notice: "" };
  }
  if (!line || (isRetimed && frame && !isEdited("line")))
    return frame ? timeline.findFrame(frame, playing) : { notice: "" };

  const found = timeline.findLine(line);
  const shown = timeline.moments[found.moment ?? -1]?.frame;
  if (found.notice || !frame || !isEdited("frame") || frame === shown) return found;
  return { ...found, notice: `That line is in frame ${shown}, and not in frame ${shortened(frame, 40)}.` };
}
