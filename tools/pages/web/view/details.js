// The words and numbers about what is pointed at, chosen or followed.
"use strict";

const MOST_NAMED_LINKS = 12;

/** @param {number[]} numbers */
function listText(numbers) {
  return `[${numbers.map((number) => Number(number.toPrecision(12))).join(", ")}]`;
}

/**
 * In the words of a scene.
 * @param {Form} form
 */
function describeForm({ kind, geometry, core, margin, turned }) {
  /** @type {Record<string, string>} */
  const sizes = { box: listText(core), sphere: `${margin}`, capsule: listText([margin, margin + core[2]]) };
  const name = turned && kind !== "sphere" ? `rotated ${kind}` : kind;
  if (!geometry) return sizes[kind] ? `${name} ${sizes[kind]}` : kind;
  const size =
    kind === "hull"
      ? counted(geometry.vertices.length / 3, "point")
      : counted(geometry.triangles.length / 3, "triangle");
  return `${name} of ${size}${core.every((part) => part === 1) ? "" : `, scaled by ${listText(core)},`}`;
}

class Details {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.panel = byId("details", HTMLElement);
  }

  /**
   * Leaves the panel alone if nothing in it changes, so that its text can be selected.
   * @param {HTMLElement[]} paragraphs
   */
  show(paragraphs) {
    const text = paragraphs.map((paragraph) => paragraph.textContent).join("");
    if (text !== this.panel.textContent) this.panel.replaceChildren(...paragraphs);
  }

  /** @param {number} name */
  named(name) {
    return element("bdi", "", this.replay.shortName(name, 120));
  }

  /** @param {number[]} names */
  overlaps(names) {
    const listed = names
      .slice(0, MOST_NAMED_LINKS)
      .flatMap((name, i) => [i ? ", " : "overlaps ", this.named(name)]);
    if (names.length > MOST_NAMED_LINKS) listed.push(` and ${names.length - MOST_NAMED_LINKS} more`);
    return element("div", "faint", ...listed);
  }

  /** @param {Footing} footing */
  ofFooting({ ground, triangle, crushed, obstacles }) {
    /** @param {boolean} penetrating */
    const listed = (penetrating) =>
      obstacles
        .filter(({ contact }) => contact.penetrating === penetrating)
        .slice(0, MOST_NAMED_LINKS)
        .flatMap(({ name, contact }, i) => [i ? "; " : " by ", ...this.part(name, contact.triangle)]);
    const [blockers, crushers] = [listed(false), listed(true)];
    return [
      element("div", "", "stands on ", ...(ground ? this.part(ground.name, triangle) : ["nothing"])),
      ...(blockers.length > 0 ? [element("div", "", "blocked", ...blockers)] : []),
      ...(crushed ? [element("div", "", element("b", "", "crushed"), ...crushers)] : []),
    ];
  }

  /**
   * @param {number} name
   * @param {number} triangle or -1
   */
  part(name, triangle) {
    return [this.named(name), ...(triangle < 0 ? [] : [`, triangle ${triangle}`])];
  }

  /**
   * @param {Shape} shape
   * @param {number} moment
   */
  ofShape({ name, form, centre, gone }, moment) {
    const state = gone
      ? ", when last seen before it was destroyed"
      : form.solid || form.kind === "no shape"
        ? ""
        : ", not solid";
    const footing = gone ? undefined : footingAt(this.replay, name, moment);
    return element(
      "div",
      "",
      element("b", "", this.named(name)),
      ...(form.actor === name ? [] : [" of ", this.named(form.actor)]),
      ` ${describeForm(form)} at ${listText(centre)}${state}`,
      this.overlaps(gone ? [] : this.replay.linksAt(name, moment)),
      ...(footing ? this.ofFooting(footing) : []),
    );
  }

  /**
   * @param {Pointed} pointed
   * @param {number} moment
   */
  ofPointed({ shape, point, triangle = -1 }, moment) {
    const place =
      point && `The pointer is ${triangle < 0 ? "" : `on triangle ${triangle}, `}near ${listText(point)}.`;
    return [this.ofShape(shape, moment), ...(place ? [element("div", "faint", place)] : [])];
  }

  /**
   * The root, then what the other parts overlap.
   * @param {Shape[]} shapes
   * @param {number} moment
   */
  ofActor(shapes, moment) {
    const root = leaderOf(shapes);
    const rest = shapes.filter((shape) => shape !== root);
    const linked = rest.filter((shape) => shape.linked).slice(0, MOST_NAMED_LINKS);
    const heading = `The root of an actor with ${counted(shapes.length, "component")}:`;
    return [
      ...(rest.length > 0 && root.form.isRoot ? [element("div", "faint", heading)] : []),
      ...[root, ...linked].map((shape) => this.ofShape(shape, moment)),
    ];
  }

  /**
   * @param {ReplayEvent} event
   * @param {Shape[]} sides largest first
   */
  ofEvent(event, sides) {
    const { kind, self, other, contact, query, moment } = event;
    /** @type {string[]} */
    const facts = [];
    if (query) {
      const asker =
        query.form.kind === "no shape" ? (kind === "cast" ? "ray" : "point") : describeForm(query.form);
      const start = listText(query.centre);
      facts.push(
        kind === "cast"
          ? `${asker} from ${start} to ${listText(query.goal)}`
          : `${asker} at ${start}, within ${query.within}`,
      );
    }
    if (contact) {
      const amounts = [
        `${kind === "near" ? "gap" : "time"} ${contact.amount}`,
        ...(contact.triangle < 0 ? [] : [`triangle ${contact.triangle}`]),
        ...(contact.penetrating ? ["penetrating"] : []),
      ];
      facts.push(
        `point ${listText(contact.point)}`,
        `normal ${listText(contact.normal)}`,
        amounts.join(", "),
      );
    }
    const unseen = [query ? -1 : self, other].filter(
      (side) => side >= 0 && !sides.some(({ name, form }) => name === side || form.actor === side),
    );
    const second = other >= 0 ? [" · ", this.named(other)] : query ? [" found nothing"] : [];
    return [
      element(
        "div",
        "",
        element("span", `kind ${kind}`, kind),
        " ",
        this.named(self),
        ...second,
        ...flagsOf(event).map((flag) => `, ${flag}`),
        ...facts.map((fact) => element("div", "", fact)),
      ),
      ...sides.slice(-MOST_NAMED_LINKS).map((shape) => this.ofShape(shape, moment)),
      ...unseen.map((side) =>
        element("div", "faint", this.named(side), " was destroyed in the moment that it was created."),
      ),
    ];
  }
}
