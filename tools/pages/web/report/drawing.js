// What every chart is made of. A chart is a whole SVG document, so that it can be saved as it is.
"use strict";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const WIDE_CHART = 1000;
const NARROW_CHART = 494;
const CHART_MARGIN = 16;
const FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
const FONT_SIZE = 13;
const FONT_LEEWAY = 1.05; // a saved chart may be shown in a wider font
const TONES = { paper: "#ffffff", ink: "#1c2330", faint: "#5f6b7c", rule: "#dfe3e9" };

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {{title: string, note: string, source: string}} Caption `source` goes at the foot */
/** @typedef {{label: string, colour: string, dashed?: boolean, hollow?: boolean}} Key */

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

/**
 * @param {number} x
 * @param {number} y
 * @param {string} colour
 * @param {...Node} children
 */
function ringMark(x, y, colour, ...children) {
  return mark(
    "circle",
    { cx: x, cy: y, r: 4, ...tone("paper"), stroke: colour, "stroke-width": 1.5 },
    ...children,
  );
}

/** @param {string} text */
function tooltip(text) {
  return mark("title", {}, visible(text));
}

const ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas", "").getContext("2d"));

/**
 * @param {string} text
 * @param {Attributes} [style]
 */
function textWidth(text, style = {}) {
  ruler.font = `${style["font-weight"] ?? 400} ${style["font-size"] ?? FONT_SIZE}px ${FONT}`;
  return FONT_LEEWAY * ruler.measureText(visible(text)).width;
}

/**
 * Breaks text into lines, between words where it can.
 * @param {string} text
 * @param {number} width
 * @param {Attributes} style
 */
function wrapped(text, width, style) {
  const pieces = (visible(text).match(/\s*\S+/gu) ?? []).flatMap((word) =>
    textWidth(word, style) > width ? [...word] : word,
  );
  /** @type {string[]} */
  const lines = [];
  for (const piece of pieces) {
    const last = lines.length - 1;
    if (last >= 0 && textWidth(lines[last] + piece, style) <= width) lines[last] += piece;
    else lines.push(piece.trimStart());
  }
  return lines;
}

/** A column of labels. One that is too long keeps the part that tells it from the rest. */
class LabelColumn {
  /**
   * @param {string[]} labels
   * @param {number} widest pixels
   * @param {Attributes} [style]
   */
  constructor(labels, widest, style = {}) {
    this.style = style;
    this.width = labels.reduce((most, label) => clamp(textWidth(label, style), most, widest), 0);
    this.shorten = shortenerAmong(distinct(labels));
  }

  /** @param {string} label */
  fitted(label) {
    let cut = visible(label);
    for (let most = Math.min(cut.length, this.width / 4); textWidth(cut, this.style) > this.width; most--) {
      cut = this.shorten(label, most);
    }
    return cut;
  }

  /**
   * @param {number} x where it ends
   * @param {number} y
   * @param {string} label
   * @param {Attributes} [style]
   */
  mark(x, y, label, style) {
    const cut = this.fitted(label);
    const made = textMark(x, y, cut, { "text-anchor": "end", ...this.style, ...style });
    if (cut !== label) made.append(tooltip(label));
    return made;
  }
}

/** Marks laid out from the top down. `top` is where the next ones go. */
class Sheet {
  /**
   * @param {number} width
   * @param {Caption} caption
   */
  constructor(width, { title, note, source }) {
    this.width = width;
    this.source = source;
    this.top = 22;
    this.svg = mark(
      "svg",
      { role: "img", "font-family": FONT, "font-size": FONT_SIZE },
      tooltip(title),
      mark("rect", { width: "100%", height: "100%", rx: 8, ...tone("paper") }),
    );
    this.svg.setAttributeNS("http://www.w3.org/2000/xmlns/", "xmlns", SVG_NAMESPACE);
    this.addText(title, 15, { "font-weight": 600 });
    this.addText(note, 12, tone("faint"));
    this.top += 4;
  }

  /**
   * @param {string} text
   * @param {number} size of its font
   * @param {Attributes} style
   */
  addText(text, size, style) {
    for (const line of wrapped(text, this.width - 2 * CHART_MARGIN, { "font-size": size, ...style })) {
      this.add(textMark(CHART_MARGIN, this.top, line, { "font-size": size, ...style }));
      this.top += size + 5;
    }
  }

  /** @param {...Node} marks */
  add(...marks) {
    this.svg.append(...marks);
  }

  /** @param {Key[]} keys */
  addLegend(keys) {
    let x = CHART_MARGIN;
    const font = { "font-size": 12 };
    const labels = new LabelColumn(
      keys.map((key) => key.label),
      NARROW_CHART - 2 * CHART_MARGIN - 20,
      font,
    );
    for (const { label, colour, dashed, hollow } of keys) {
      const text = labels.fitted(label);
      const width = 36 + textWidth(text, font);
      if (x > CHART_MARGIN && x + width > this.width) [x, this.top] = [CHART_MARGIN, this.top + 18];
      const y = this.top + 4;
      const style = { "stroke-width": dashed ? 2 : 8, "stroke-dasharray": dashed ? "5 4" : "none" };
      this.add(
        hollow
          ? ringMark(x + 7, y, colour)
          : mark("line", { x1: x, x2: x + 14, y1: y, y2: y, stroke: colour, ...style }),
        textMark(x + 20, y, text, font),
      );
      x += width;
    }
    this.top += 24;
  }

  finish() {
    this.top += 10;
    this.addText(this.source, 11, tone("faint"));
    const height = Math.ceil(this.top);
    this.svg.setAttribute("width", `${this.width}`);
    this.svg.setAttribute("height", `${height}`);
    this.svg.setAttribute("viewBox", `0 0 ${this.width} ${height}`);
    return this.svg;
  }
}
