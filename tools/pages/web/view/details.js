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
      : counted(geometry.triangleCount, "triangle");
  return `${name} of ${size},${core.every((part) => part === 1) ? "" : ` scaled by ${listText(core)},`}`;
}

/**
 * A geometry's points may be anywhere about its origin, so that alone says little.
 * @param {Placed} placed
 */
function describePlaced(placed) {
  const { form, centre } = placed;
  if (!form.geometry) return `${describeForm(form)} at ${listText(centre)}`;
  const { middle, reach } = boundsOf(placed);
  const decimals = clamp(4 - Math.floor(Math.log10(sizeOf(form))), 0, 12);
  /** @param {number} part */
  const rounded = (part) => Number(part.toFixed(decimals));
  const size = reach.map((half) => rounded(2 * half)).join(" × ");
  return `${describeForm(form)} ${size} around ${listText(middle.map(rounded))}, with its origin at ${listText(centre)}`;
}

class Details {
  /**
   * @param {Replay} replay
   * @param {() => void} changed
   */
  constructor(replay, changed) {
    this.replay = replay;
    this.changed = changed;
    this.panel = byId("details", HTMLElement);
    this.isOpened = false; // long lists are given whole
  }

  /**
   * The first few of some items, and a button for the rest.
   * @template T
   * @param {T[]} items
   * @param {(item: T, index: number) => (Node | string)[]} spell
   */
  few(items, spell) {
    const list = element("span", "");
    const most = this.isOpened ? items.length : MOST_NAMED_LINKS;
    items.slice(0, most).forEach((item, i) => list.append(...spell(item, i)));
    if (items.length <= most) return list;
    const button = element("button", "", `and ${items.length - most} more`);
    button.addEventListener("click", () => {
      this.isOpened = true;
      this.changed();
    });
    list.append(" ", button);
    return list;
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
    const listed = this.few(names, (name, i) => [i ? ", " : "overlaps ", this.named(name)]);
    return element("div", "faint", listed);
  }

  /** @param {Footing} footing */
  ofFooting({ ground, triangle, crushed, obstacles }) {
    /** @param {boolean} penetrating */
    const listed = (penetrating) =>
      this.few(
        obstacles.filter(({ contact }) => contact.penetrating === penetrating),
        ({ name, contact }, i) => [i ? "; " : " by ", ...this.part(name, contact.triangle)],
      );
    const [blockers, crushers] = [listed(false), listed(true)];
    return [
      element("div", "", "stands on ", ...(ground ? this.part(ground.name, triangle) : ["nothing"])),
      ...(blockers.hasChildNodes() ? [element("div", "", "blocked", blockers)] : []),
      ...(crushed ? [element("div", "", element("b", "", "crushed"), crushers)] : []),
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
      ` ${describePlaced({ form, centre })}${state}`,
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
    const linked = rest.filter((shape) => shape.linked);
    const heading = `The root of an actor with ${counted(shapes.length, "component")}:`;
    return [
      ...(rest.length > 0 && root.form.isRoot ? [element("div", "faint", heading)] : []),
      this.ofShape(root, moment),
      this.few(linked, (shape) => [this.ofShape(shape, moment)]),
    ];
  }

  /**
   * @param {ReplayEvent} event
   * @param {Shape[]} sides largest first
   * @param {number} moment that they are of
   */
  ofEvent(event, sides, moment) {
    const { kind, self, other, contact, query } = event;
    /** @type {string[]} */
    const facts = [];
    if (query) {
      const asker = sizeOf(query.form) === 0 ? (kind === "cast" ? "ray" : "point") : describeForm(query.form);
      const start = listText(query.centre);
      facts.push(
        kind === "cast"
          ? `${asker} from ${start} to ${listText(query.goal)}`
          : `${asker} at ${start}, within ${query.within}`,
        ...(query.at ? [`asked of ${describeInstant(query.at)}`] : []),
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
      this.few(sides, (shape) => [this.ofShape(shape, moment)]),
      ...unseen.map((side) =>
        element("div", "faint", this.named(side), " was destroyed in the moment that it was created."),
      ),
    ];
  }
}
