// The measurements, and the ways that they are grouped and spelt.
"use strict";

/** @typedef {number | null} Figure null if it was not measured. Times are milliseconds. */

/**
 * @typedef {object} Measured
 * @property {string} input
 * @property {string} workload empty for a file
 * @property {string} engine
 * @property {string} options
 * @property {string} kernel
 * @property {string} moves
 * @property {string} task
 * @property {number} threads
 * @property {number} threadsUsed 0 if not known
 * @property {number} components
 * @property {number} repetitions
 * @property {string | null} digest
 * @property {string | null} checksum
 * @property {number} mean
 * @property {Figure} interval
 * @property {Figure} p50
 * @property {Figure} p99
 * @property {Figure} worst
 * @property {Figure} cpu
 * @property {Figure} build
 * @property {Figure} eventsPerSecond
 * @property {Figure} memory
 * @property {Figure[]} phases
 * @property {number[]} frames of the median repetition: the worst of every `frameStride`
 * @property {number} frameStride
 */

/**
 * @typedef {object} Tuning
 * @property {number} threads
 * @property {number} instances
 * @property {string} reason
 * @property {Figure} budget
 * @property {boolean} meetsBudget
 * @property {boolean} confirmed
 * @property {Figure} confirmedMean
 * @property {Figure} confirmedP99
 * @property {Figure} serialFraction
 * @property {{x: number, y: Figure}[]} projection
 */

/**
 * @typedef {object} ResultsFile
 * @property {string} name
 * @property {string} date
 * @property {string} cpu
 * @property {number} cores
 * @property {string} system
 * @property {string} version
 * @property {string} compiler
 * @property {string} buildType
 * @property {string} allocator
 * @property {Tuning | null} tuning
 * @property {Measured[]} rows
 */

/** @typedef {{phases: string[], files: ResultsFile[]}} Results */

/**
 * A series is one engine with one set of options, and has one colour throughout the page.
 * @typedef {Measured & {file: ResultsFile, subject: string, series: string, colour: string}} Row
 */

const ENGINE_NAMES = new Map([
  ["overlap", "Overlap"],
  ["jolt", "Jolt"],
  ["bullet", "Bullet"],
]);
const PALETTE = ["#2f6fed", "#f08c1a", "#1fa187", "#b455d9", "#e2485f", "#7a8699", "#a8a020", "#22aed1"];

/**
 * In the order that the keys first appear.
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 * @returns {T[][]}
 */
function groupsOf(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/**
 * @template T
 * @param {T[]} items
 */
function distinct(items) {
  return [...new Set(items)];
}

/** @param {ResultsFile[]} files */
function numberNamesakes(files) {
  for (const namesakes of groupsOf(files, (file) => file.name)) {
    if (namesakes.length > 1) namesakes.forEach((file, i) => (file.name += ` (${i + 1})`));
  }
}

/**
 * A series is named for its file only if another file has measured the same thing.
 * @param {ResultsFile[]} files
 * @returns {Row[]}
 */
function labelRows(files) {
  const rows = files.flatMap((file) =>
    file.rows.map((row) => {
      const options = row.options.split("/").filter((option) => option && !option.startsWith("task:"));
      const subject = ["", "step"].includes(row.task) ? row.input : `${row.input} ${row.task}`;
      const series = [ENGINE_NAMES.get(row.engine) ?? row.engine, ...options].join(" ");
      return { ...row, file, subject, series, colour: "" };
    }),
  );
  const repeated = groupsOf(rows, (row) => JSON.stringify([row.subject, row.series, row.threads]))
    .filter((same) => distinct(same.map((row) => row.file)).length > 1)
    .flat();
  const ambiguous = new Set(repeated.map((row) => row.series));
  for (const row of rows) if (ambiguous.has(row.series)) row.series += `, ${row.file.name}`;

  const overlapFirst = [...rows].sort(
    (a, b) => Number(b.engine === "overlap") - Number(a.engine === "overlap"),
  );
  groupsOf(overlapFirst, (row) => row.series).forEach((same, i) => {
    for (const row of same) row.colour = PALETTE[i % PALETTE.length];
  });
  return rows;
}

/**
 * Groups of rows that ran the same frames but did not give the same events.
 * @param {Row[]} rows
 */
function findDisagreements(rows) {
  const checked = rows.filter((row) => row.digest && row.checksum);
  return groupsOf(checked, (row) => JSON.stringify([row.subject, row.digest, row.moves])).filter(
    (same) => distinct(same.map((row) => row.checksum)).length > 1,
  );
}

/**
 * Each series' row on `threads` or, if it has none, on the most below that.
 * @param {Row[]} rows of one subject
 * @param {number} threads
 */
function rowsOnThreads(rows, threads) {
  return groupsOf(rows, (row) => row.series).flatMap((series) =>
    series
      .filter((row) => row.threads <= threads)
      .sort((a, b) => b.threads - a.threads)
      .slice(0, 1),
  );
}

/**
 * To three significant digits.
 * @param {Figure} value
 */
function figureText(value) {
  if (value === null) return "–";
  const digits = value >= 100 || value === 0 ? { maximumFractionDigits: 0 } : { minimumSignificantDigits: 3 };
  return (value >= 100 ? value : Number(value.toPrecision(3))).toLocaleString("en", digits);
}

/** @param {number} value 1,500,000 is "1.5M" */
function compactText(value) {
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

/**
 * Overlap uses fewer threads than it is given only by choice, but a peer may have no way to use them.
 * @param {Row} row
 */
function usableThreads({ engine, threads, threadsUsed }) {
  return engine === "overlap" ? threads : threadsUsed || threads;
}

/** @param {Row} row */
function rowLabel(row) {
  return `${row.series}, ${counted(usableThreads(row), "thread")}`;
}
