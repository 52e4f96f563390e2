// The table of every figure.
"use strict";

const LONG_WORD = /[^\s-]{21}/; // only one that is so long may be broken over lines

/**
 * @template T
 * @typedef {object} Column
 * @property {string} name
 * @property {string} [unit] absent if it holds words
 * @property {(item: T) => string | Element} cell
 */

/**
 * A column with nothing in it is left out.
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} items
 */
function tableOf(columns, items) {
  const filled = columns.filter(({ cell }) => items.some((item) => cell(item) !== "" && cell(item) !== "–"));
  /** @param {Column<T>} column */
  const style = ({ unit }) => (unit === undefined ? "words" : "");
  const headings = filled.map((column) =>
    element("th", style(column), column.name, element("div", "faint", column.unit ?? "")),
  );
  const body = element("tbody", "");
  for (const item of items) {
    const cells = filled.map((column) => {
      const content = column.cell(item);
      if (typeof content !== "string") return element("td", style(column), content);
      return element("td", LONG_WORD.test(content) ? "words long" : style(column), visible(content));
    });
    body.append(element("tr", "", ...cells));
  }
  return element(
    "div",
    "wide table",
    element("table", "", element("thead", "", element("tr", "", ...headings)), body),
  );
}

/** @param {Figure} fraction */
function percentText(fraction) {
  return fraction === null || !Number.isFinite(fraction) ? "–" : (100 * fraction).toFixed(1);
}

/** @param {Row} row */
function threadsCell(row) {
  return threadsText(row).replace(/ threads?/, "");
}

/** @param {Row[]} rows */
function figurePanels(rows) {
  const severalFiles = rows.some(({ file }) => file !== rows[0].file);
  /** @type {Column<Row>[]} */
  const columns = [
    { name: "Input", cell: (row) => row.subject },
    { name: "File", cell: (row) => (severalFiles ? row.file.name : "") },
    { name: "Engine", cell: (row) => row.contender },
    { name: "Threads", unit: "used", cell: threadsCell },
    { name: "Mean", unit: "ms", cell: (row) => figureText(row.mean) },
    {
      name: "Interval",
      unit: "± %",
      cell: (row) => percentText(row.interval === null ? null : row.interval / row.mean),
    },
    { name: "p50", unit: "ms", cell: (row) => figureText(row.p50) },
    { name: "p99", unit: "ms", cell: (row) => figureText(row.p99) },
    { name: "Worst", unit: "ms", cell: (row) => figureText(row.worst) },
    { name: "CPU", unit: "ms", cell: (row) => figureText(row.cpu) },
    { name: "Build", unit: "ms", cell: (row) => figureText(row.build) },
    { name: "Missed", unit: "% ticks", cell: (row) => percentText(row.missedTicks) },
    {
      name: "Events",
      unit: "per s",
      cell: (row) => (row.eventsPerSecond === null ? "–" : compactText(row.eventsPerSecond)),
    },
    { name: "Memory", unit: "MB", cell: (row) => figureText(row.memory && row.memory / 1e6) },
    { name: "Runs", unit: "", cell: (row) => `${row.repetitions}` },
    { name: "Kernel", cell: (row) => row.kernel },
  ];
  return rows.length > 0 ? [tableOf(columns, rows)] : [];
}
