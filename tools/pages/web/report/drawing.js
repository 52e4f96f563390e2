// What every chart is made of. A chart is a whole SVG document, so that it can be saved as it is.
"use strict";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const WIDE_CHART = 1000;
const NARROW_CHART = 494;
const CHART_MARGIN = 16;
const CHARACTER_PIXELS = 7; // a generous mean, since a saved chart's font is not known
const TONES = { paper: "#ffffff", ink: "#1c2330", faint: "#5f6b7c", rule: "#dfe3e9" };

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {{title: string, note: string}} Caption */
/** @typedef {{label: string, colour: string, dashed?: boolean}} Key */

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
function mark(tag, attributes, ...children) {
  const made = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, `${typeof value === "number" ? Number(value.toFixed(1)) : value}`);
  }
  made.append(...children);
  return made;
}

/** @param {keyof TONES} name */
function tone(name) {
  return { class: name, fill: TONES[name] };
}

/**
 * @param {number} x
 * @param {number} y of its middle
 * @param {string} text
 * @param {Attributes} [style]
 */
function textMark(x, y, text, style) {
  return mark("text", { x, y: y + 4.5, ...tone("ink"), ...style }, visible(text));
}

/** @param {string} text */
function tooltip(text) {
  return mark("title", {}, visible(text));
}

/**
 * Text that ends at `x`, and is cut to fit `room` pixels.
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {number} room
 * @param {Attributes} [style]
 */
function labelMark(x, y, text, room, style) {
  const cut = shortened(text, Math.floor(room / CHARACTER_PIXELS));
  const made = textMark(x, y, cut, { "text-anchor": "end", ...style });
  if (cut !== text) made.append(tooltip(text));
  return made;
}

/**
 * The room for a column of labels.
 * @param {string[]} labels
 * @param {number} longest characters
 */
function labelRoom(labels, longest = 36) {
  return CHARACTER_PIXELS * labels.reduce((most, label) => clamp(visible(label).length, most, longest), 4);
}

/** Marks laid out from the top down. `top` is where the next ones go. */
class Sheet {
  /**
   * @param {number} width
   * @param {Caption} caption
   */
  constructor(width, { title, note }) {
    const fitting = Math.floor((width - 2 * CHART_MARGIN) / 6);
    this.width = width;
    this.top = 62;
    this.svg = mark(
      "svg",
      { role: "img", "font-family": "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif", "font-size": 13 },
      tooltip(title),
      mark("rect", { width: "100%", height: "100%", rx: 8, ...tone("paper") }),
      textMark(CHART_MARGIN, 22, shortened(title, fitting * 0.7), { "font-size": 15, "font-weight": 600 }),
      textMark(CHART_MARGIN, 42, shortened(note, fitting), { "font-size": 12, ...tone("faint") }),
    );
    this.svg.setAttributeNS("http://www.w3.org/2000/xmlns/", "xmlns", SVG_NAMESPACE);
  }

  /** @param {...Node} marks */
  add(...marks) {
    this.svg.append(...marks);
  }

  /** @param {Key[]} keys */
  addLegend(keys) {
    let x = CHART_MARGIN;
    for (const { label, colour, dashed } of keys) {
      const text = shortened(label, 60);
      const width = 36 + text.length * (CHARACTER_PIXELS - 0.5);
      if (x > CHART_MARGIN && x + width > this.width) [x, this.top] = [CHART_MARGIN, this.top + 18];
      const y = this.top + 4;
      const style = { "stroke-width": dashed ? 2 : 8, "stroke-dasharray": dashed ? "5 4" : "none" };
      this.add(
        mark("line", { x1: x, x2: x + 14, y1: y, y2: y, stroke: colour, ...style }),
        textMark(x + 20, y, text, { "font-size": 12 }),
      );
      x += width;
    }
    this.top += 24;
  }

  finish() {
    const height = Math.ceil(this.top + CHART_MARGIN / 2);
    this.svg.setAttribute("width", `${this.width}`);
    this.svg.setAttribute("height", `${height}`);
    this.svg.setAttribute("viewBox", `0 0 ${this.width} ${height}`);
    return this.svg;
  }
}
