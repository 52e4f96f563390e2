// Time: the play button, the slider, and the bars of activity above it.
"use strict";

const SPEEDS = [1, 2, 5, 10, 30, 60, 120, 600]; // stops a second
const COMFORTABLE_SECONDS = 30; // for a whole replay
const FEW_FRAMES = 30; // so few that the lines between steps are the story

class Player {
  /**
   * @param {Timeline} timeline
   * @param {() => void} changed
   */
  constructor(timeline, changed) {
    const { moments } = timeline;
    this.timeline = timeline;
    this.moments = moments;
    this.changed = changed;
    this.button = byId("play", HTMLButtonElement);
    this.scrub = byId("scrub", HTMLInputElement);
    this.speed = byId("speed", HTMLSelectElement);
    this.pace = byId("pace", HTMLSelectElement);

    this.lineStops = moments.map((_, index) => index);
    this.frameStops = this.lineStops.filter((i) => !moments[i].open || i === moments.length - 1);
    this.stops = this.frameStops;
    this.moment = 0;
    this.animation = 0; // while playing

    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed} a second`, `${speed}`)));
    this.pace.options[1].text = `by ${moments.find(({ open }) => open)?.open}`;
    this.pace.hidden = this.frameStops.length === moments.length;
    this.pace.value = this.frameStops.length < FEW_FRAMES ? "lines" : "frames";
    this.choosePace();

    // A label that changed width would move the slider under the hand that is dragging it.
    const longest = moments.reduce((most, _, i) => Math.max(most, timeline.describe(i).length), 0);
    byId("now", HTMLElement).style.width = `${longest + 1}ch`;

    this.button.addEventListener("click", () => this.toggle());
    this.scrub.addEventListener("input", () => this.jump(this.stops[this.scrub.valueAsNumber]));
    byId("previous", HTMLElement).addEventListener("click", () => this.step(-1));
    byId("next", HTMLElement).addEventListener("click", () => this.step(1));
  }

  choosePace() {
    this.stops = this.pace.value === "lines" ? this.lineStops : this.frameStops;
    this.scrub.max = `${this.stops.length - 1}`;
    const speed = SPEEDS.find((speed) => speed > 1 && this.stops.length / speed <= COMFORTABLE_SECONDS);
    this.speed.value = `${Math.min(speed ?? 60, 60)}`;
  }

  /**
   * The index of the first stop that is not before a moment.
   * @param {number} moment
   */
  stopOf(moment) {
    return countBefore(this.stops, (stop) => stop >= moment);
  }

  /** The first moment since the stop before the present one. */
  firstOnShow() {
    return (this.stops[this.stopOf(this.moment) - 1] ?? -1) + 1;
  }

  /** @param {number} moment */
  show(moment) {
    const label = this.timeline.describe(moment);
    this.moment = moment;
    this.scrub.value = `${this.stopOf(moment)}`;
    this.scrub.setAttribute("aria-valuetext", label);
    byId("now", HTMLOutputElement).value = label;
    this.changed();
  }

  /** @param {number} moment */
  jump(moment) {
    this.pause();
    this.show(moment);
  }

  /** @param {number} stops */
  step(stops) {
    const from = this.stopOf(this.moment);
    const betweenStops = this.stops[from] !== this.moment;
    const to = from + stops - (betweenStops && stops > 0 ? 1 : 0);
    this.jump(this.stops[clamp(to, 0, this.stops.length - 1)]);
  }

  pause() {
    cancelAnimationFrame(this.animation);
    this.animation = 0;
    this.button.textContent = "Play";
  }

  toggle() {
    if (this.animation) this.pause();
    else this.play();
  }

  play() {
    if (this.moment === this.moments.length - 1) this.show(this.stops[0]);
    let owed = 0; // stops
    let then = performance.now();
    /** @param {number} now */
    const advance = (now) => {
      // A tab that was hidden carries on where it was.
      owed += clamp((now - then) / 1000, 0, 0.25) * Number(this.speed.value);
      then = now;
      const to = Math.min(this.stopOf(this.moment) + Math.floor(owed), this.stops.length - 1);
      owed %= 1;
      if (this.stops[to] !== this.moment) this.show(this.stops[to]);
      if (to === this.stops.length - 1) this.pause();
      else this.animation = requestAnimationFrame(advance);
    };
    this.animation = requestAnimationFrame(advance);
    this.button.textContent = "Pause";
  }

  /** @param {ReplayEvent[]} events */
  drawActivity(events) {
    const canvas = byId("activity", HTMLCanvasElement);
    const { clientWidth: width, clientHeight: height } = canvas;
    const bins = new Float64Array(clamp(Math.floor(width / 3), 1, this.stops.length));
    const binsPerStop = (bins.length - 1) / Math.max(1, this.stops.length - 1);
    for (const event of events) bins[Math.round(this.stopOf(event.moment) * binsPerStop)]++;

    const pen = freshPen(canvas);
    const most = Math.max(...bins);
    pen.fillStyle = themeColour("linked");
    pen.globalAlpha = 0.6;
    bins.forEach((count, i) => {
      const bar = height * Math.sqrt(count / most); // or the first frame's events would flatten the rest
      if (count > 0) pen.fillRect((i * (width - 2)) / Math.max(1, bins.length - 1), height - bar, 2, bar);
    });
  }
}
