// Lines against two axes.
"use strict";

const PLOT_HEIGHT = 200;
const MOST_DOTS = 40;

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {Figure} [low] the ends of its interval
 * @property {Figure} [high]
 * @property {string} [text]
 * @property {boolean} [hollow] it is left off its line
 */

/** @typedef {Key & {points: Point[]}} Line */
/** @typedef {{label: string, logarithmic?: boolean, whole?: boolean}} AxisOptions */

/**
 * @param {number[]} values
 * @param {AxisOptions} options
 * @returns {{ticks: number[], share: (value: number) => number}} `share` runs from 0 to 1 along the axis
 */
function makeAxis(values, { logarithmic, whole }) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  if (logarithmic && least > 0 && most > least) return logarithmicAxis(least, most);

  const start = whole && most > least ? least : 0;
  const step = Math.max(roundStep((most - start || 1) / 6), whole ? 1 : 0);
  const end = (whole ? most : Math.ceil(most / step) * step) || step;
  const first = Math.ceil(start / step);
  const ticks = Array.from(
    { length: Math.floor(end / step + 1e-9) - first + 1 },
    (_, i) => (first + i) * step,
  );
  return { ticks, share: (value) => (value - start) / (end - start) };
}

/**
 * @param {number} least
 * @param {number} most
 */
function logarithmicAxis(least, most) {
  const decades = Math.log10(most / least);
  const start = Math.log10(least) - 0.04 * decades;
  const factors = decades > 2.5 ? [1] : decades > 0.7 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  /** @param {number} value */
  const share = (value) => (Math.log10(value) - start) / (1.08 * decades);
  const ticks = Array.from({ length: Math.ceil(decades) + 3 }, (_, i) => 10 ** (Math.floor(start) + i))
    .flatMap((power) => factors.map((factor) => factor * power))
    .filter((tick) => share(tick) >= 0 && share(tick) <= 1);
  return { ticks: ticks.length > 1 ? ticks : [least, most], share };
}

/**
 * Leaves out each tick whose label would meet the one before.
 * @param {number[]} ticks
 * @param {(tick: number) => number} placeOf
 * @param {(tick: number) => number} roomFor
 */
function spacedTicks(ticks, placeOf, roomFor) {
  let last = ticks[0];
  return ticks.filter((tick, i) => {
    if (i > 0 && Math.abs(placeOf(tick) - placeOf(last)) < (roomFor(tick) + roomFor(last)) / 2) return false;
    last = tick;
    return true;
  });
}

/**
 * @param {Caption} caption
 * @param {Line[]} lines
 * @param {{x: AxisOptions, y: AxisOptions, hollow?: string, width?: number}} layout `hollow` is what such a point means
 */
function lineChart(caption, lines, layout) {
  const sheet = new Sheet(layout.width ?? NARROW_CHART, caption);
  const points = lines.flatMap((line) => line.points);
  const hollowKey = { label: layout.hollow ?? "", colour: TONES.faint, hollow: true };
  sheet.addLegend(layout.hollow && points.some((point) => point.hollow) ? [...lines, hollowKey] : lines);
  const across = makeAxis(
    points.map((point) => point.x),
    layout.x,
  );
  const up = makeAxis(
    // The axis makes room for a whisker, unless that is long enough to flatten the lines.
    points.flatMap(({ y, low, high }) => [clamp(low ?? y, y / 2, y), clamp(high ?? y, y, 2 * y)]),
    layout.y,
  );
  const small = { "font-size": 12, "text-anchor": "middle", ...tone("faint") };
  const left = 38 + Math.max(24, ...up.ticks.map((tick) => textWidth(compactText(tick), small)));
  const width = sheet.width - left - 28;
  const bottom = sheet.top + PLOT_HEIGHT;
  /** @param {number} value */
  const xOf = (value) => left + across.share(value) * width;
  /** @param {number} value */
  const yOf = (value) => bottom - clamp(up.share(value) || 0, 0, 1) * PLOT_HEIGHT;

  for (const tick of spacedTicks(up.ticks, yOf, () => 18)) {
    sheet.add(
      mark("rect", { x: left, y: yOf(tick) - 0.5, width, height: 1, ...tone("rule") }),
      textMark(left - 6, yOf(tick), compactText(tick), { ...small, "text-anchor": "end" }),
    );
  }
  for (const tick of spacedTicks(across.ticks, xOf, (tick) => textWidth(compactText(tick), small) + 6)) {
    sheet.add(
      mark("rect", { x: xOf(tick) - 0.5, y: sheet.top, width: 1, height: PLOT_HEIGHT, ...tone("rule") }),
      textMark(xOf(tick), bottom + 12, compactText(tick), small),
    );
  }
  const turn = `translate(18 ${bottom - PLOT_HEIGHT / 2}) rotate(-90)`;
  sheet.add(
    textMark(left + width / 2, bottom + 30, layout.x.label, small),
    textMark(0, 0, layout.y.label, { ...small, transform: turn }),
  );
  for (const line of lines) addLine(sheet, line, xOf, yOf);
  sheet.top = bottom + 38;
  return sheet.finish();
}

/**
 * @param {Sheet} sheet
 * @param {Line} line
 * @param {(value: number) => number} xOf
 * @param {(value: number) => number} yOf
 */
function addLine(sheet, { label, colour, dashed, points }, xOf, yOf) {
  const path = points
    .filter((point) => !point.hollow)
    .map(({ x, y }) => `${xOf(x).toFixed(1)},${yOf(y).toFixed(1)}`)
    .join(" ");
  const style = { fill: "none", stroke: colour, "stroke-width": 1.8, "stroke-linejoin": "round" };
  sheet.add(
    mark("polyline", { points: path, ...style, "stroke-dasharray": dashed ? "5 4" : "none" }, tooltip(label)),
  );
  if (points.length > MOST_DOTS) return;
  for (const { x, y, low, high, text, hollow } of points) {
    if (!text) continue;
    if (low && high) {
      const whisker = { x: xOf(x) - 0.5, y: yOf(high), width: 1, height: yOf(low) - yOf(high) };
      sheet.add(mark("rect", { ...whisker, fill: colour, class: "whisker" }));
    }
    const [cx, cy, tip] = [xOf(x), yOf(y), tooltip(`${label}: ${text}`)];
    sheet.add(hollow ? ringMark(cx, cy, colour, tip) : mark("circle", { cx, cy, r: 3.5, fill: colour }, tip));
  }
}
