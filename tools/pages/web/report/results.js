// The measurements, and the ways that they are grouped and spelt.
"use strict";

/** @typedef {number | null} Figure null if it was not measured. Times are milliseconds. */

/** @typedef {{input: string, engine: string, options: string, task: string, threads: number}} Identity */

/**
 * @typedef {object} Speed how many times as fast a row is as another, which `file` and `row` are the indices of
 * @property {number} times
 * @property {Figure} low
 * @property {Figure} high
 * @property {number} file
 * @property {number} row
 */

/** @typedef {Identity & Figures} Measured */

/**
 * @typedef {object} Figures
 * @property {Speed | null} speed against another engine, build or kernel that did the same work
 * @property {Speed} speedUp against the oldest timing on the fewest threads
 * @property {Speed | null} tunedSpeedUp against one thread in its own file, if that is a tuning
 * @property {string} workload empty for a file
 * @property {string} kernel
 * @property {number} threadsUsed 0 if not known
 * @property {number} components
 * @property {number} repetitions
 * @property {number} mean
 * @property {Figure} interval
 * @property {Figure} p50
 * @property {Figure} p99
 * @property {Figure} worst
 * @property {Figure} cpu
 * @property {Figure} build
 * @property {Figure} eventsPerSecond
 * @property {Figure} missedTicks
 * @property {Figure} memory
 * @property {Figure[]} phases
 * @property {{name: string, count: Figure, ms: Figure}[]} calls the costliest in a frame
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

/** @typedef {Record<"before" | "now" | "change" | "low" | "high", Figure>} Change the last three are fractions */

/**
 * @typedef {object} Judgement
 * @property {string} verdict
 * @property {number} gravity the highest is listed first
 * @property {string} remark
 * @property {boolean} eventsAgree
 * @property {number} rounds
 * @property {Figure} detectable
 * @property {Change} mean
 * @property {Change} usual
 * @property {Change} p99
 */

/**
 * @typedef {object} Comparison
 * @property {boolean} paired
 * @property {string} file
 * @property {string} before the name of an old build, a baseline or an earlier file
 * @property {string} library the new build, if paired
 * @property {Figure} limit
 * @property {Figure} confidence
 * @property {(Identity & Judgement)[]} findings
 */

/**
 * @typedef {object} Results
 * @property {string[]} phases
 * @property {ResultsFile[]} files
 * @property {Profile[]} profiles
 * @property {Comparison[]} comparisons
 * @property {string[]} warnings
 */

/**
 * @typedef {object} Labels
 * @property {ResultsFile} file
 * @property {string} subject the input and the task
 * @property {string} title the same, shortened
 * @property {string} contender the engine and its options
 * @property {string} series a contender in one file. It has one colour throughout the page.
 * @property {string} colour
 * @property {(speed: Speed) => Row} against the row that one of its speeds is set against
 */

/** @typedef {Measured & Labels} Row */

const ENGINE_NAMES = new Map([
  ["overlap", "Overlap"],
  ["old", "Old build"],
  ["jolt", "Jolt"],
  ["bullet", "Bullet"],
  ["embree", "Embree"],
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
 * Past the palette, hues a golden angle apart, which never come round again.
 * @param {number} index
 */
function seriesColour(index) {
  return PALETTE[index] ?? `hsl(${((index * 137.508) % 360).toFixed(1)}, 62%, ${[30, 68, 46][index % 3]}%)`;
}

/** @param {Identity} row */
function subjectOf({ input, task }) {
  return ["", "step"].includes(task) ? input : `${input} ${task}`;
}

/**
 * @param {Identity} row
 * @param {boolean} isPaired
 */
function contenderOf({ engine, options }, isPaired) {
  const name = isPaired && engine === "overlap" ? "New build" : (ENGINE_NAMES.get(engine) ?? engine);
  return [name, ...options.split("/").filter((option) => option && !option.startsWith("task:"))].join(" ");
}

/**
 * @param {ResultsFile[]} files
 * @returns {Row[]}
 */
function labelRows(files) {
  const names = files.map((file) => file.name);
  const shortenName = shortenerAmong(names);
  const shortNames = names.map((name) => shortenName(name, 22));
  const labels = distinct(shortNames).length === names.length ? shortNames : names;
  /** @param {Speed} speed */
  const against = ({ file, row }) => rowsByFile[file][row];
  /** @type {Row[][]} */
  const rowsByFile = files.map((file, index) => {
    const isPaired = file.rows.some((row) => row.engine === "old");
    return file.rows.map((row) => {
      const contender = contenderOf(row, isPaired);
      const series = files.length > 1 ? `${contender}, ${labels[index]}` : contender;
      return { ...row, file, subject: subjectOf(row), title: "", contender, series, colour: "", against };
    });
  });
  const rows = rowsByFile.flat();
  const shorten = shortenerAmong(distinct(rows.map((row) => row.subject)));
  for (const row of rows) row.title = shorten(row.subject, 44);

  const overlapFirst = [...rows].sort(
    (a, b) => Number(b.engine === "overlap") - Number(a.engine === "overlap"),
  );
  groupsOf(overlapFirst, (row) => row.series).forEach((same, i) => {
    for (const row of same) row.colour = seriesColour(i);
  });
  return rows;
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

/** @param {Row} row */
function usedThreads({ threads, threadsUsed }) {
  return threadsUsed || threads;
}

/**
 * "2 threads", or "1 thread of 2" if it did not use all that it was given.
 * @param {Row} row
 */
function threadsText(row) {
  return counted(usedThreads(row), "thread") + (usedThreads(row) < row.threads ? ` of ${row.threads}` : "");
}

/** @param {Row} row */
function rowLabel(row) {
  return `${row.series}, ${threadsText(row)}`;
}
