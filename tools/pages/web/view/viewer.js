// Joins the replay, the stage, the list, the player and the address.
"use strict";

const TRAIL_LENGTH = 60;
const CLOSE_UP_PIXELS = { shape: 40, parts: 130 }; // half the size of what the view has gone to

class Viewer {
  /** @param {Film} film */
  constructor(film) {
    const redraw = () => this.redraw();
    this.replay = new Replay(film);
    this.extent = this.replay.extent();
    this.camera = new Camera();
    this.slice = new Slice(this.extent, redraw);
    this.stage = new Stage(this.replay, this.camera, new Relief(this.camera, this.slice, redraw));
    this.details = new Details(this.replay, redraw);
    this.list = new EventList(this.replay, (event) => this.choose(event));
    this.player = new Player(this.replay.timeline, () => this.showMoment());
    this.address = new Address((wanted, before) => this.open(wanted, before));
    this.layers = new Layers(this.replay, film.channels, redraw);
    this.keyboard = new Keyboard();
    this.filter = byId("filter", HTMLInputElement);
    this.kinds = byId("kinds", HTMLSelectElement);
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
  introduce({ title, trimmed, shortfall }) {
    const { lives, events, geometries } = this.replay;
    document.title = `${visible(title)} · Overlap`;
    byId("title", HTMLElement).textContent = visible(title);
    byId("summary", HTMLElement).textContent = [
      counted(lives.size, "component"),
      counted(this.player.frameStops.length, "frame"),
      counted(events.length, "event"),
    ].join(" · ");
    Object.assign(byId("trimmed", HTMLElement), { hidden: !trimmed, textContent: `Trimmed: ${trimmed}.` });
    const banner = `Not the whole run: ${visible(shortfall)}.`;
    Object.assign(byId("shortfall", HTMLElement), { hidden: !shortfall, textContent: banner });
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

  /** What the address holds. docs/commands.md describes the fields. */
  state() {
    const { camera, replay } = this;
    const { frame, line, open } = replay.moments[this.player.moment];
    const decimals = clamp(Math.ceil(Math.log10(camera.scale)) + 1, 0, 20);
    const place = [...camera.centre.map((part) => part.toFixed(decimals)), camera.scale.toPrecision(5)];
    return {
      frame,
      playing: `${replay.timeline.playingOf(this.player.moment) || ""}`,
      line: open ? `${line}` : "",
      id: this.filter.value,
      view: camera.viewName() ?? `${camera.angles.map((angle) => Number(angle.toFixed(1)))}`,
      kind: this.kinds.value,
      event: this.list.chosen ? `${replay.events.indexOf(this.list.chosen)}` : "",
      slice: this.slice.spelling(),
      hide: this.layers.hidden().join(),
      // An id with no place opens close up.
      at: camera.fitted ? (this.focus ? "all" : "") : `${place.map(Number)}`,
    };
  }

  /**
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
    this.layers.restore(wanted.get("hide")?.split(",") ?? []);
    this.slice.restore(wanted.get("slice") ?? "");
    camera.lookFrom(Object.keys(VIEWS).includes(view) ? VIEWS[view] : (numbersIn(view, 2) ?? VIEWS.above));

    const number = wanted.get("event") ?? "";
    const event = /^\d+$/.test(number) ? replay.events[Number(number)] : undefined;
    const found = findAddressed(replay.timeline, wanted, isEdited, event);
    // A scene starts empty, so it opens on the last line that only adds to it.
    player.jump(found.moment ?? player.stops[Math.max(0, player.stopOf(replay.setUpEnd + 1) - 1)]);
    this.applyFilter();
    if (event?.moment === player.moment && this.list.events.includes(event)) this.list.chosen = event;
    this.showMoment();
    const isLost = number && isEdited("event") && !this.list.chosen;
    const loss = isLost ? `Event ${shortened(number, 40)} is not among those listed for this moment.` : "";
    this.complaint = `${found.notice} ${loss}`.trim();

    if (place) camera.place(place.slice(0, 3), place[3]);
    else this.fit();
    if (place ? isEdited("at") : this.list.chosen || (wanted.get("at") === "all" && isEdited("at"))) return;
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
    if (target !== this.player.scrub && this.keyboard.isForControl(event)) return;

    const stride = event.shiftKey ? 10 : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.player.toggle(),
      ArrowLeft: () => this.player.step(-stride),
      ArrowRight: () => this.player.step(stride),
      ArrowUp: () => this.choose(this.list.neighbour(-1)),
      ArrowDown: () => this.choose(this.list.neighbour(1)),
      Home: () => this.player.step(-Infinity),
      End: () => this.player.step(Infinity),
      Escape: () => this.letGo(),
      "+": () => this.camera.zoom(1.5),
      "=": () => this.camera.zoom(1.5),
      "-": () => this.camera.zoom(1 / 1.5),
      "/": () => this.filter.select(),
      f: () => this.fit(),
      g: () => this.go.focus(),
      h: () => this.layers.hideStill.click(),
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
    const { timeline } = this.replay;
    const typed = /^\s*(line|call|frame|:)?\s*(.*?)\s*(?:(?:#|,?\s*playing)\s*(.*))?$/i.exec(this.go.value);
    const [, word = "", number = "", playing = ""] = typed ?? [];
    if (!number) return;
    const isLine = /line|call|:/i.test(word);
    const { moment, notice } = isLine ? timeline.findLine(number) : timeline.findFrame(number, playing);
    this.player.jump(moment ?? this.player.moment);
    this.complaint = notice;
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
    this.details.isOpened = false;
    this.list.list(events);
    this.list.follow(this.player.firstOnShow(), this.player.moment);
    this.player.drawActivity(events);
    this.redraw();
  }

  /** @param {ReplayEvent | undefined} event */
  choose(event) {
    if (!event) return;
    this.list.chosen = event;
    this.player.jump(event.moment);
    const target = this.target();
    if (target) this.camera.reveal(target);
  }

  /** The shapes of the chosen event, or else those followed. Largest first. */
  singled() {
    const { chosen } = this.list;
    if (!chosen) return this.focus?.followedAt(this.player.moment) ?? [];
    return pastSideOf(this.replay, chosen) ?? this.replay.shapesOf(chosen);
  }

  /** @returns {Target | undefined} */
  target() {
    const singled = this.singled();
    if (this.list.chosen) return targetOfEvent(this.list.chosen, singled, this.extent);
    if (singled.length === 0) return undefined;
    const bounds = boundsOfAll(singled);
    return targetAt(bounds, this.focus?.isOneActor ? boundsOf(leaderOf(singled)).middle : bounds.middle);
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
    const { chosen } = this.list;
    const seen = chosen && shapesSeenBy(replay, chosen);
    const shapes = seen ?? this.shapes;
    const pastStep = seen && replay.timeline.stepBy(chosen.query?.at?.frame ?? "", chosen.moment);
    const moment = pastStep ?? this.player.moment;
    const singled = this.singled();
    const names = new Set(singled.map(({ name }) => name));
    slice.follow(this.target(), this.camera);
    const { showsShape, showsMark } = this.layers.tests();
    /** @param {Shape} shape */
    const isShown = (shape) =>
      (slice.touches(shape) && showsShape(shape)) || (names.has(shape.name) && !isMesh(shape.form));
    const events = this.list
      .currentEvents()
      .filter(showsMark)
      .filter(({ query, contact }) =>
        query ? slice.meets([query.centre, query.stop]) : contact && slice.meets([contact.point]),
      );
    const present = singled.filter((shape) => !shape.gone);
    const trailed = chosen
      ? present.filter(({ form }) => form.isRoot)
      : focus?.isOneActor && present.length > 0
        ? [leaderOf(present)]
        : present;
    const footings = chosen ? [] : present.flatMap(({ name }) => footingAt(replay, name, moment) ?? []);
    const met = footings.flatMap(shapesOfFooting).map(({ name }) => name);
    return {
      shapes: shapes.filter(isShown),
      followed: focus?.names ?? null,
      vivid: focus && new Set([...names, ...met, ...focus.vividAt(shapes, moment)]),
      singled,
      footings,
      trails: (seen ? [] : trailed).map(({ name }) =>
        replay.lifeOf(name).trailAt(moment, chosen ? 1 : TRAIL_LENGTH),
      ),
      events,
      recalled: chosen
        ? []
        : events.flatMap((event) => pastSideOf(replay, event) ?? []).filter(({ still }) => !still),
      chosen,
      moment,
      remark: chosen ? remarkOnPast(chosen, Boolean(seen)) : (focus?.describeAbsence(moment) ?? ""),
    };
  }

  /** @param {Picture} picture */
  draw(picture) {
    this.stage.draw(picture);
    for (const view of Object.keys(VIEWS)) {
      byId(view, HTMLElement).setAttribute("aria-pressed", `${view === this.camera.viewName()}`);
    }
    const notice = this.complaint || picture.remark;
    Object.assign(byId("notice", HTMLElement), { hidden: !notice, textContent: notice });
    this.address.write(this.state());
  }

  /** @param {Picture} picture */
  describe(picture) {
    const { details } = this;
    const { singled, chosen, moment } = picture;
    const pointed = this.pointer && this.stage.pick(picture, this.pointer);
    if (pointed) details.show(details.ofPointed(pointed, moment));
    else if (chosen) details.show(details.ofEvent(chosen, singled, moment));
    else if (this.focus?.isOneActor && singled.length > 0) details.show(details.ofActor(singled, moment));
    else details.show(singled.map((shape) => details.ofShape(shape, moment)));
  }
}

new Viewer(/** @type {Film} */ (readPageData()));
