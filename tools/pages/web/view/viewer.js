// Joins the replay, the stage, the list, the player and the address.
"use strict";

const TRAIL_LENGTH = 60;
const CLOSE_UP_PIXELS = { shape: 40, parts: 130 }; // half the size of what the view has gone to

/**
 * What the view goes to.
 * @typedef {{bounds: Bounds, point: number[]}} Target
 */

/**
 * @param {ReplayEvent} event
 * @param {Shape[]} sides largest first
 * @returns {Target | undefined}
 */
function targetOfEvent({ self, contact, query }, sides) {
  if (query) {
    const bounds = boundsOfAll([query, { form: query.form, centre: query.stop }]);
    const reach = bounds.reach.map((half) => half + query.within);
    return { bounds: { ...bounds, reach }, point: contact?.point ?? bounds.middle };
  }
  const mover = contact && sides.find(({ name }) => name === self);
  if (mover)
    return { bounds: boundsOf({ form: mover.form, centre: contact.location }), point: contact.point };
  if (sides.length === 0) return contact && { bounds: boundsOfPoints(contact.point), point: contact.point };
  const bounds = boundsOf(sides.filter(({ form }) => form.kind !== "no shape").pop() ?? sides[0]);
  return { bounds, point: contact?.point ?? bounds.middle };
}

/**
 * @param {EventTarget | null} target
 * @returns {target is HTMLElement}
 */
function isTextBox(target) {
  return target instanceof HTMLInputElement && target.type !== "range" && target.type !== "checkbox";
}

/**
 * Whether a key means something to the control that has the focus.
 * @param {EventTarget | null} target
 * @param {string} key
 */
function controlUses(target, key) {
  const navigates = /^(Arrow|Home|End)/.test(key);
  if (target instanceof HTMLSelectElement) return navigates || key === " ";
  if (!(target instanceof HTMLInputElement)) return false;
  return target.type === "checkbox" ? key === " " : target.type !== "range" || navigates;
}

class Viewer {
  /** @param {Film} film */
  constructor(film) {
    const redraw = () => this.redraw();
    this.replay = new Replay(film);
    this.extent = this.replay.extent();
    this.camera = new Camera();
    this.slice = new Slice(this.extent, redraw);
    this.stage = new Stage(this.replay, this.camera, new Relief(this.camera, this.slice, redraw));
    this.details = new Details(this.replay);
    this.list = new EventList(this.replay, (event) => this.choose(event));
    this.player = new Player(film.moments, () => this.showMoment());
    this.address = new Address((wanted, before) => this.open(wanted, before));
    this.filter = byId("filter", HTMLInputElement);
    this.kinds = byId("kinds", HTMLSelectElement);
    this.hideStill = byId("hide-still", HTMLInputElement);
    this.go = byId("go", HTMLInputElement);

    /** @type {Shape[]} */
    this.shapes = [];
    /** @type {Focus | null} */
    this.focus = null;
    /** @type {Picture | null} */
    this.picture = null;
    /** @type {number[] | null} */
    this.pointer = null;
    this.complaint = "";
    this.drawing = 0;
    this.isStale = true;

    this.introduce(film);
    this.listen();
    this.resize();
    this.address.read();
  }

  /** @param {Film} film */
  introduce({ title, trimmed }) {
    const { lives, events, geometries } = this.replay;
    document.title = `${visible(title)} · Overlap`;
    byId("title", HTMLElement).textContent = visible(title);
    byId("summary", HTMLElement).textContent = [
      counted(lives.size, "component"),
      counted(this.player.frameStops.length, "frame"),
      counted(events.length, "event"),
    ].join(" · ");
    Object.assign(byId("trimmed", HTMLElement), { hidden: !trimmed, textContent: `Trimmed: ${trimmed}.` });
    offerKinds(this.kinds, events);
    byId("level-key", HTMLElement).hidden = geometries.length === 0;
    byId("contact-key", HTMLElement).hidden = !events.some((event) => event.contact);
    byId("ground-key", HTMLElement).hidden = !this.replay.moments.some((moment) => moment.stood);
    byId("query-key", HTMLElement).hidden = !events.some((event) => event.query);
  }

  listen() {
    const redraw = () => this.redraw();
    steerCamera(this.stage.canvas, this.camera, {
      moved: redraw,
      hovered: (at) => {
        this.pointer = at;
        this.redraw(false);
      },
      clicked: (at) => this.followShapeAt(at),
    });
    for (const view of Object.keys(VIEWS)) {
      byId(view, HTMLElement).addEventListener("click", () => this.lookFrom(view));
    }
    byId("fit", HTMLElement).addEventListener("click", () => this.fit());
    this.filter.addEventListener("input", () => {
      this.applyFilter();
      this.goToFollowed();
    });
    this.kinds.addEventListener("change", () => this.applyFilter());
    this.hideStill.addEventListener("change", redraw);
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

  /** What the address holds. docs/pages.md describes the fields. */
  state() {
    const { camera, replay } = this;
    const { frame, line, open } = replay.moments[this.player.moment];
    const decimals = clamp(Math.ceil(Math.log10(camera.scale)) + 1, 0, 20);
    const place = [...camera.centre.map((part) => part.toFixed(decimals)), camera.scale.toPrecision(5)];
    return {
      frame,
      line: open ? `${line}` : "",
      id: this.filter.value,
      view: camera.viewName() ?? `${camera.angles.map((angle) => Number(angle.toFixed(1)))}`,
      kind: this.kinds.value,
      event: this.list.chosen ? `${replay.events.indexOf(this.list.chosen)}` : "",
      slice: this.slice.spelling(),
      hide: this.hideStill.checked ? "still" : "",
      at: camera.fitted ? "" : `${place.map(Number)}`,
    };
  }

  /**
   * Where the fields disagree, the one that was just edited wins.
   * @param {URLSearchParams} wanted
   * @param {URLSearchParams} before
   */
  open(wanted, before) {
    const { camera, player, replay } = this;
    /** @param {string} field */
    const isEdited = (field) => wanted.get(field) !== before.get(field);
    const view = wanted.get("view") ?? "";
    const place = numbersIn(wanted.get("at"), 4);
    this.filter.value = wanted.get("id") ?? "";
    this.kinds.value = wanted.get("kind") ?? "";
    if (this.kinds.selectedIndex < 0) this.kinds.value = "";
    this.hideStill.checked = wanted.get("hide") === "still";
    this.slice.restore(wanted.get("slice") ?? "");
    camera.lookFrom(Object.keys(VIEWS).includes(view) ? VIEWS[view] : (numbersIn(view, 2) ?? VIEWS.above));

    const unit = wanted.has("line") && (isEdited("line") || !isEdited("frame")) ? "line" : "frame";
    const number = wanted.get(unit);
    const found = number ? findMoment(replay.moments, unit, number) : undefined;
    // A scene starts empty, so it opens on the last line that only adds to it.
    player.jump(found?.moment ?? player.stops[Math.max(0, player.stopOf(replay.setUpEnd() + 1) - 1)]);
    this.applyFilter();
    const event = replay.events[parseInt(wanted.get("event") ?? "")];
    if (event?.moment === player.moment && this.list.events.includes(event)) this.list.chosen = event;
    this.showMoment();
    this.complaint = found?.complaint ?? "";

    if (place) camera.place(place.slice(0, 3), place[3]);
    else this.fit();
    if (place && isEdited("at")) return;
    if (isEdited("id")) this.goToFollowed();
    this.keepInSight();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (isTextBox(target) && (key === "Enter" || key === "Escape")) {
      event.preventDefault();
      if (key === "Enter" && target === this.go) this.goToTyped();
      if (key === "Enter" && target === this.filter) this.goToFollowed();
      this.go.value = "";
      target.blur();
      return;
    }
    if (target !== this.player.scrub && controlUses(target, key)) return;

    const stride = event.shiftKey ? 10 : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.player.toggle(),
      ArrowLeft: () => this.player.step(-stride),
      ArrowRight: () => this.player.step(stride),
      Home: () => this.player.step(-Infinity),
      End: () => this.player.step(Infinity),
      Escape: () => this.letGo(),
      "+": () => this.camera.zoom(1.5),
      "=": () => this.camera.zoom(1.5),
      "-": () => this.camera.zoom(1 / 1.5),
      "/": () => this.filter.select(),
      f: () => this.fit(),
      g: () => this.go.focus(),
      h: () => this.hideStill.click(),
      s: () => this.slice.follows.click(),
      ...Object.fromEntries(Object.keys(VIEWS).map((view, i) => [i + 1, () => this.lookFrom(view)])),
    };
    const action = actions[key];
    if (!action) return;
    event.preventDefault();
    action();
    this.redraw();
  }

  goToTyped() {
    const [, word = "", number] = this.go.value.match(/^\s*(line|call|frame|:)?(.*)$/i) ?? [];
    if (!number.trim()) return;
    const unit = /line|call|:/i.test(word) ? "line" : "frame";
    const { moment, complaint } = findMoment(this.replay.moments, unit, number.trim());
    this.player.jump(moment ?? this.player.moment);
    this.complaint = complaint;
  }

  /** Forgets the chosen event or, if there is none, the filter. */
  letGo() {
    if (!this.list.chosen) this.filter.value = "";
    this.applyFilter();
  }

  /**
   * The level is all round the other shapes, so a click that misses them does not give up a filter for it.
   * @param {number[]} at
   */
  followShapeAt(at) {
    const shape = this.picture && this.stage.pick(this.picture, at)?.shape;
    if (!shape || (this.focus && isLevelGeometry(shape))) return;
    this.filter.value = visible(this.replay.names[shape.name]);
    this.applyFilter();
  }

  resize() {
    this.camera.width = this.stage.canvas.clientWidth;
    this.camera.height = this.stage.canvas.clientHeight;
    if (this.camera.fitted) this.fit();
    this.redraw();
  }

  fit() {
    this.camera.fit(this.extent);
    this.redraw();
  }

  /** @param {string} view */
  lookFrom(view) {
    this.camera.lookFrom(VIEWS[view]);
    this.resize();
    this.keepInSight();
  }

  applyFilter() {
    this.focus = this.filter.value.trim() ? new Focus(this.replay, this.filter.value) : null;
    const names = this.focus?.names;
    const kind = this.kinds.value;
    const events = this.replay.events.filter(
      (event) => isOfKind(event, kind) && (!names || names.has(event.self) || names.has(event.other)),
    );
    byId("listed", HTMLElement).textContent =
      names?.size === 0 ? "No such id" : counted(events.length, "event");
    this.list.chosen = null;
    this.list.list(events);
    this.list.follow(this.player.firstOnShow(), this.player.moment);
    this.player.drawActivity(events);
    this.redraw();
  }

  /** @param {ReplayEvent} event */
  choose(event) {
    this.list.chosen = event;
    this.player.jump(event.moment);
    const target = this.target();
    if (target) this.camera.reveal(target.bounds, target.point);
  }

  /** The shapes of the chosen event, or else those followed. Largest first. */
  singled() {
    const { chosen } = this.list;
    return chosen ? this.replay.shapesOf(chosen) : (this.focus?.followedAt(this.player.moment) ?? []);
  }

  /** @returns {Target | undefined} */
  target() {
    const singled = this.singled();
    if (this.list.chosen) return targetOfEvent(this.list.chosen, singled);
    if (singled.length === 0) return undefined;
    const bounds = boundsOfAll(singled);
    return { bounds, point: this.focus?.isOneActor ? boundsOf(leaderOf(singled)).middle : bounds.middle };
  }

  goToFollowed() {
    const target = this.target();
    if (target)
      this.camera.goTo(target.bounds, CLOSE_UP_PIXELS[this.singled().length > 1 ? "parts" : "shape"]);
    this.redraw();
  }

  keepInSight() {
    // What never moves cannot get away, and the user may be looking at one corner of it.
    const isStill = !this.list.chosen && this.singled().every((shape) => shape.still);
    const target = isStill ? undefined : this.target();
    if (target) this.camera.keepInSight(target.point);
  }

  showMoment() {
    this.shapes = this.replay.shapesAt(this.player.moment);
    this.complaint = "";
    if (this.list.chosen?.moment !== this.player.moment) this.list.chosen = null;
    this.list.follow(this.player.firstOnShow(), this.player.moment);
    this.keepInSight();
    this.redraw();
  }

  /**
   * However many things change before the screen next refreshes, it is drawn once.
   * @param {boolean} isStale false if only the pointer has moved
   */
  redraw(isStale = true) {
    this.isStale ||= isStale;
    this.drawing ||= requestAnimationFrame(() => {
      this.drawing = 0;
      if (this.isStale || !this.picture) this.draw((this.picture = this.compose()));
      this.isStale = false;
      this.describe(this.picture);
    });
  }

  /** @returns {Picture} */
  compose() {
    const { replay, focus, slice } = this;
    const { moment } = this.player;
    const { chosen } = this.list;
    const singled = this.singled();
    const names = new Set(singled.map(({ name }) => name));
    slice.follow(this.target()?.bounds, this.camera);
    /** @param {Shape} shape */
    const isShown = (shape) => slice.touches(shape) && !(shape.still && this.hideStill.checked);
    const present = singled.filter((shape) => !shape.gone);
    const trailed = chosen
      ? present.filter(({ form }) => form.isRoot)
      : focus?.isOneActor && present.length > 0
        ? [leaderOf(present)]
        : present;
    const footings = chosen ? [] : present.flatMap(({ name }) => footingAt(replay, name, moment) ?? []);
    const met = footings.flatMap(shapesOfFooting).map(({ name }) => name);
    return {
      shapes: this.shapes.filter((shape) => isShown(shape) || (names.has(shape.name) && !isMesh(shape.form))),
      followed: focus?.names ?? null,
      vivid: focus && new Set([...names, ...met, ...focus.vividAt(this.shapes, moment)]),
      singled,
      footings,
      trails: trailed.map(({ name }) => replay.trailAt(name, moment, chosen ? 1 : TRAIL_LENGTH)),
      events: this.list
        .currentEvents()
        .filter(({ query, contact }) =>
          query ? slice.meets([query.centre, query.stop]) : contact && slice.meets([contact.point]),
        ),
      chosen,
    };
  }

  /** @param {Picture} picture */
  draw(picture) {
    this.stage.draw(picture);
    for (const view of Object.keys(VIEWS)) {
      byId(view, HTMLElement).setAttribute("aria-pressed", `${view === this.camera.viewName()}`);
    }
    const notice = this.complaint || (picture.chosen ? "" : this.focus?.describeAbsence(this.player.moment));
    Object.assign(byId("notice", HTMLElement), { hidden: !notice, textContent: notice });
    this.address.write(this.state());
  }

  /** @param {Picture} picture */
  describe(picture) {
    const { details } = this;
    const { moment } = this.player;
    const { singled, chosen } = picture;
    const pointed = this.pointer && this.stage.pick(picture, this.pointer);
    if (pointed) details.show(details.ofPointed(pointed, moment));
    else if (chosen) details.show(details.ofEvent(chosen, singled));
    else if (this.focus?.isOneActor && singled.length > 0) details.show(details.ofActor(singled, moment));
    else details.show(singled.map((shape) => details.ofShape(shape, moment)));
  }
}

new Viewer(/** @type {Film} */ (readPageData()));
