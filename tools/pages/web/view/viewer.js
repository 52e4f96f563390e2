// Joins the replay, the stage, the list and the player.
"use strict";

/** @type {Record<string, number[]>} each button's axes: across, then up */
const PLANES = { above: [0, 1], side: [0, 2], front: [1, 2] };
const MOST_FOLLOWED = 12; // filtered shapes that get an outline and a trail
const TRAIL_LENGTH = 60;
const MOST_NAMED_LINKS = 12;

/** @param {ReplayEvent} event */
function isActorLink({ kind }) {
  return kind === "actor_begin" || kind === "actor_end";
}

/** @param {Form} form */
function describeForm({ kind, core, margin, turned, solid }) {
  /** @type {Record<string, string>} */
  const sizes = {
    box: ` [${core.join(", ")}]`,
    sphere: ` ${margin}`,
    capsule: ` [${margin}, ${Number((margin + core[2]).toPrecision(12))}]`,
  };
  if (!sizes[kind]) return kind;
  return `${kind}${sizes[kind]}${turned && kind !== "sphere" ? ", rotated" : ""}${solid ? "" : ", not solid"}`;
}

class Viewer {
  /** @param {Recording} recording */
  constructor(recording) {
    this.replay = new Replay(recording);
    this.extents = [0, 1, 2].map((axis) => this.replay.extent(axis));
    this.camera = new Camera();
    this.stage = new Stage(byId("stage", HTMLCanvasElement), this.camera, recording.names);
    this.list = new EventList(this.replay, (event) => this.choose(event));
    this.player = new Player(recording.moments, () => this.showMoment());
    this.filter = byId("filter", HTMLInputElement);
    this.actorEvents = byId("actor-events", HTMLInputElement);

    /** @type {Shape[]} */
    this.shapes = [];
    /** @type {Set<number> | null} */
    this.matches = null;
    /** @type {number[] | null} */
    this.pointer = null;
    this.drawing = 0;

    this.introduce(recording);
    this.listen();
    this.resize();
    this.openAt(new URLSearchParams(location.hash.slice(1)));
  }

  /** @param {Recording} recording */
  introduce({ title, trimmed }) {
    document.title = `${visible(title)} · Overlap`;
    byId("title", HTMLElement).textContent = visible(title);
    byId("summary", HTMLElement).textContent = [
      counted(this.replay.lives.size, "component"),
      counted(this.player.frameStops.length, "frame"),
      counted(this.replay.events.length, "event"),
    ].join(" · ");
    Object.assign(byId("trimmed", HTMLElement), { hidden: !trimmed, textContent: `Trimmed: ${trimmed}.` });
  }

  listen() {
    const redraw = () => this.redraw();
    steerCamera(this.stage.canvas, this.camera, {
      moved: redraw,
      hovered: (at) => {
        this.pointer = at;
        this.redraw();
      },
      clicked: (at) => {
        const shape = this.stage.pick(this.shapes, at);
        this.filter.value = shape ? visible(this.replay.names[shape.name]) : "";
        this.applyFilter();
      },
    });
    for (const plane of Object.keys(PLANES)) {
      byId(plane, HTMLElement).addEventListener("click", () => this.lookFrom(plane));
    }
    byId("fit", HTMLElement).addEventListener("click", () => this.fit());
    this.filter.addEventListener("input", () => this.applyFilter());
    this.actorEvents.addEventListener("change", () => this.applyFilter());
    this.player.pace.addEventListener("change", () => {
      this.player.choosePace();
      this.player.drawActivity(this.list.events);
      this.player.step(0);
    });
    addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.resize()).observe(this.stage.canvas);
    new ResizeObserver(() => this.player.drawActivity(this.list.events)).observe(
      byId("timeline", HTMLElement),
    );
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  /** @param {URLSearchParams} wanted from the address: #frame=120&id=hero&view=side */
  openAt(wanted) {
    const { moments } = this.replay;
    const { stops, frameStops } = this.player;
    const frame = wanted.get("frame");
    // A scene starts empty, so it opens on the last line that only adds to it.
    const setUpEnd = this.setUpEnd();
    const built = countBefore(stops, (stop) => stop > setUpEnd) - 1;
    const asked =
      frame === null ? undefined : frameStops.find((stop) => Number(moments[stop].frame) >= Number(frame));
    this.filter.value = wanted.get("id") ?? "";
    this.lookFrom(Object.keys(PLANES).find((plane) => plane === wanted.get("view")) ?? "above");
    this.player.show(asked ?? stops[Math.max(0, built)]);
    this.applyFilter();
  }

  /** The last of the opening moments in which components are only created. */
  setUpEnd() {
    const seen = new Set();
    const first = this.replay.moments.findIndex(({ line, gone, moved = [], formed = [] }) => {
      const names = [...moved.filter((_, i) => i % 4 === 0), ...formed.filter((_, i) => i % 12 === 0)];
      const changes = line === undefined || gone || names.some((name) => seen.has(name));
      for (const name of names) seen.add(name);
      return changes;
    });
    return (first < 0 ? this.replay.moments.length : first) - 1;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { target, key } = event;
    const typing = target === this.filter || target instanceof HTMLSelectElement;
    const ticking = key === " " && target === this.actorEvents;
    if (typing || ticking || event.ctrlKey || event.metaKey || event.altKey) return;
    const stride = event.shiftKey ? 10 : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.player.toggle(),
      ArrowLeft: () => this.player.step(-stride),
      ArrowRight: () => this.player.step(stride),
      Home: () => this.player.step(-Infinity),
      End: () => this.player.step(Infinity),
      "+": () => this.camera.zoom(1.5),
      "=": () => this.camera.zoom(1.5),
      "-": () => this.camera.zoom(1 / 1.5),
      "/": () => this.filter.focus(),
      f: () => this.fit(),
      1: () => this.lookFrom("above"),
      2: () => this.lookFrom("side"),
      3: () => this.lookFrom("front"),
    };
    const action = actions[key];
    if (!action) return;
    event.preventDefault();
    action();
    this.redraw();
  }

  resize() {
    this.camera.width = this.stage.canvas.clientWidth;
    this.camera.height = this.stage.canvas.clientHeight;
    if (this.camera.fitted) this.fit();
    this.redraw();
  }

  fit() {
    this.camera.fit(this.extents);
    this.redraw();
  }

  /** @param {string} chosen */
  lookFrom(chosen) {
    for (const plane of Object.keys(PLANES)) {
      byId(plane, HTMLElement).setAttribute("aria-pressed", `${plane === chosen}`);
    }
    [this.camera.across, this.camera.up] = PLANES[chosen];
    this.resize();
    this.revealSingled();
  }

  applyFilter() {
    const matches = (this.matches = this.filter.value ? this.replay.namesMatching(this.filter.value) : null);
    const withActors = this.actorEvents.checked;
    const events = this.replay.events.filter(
      (event) =>
        (withActors || !isActorLink(event)) &&
        (!matches || matches.has(event.self) || matches.has(event.other)),
    );
    byId("listed", HTMLElement).textContent =
      matches?.size === 0 ? "No such id" : counted(events.length, "event");
    this.list.chosen = null;
    this.list.list(events);
    this.player.drawActivity(events);
    this.showMoment();
    this.revealSingled();
  }

  /** @param {ReplayEvent} event */
  choose(event) {
    this.list.chosen = event;
    this.player.jump(event.moment);
    this.revealSingled();
  }

  /** The shapes of the chosen event, or else the filter's if they are few. Largest first. */
  singled() {
    const { chosen } = this.list;
    if (chosen) {
      const ofActors = isActorLink(chosen) || chosen.other < 0;
      const sides = [chosen.self, chosen.other];
      return this.shapes.filter((shape) => sides.includes(ofActors ? shape.form.actor : shape.name));
    }
    const filtered = this.shapes.filter((shape) => this.matches?.has(shape.name));
    return filtered.length <= MOST_FOLLOWED ? filtered : [];
  }

  revealSingled() {
    const smallest = this.singled().pop();
    if (smallest) this.camera.reveal(smallest);
    this.redraw();
  }

  showMoment() {
    this.shapes = this.replay.shapesAt(this.player.moment);
    if (this.list.chosen?.moment !== this.player.moment) this.list.chosen = null;
    this.list.follow(this.player.firstOnShow(), this.player.moment);
    this.redraw();
  }

  /** However many things change before the screen next refreshes, it is drawn once. */
  redraw() {
    this.drawing ||= requestAnimationFrame(() => {
      this.drawing = 0;
      this.draw();
    });
  }

  draw() {
    const { replay, matches } = this;
    const { moment } = this.player;
    const first = this.player.firstOnShow();
    const singled = this.singled();
    const components = [...(matches ?? [])].filter((name) => replay.lives.has(name));
    this.stage.draw({
      shapes: this.shapes,
      vivid: matches && new Set([...matches, ...components.flatMap((name) => replay.linksAt(name, moment))]),
      singled,
      trails: singled.map((shape) => replay.trailAt(shape.name, moment, TRAIL_LENGTH)),
      contacts: replay.eventsBetween(first, moment).flatMap(({ contact }) => (contact ? [contact] : [])),
    });
    const pointed = this.pointer && this.stage.pick(this.shapes, this.pointer);
    this.describe(pointed ? [pointed] : singled.slice(-2));
  }

  /** @param {Shape[]} shapes */
  describe(shapes) {
    /** @param {number} name */
    const named = (name) => element("bdi", "", shortened(this.replay.names[name], 80));
    const paragraphs = shapes.map(({ name, form, centre }) => {
      const links = this.replay.linksAt(name, this.player.moment);
      const listed = links
        .slice(0, MOST_NAMED_LINKS)
        .flatMap((other, i) => [i ? ", " : "overlaps ", named(other)]);
      if (links.length > MOST_NAMED_LINKS) listed.push(` and ${links.length - MOST_NAMED_LINKS} more`);
      return element(
        "div",
        "",
        element("b", "", named(name)),
        ...(form.actor === name ? [] : [" of ", named(form.actor)]),
        ` ${describeForm(form)} at [${centre.join(", ")}]`,
        element("div", "faint", ...listed),
      );
    });
    const details = byId("details", HTMLElement);
    details.hidden = shapes.length === 0;
    details.replaceChildren(...paragraphs);
  }
}

new Viewer(/** @type {Recording} */ (readPageData()));
