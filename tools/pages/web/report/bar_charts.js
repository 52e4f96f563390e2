// Horizontal bars: side by side, and stacked.
"use strict";

const BAR_PITCH = 19;
const BAR_THICKNESS = 15;
const BAR_GROUP_GAP = 13;

/**
 * @typedef {object} Bar
 * @property {string} label
 * @property {string} colour
 * @property {number} value
 * @property {number} spread half the width of its interval
 * @property {string} remark
 */

/**
 * @param {Caption} caption
 * @param {{label: string, bars: Bar[]}[]} groups
 * @param {boolean} oneScale or else each group runs from zero to its own longest bar
 */
function groupedBars(caption, groups, oneScale) {
  const sheet = new Sheet(WIDE_CHART, caption);
  const all = groups.flatMap((group) => group.bars);
  const headings = new LabelColumn(
    groups.map((group) => group.label),
    210,
    { "font-weight": 600 },
  );
  const labels = new LabelColumn(
    all.map((bar) => bar.label),
    290,
  );
  const figures = new LabelColumn(all.map(barText), Infinity);
  const remarks = new LabelColumn(
    all.map((bar) => bar.remark),
    Math.max(260, 640 - headings.width - labels.width),
  );
  const left = CHART_MARGIN + headings.width + labels.width + 20;
  const span = sheet.width - left - figures.width - remarks.width - 14 - CHART_MARGIN;

  for (const { label, bars } of groups) {
    const rivals = oneScale ? all : bars;
    const most = Math.max(...rivals.map((bar) => bar.value + Math.min(bar.spread, bar.value))) || 1;
    const width = sheet.width - 2 * CHART_MARGIN;
    sheet.add(mark("rect", { x: CHART_MARGIN, y: sheet.top, width, height: 1, ...tone("rule") }));
    sheet.top += BAR_GROUP_GAP / 2;
    sheet.add(headings.mark(CHART_MARGIN, sheet.top + BAR_PITCH / 2, label, { "text-anchor": "start" }));
    for (const bar of bars) {
      sheet.add(labels.mark(left - 8, sheet.top + BAR_PITCH / 2, bar.label, tone("faint")));
      addBar(sheet, { ...bar, remark: remarks.fitted(bar.remark) }, left, span / most);
    }
    sheet.top += BAR_GROUP_GAP / 2;
  }
  return sheet.finish();
}

/**
 * A whisker longer than its bar is cut short, so its length is spelt out.
 * @param {Bar} bar
 */
function barText({ value, spread }) {
  return `${figureText(value)} ms${spread > value ? ` ± ${figureText(spread)}` : ""}`;
}

/**
 * @param {Sheet} sheet
 * @param {Bar} bar
 * @param {number} left
 * @param {number} scale pixels to a unit
 */
function addBar(sheet, bar, left, scale) {
  const { colour, value, spread, remark } = bar;
  const y = sheet.top + BAR_PITCH / 2;
  const width = Math.max(1, value * scale);
  const reach = Math.min(spread, value) * scale;
  const box = { x: left, y: y - BAR_THICKNESS / 2, width, height: BAR_THICKNESS };
  const figure = textMark(left + width + reach + 6, y, barText(bar));
  if (remark) figure.append(mark("tspan", { dx: 8, ...tone("faint") }, visible(remark)));
  sheet.add(mark("rect", { ...box, rx: 2, fill: colour, class: "bar" }), figure);
  if (reach >= 1) {
    sheet.add(
      mark("rect", { x: left + width - reach, y: y - 0.5, width: 2 * reach, height: 1, ...tone("ink") }),
    );
  }
  if (spread > value) {
    const arrow = `M${(left + width + reach).toFixed(1)},${y} l-7,-4 v8 z`;
    sheet.add(mark("path", { d: arrow, ...tone("ink") }));
  }
  sheet.top += BAR_PITCH;
}

/**
 * Each bar is the whole of its parts.
 * @param {Caption} caption
 * @param {Key[]} keys
 * @param {{label: string, parts: number[], text: string}[]} stacks
 */
function stackedBars(caption, keys, stacks) {
  const sheet = new Sheet(WIDE_CHART, caption);
  const labels = new LabelColumn(
    stacks.map((stack) => stack.label),
    420,
  );
  const left = CHART_MARGIN + labels.width + 8;
  const texts = new LabelColumn(
    stacks.map((stack) => stack.text),
    Infinity,
  );
  const span = sheet.width - left - texts.width - 8 - CHART_MARGIN;
  sheet.addLegend(keys);

  for (const { label, parts, text } of stacks) {
    const y = sheet.top + BAR_PITCH / 2;
    const total = parts.reduce((sum, part) => sum + part, 0);
    let x = left;
    sheet.add(labels.mark(left - 8, y, label), textMark(left + span + 8, y, text));
    parts.forEach((part, i) => {
      const width = (part / total) * span;
      const share = `${Math.round((100 * part) / total)}%`;
      const box = { x, y: sheet.top, width, height: BAR_PITCH, fill: keys[i].colour, class: "bar" };
      const inside = { "text-anchor": "middle", "font-size": 11, fill: "#ffffff", class: "share" };
      sheet.add(mark("rect", box, tooltip(`${keys[i].label}: ${figureText(part)} ms, ${share}`)));
      if (width > 32) sheet.add(textMark(x + width / 2, y - 0.5, share, inside));
      x += width;
    });
    sheet.top += BAR_PITCH + 5;
  }
  return sheet.finish();
}
