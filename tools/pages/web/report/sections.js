// What each section shows. One that the results have nothing for gives no panels.
"use strict";

const GUIDE_COLOUR = "#98a2b3";
const PHASE_COLOURS = ["#1a8fb0", "#b455d9", "#1f9a70", "#d97b10", "#2f6fed", "#e2485f", "#7a8699"];

/** @param {Row[]} rows */
function describeHardware(rows) {
  const machines = distinct(
    rows.map(({ file }) => file.cpu && `${file.cpu}, ${counted(file.cores, "core")}`),
  );
  return machines.length === 1 && machines[0] ? ` ${machines[0]}.` : "";
}

/**
 * @param {Row} row
 * @param {Row} reference
 */
function describeRatio(row, reference) {
  const ratio = row.mean / reference.mean;
  if (row === reference || !(ratio > 0 && Number.isFinite(ratio))) return "";
  return ratio >= 1 ? `${figureText(ratio)}× as long` : `${figureText(1 / ratio)}× as fast`;
}

/**
 * @param {Row[]} rows
 * @param {number} threads
 */
function enginePanels(rows, threads) {
  const groups = groupsOf(rows, (row) => row.subject)
    .map((same) => rowsOnThreads(same, threads))
    .filter((shown) => shown.length > 0)
    .map((shown) => ({
      label: shown[0].subject,
      bars: shown.map((row) => ({
        label: usableThreads(row) === threads ? row.series : rowLabel(row),
        colour: row.colour,
        value: row.mean,
        spread: row.interval ?? 0,
        text: `${figureText(row.mean)} ms`,
        remark: describeRatio(row, shown.find(({ engine }) => engine === "overlap") ?? shown[0]),
      })),
    }));
  const title = `Mean time of a frame on ${counted(threads, "thread")}: shorter is better`;
  const oneScale = groups.every(({ bars }) => bars.length === 1);
  const scales = oneScale || groups.length === 1 ? "" : "Each input has its own scale. ";
  const note = `${scales}Whiskers are 95% intervals.${describeHardware(rows)}`;
  return [groupedBars({ title, note }, groups, oneScale)];
}

/**
 * @param {Row[]} series ascending in threads
 * @returns {Line}
 */
function speedUpLine(series) {
  const points = series.map((row) => {
    const y = series[0].mean / row.mean;
    return { x: row.threads, y, text: `${figureText(y)}× on ${row.threads}, ${figureText(row.mean)} ms` };
  });
  return { label: series[0].series, colour: series[0].colour, points };
}

/**
 * The series that have more than one value of something, each ascending in it.
 * @param {Row[]} rows
 * @param {(row: Row) => string} seriesOf
 * @param {(row: Row) => number} valueOf
 */
function seriesAlong(rows, seriesOf, valueOf) {
  return groupsOf(
    rows.filter((row) => row.mean > 0 && valueOf(row) > 0),
    seriesOf,
  )
    .map((series) => series.sort((a, b) => valueOf(a) - valueOf(b)))
    .filter((series) => distinct(series.map(valueOf)).length > 1);
}

/** @param {Row[]} rows */
function threadPanels(rows) {
  const scaling = seriesAlong(
    rows,
    (row) => JSON.stringify([row.subject, row.series]),
    (row) => row.threads,
  );
  return groupsOf(scaling, ([first]) => JSON.stringify([first.subject, first.threads])).map((all) => {
    const { subject, threads: fewest } = all[0][0];
    const most = Math.max(...all.flat().map((row) => row.threads));
    const points = [fewest, most].map((x) => ({ x, y: x / fewest }));
    return lineChart(
      {
        title: subject,
        note: `Each engine against itself on ${counted(fewest, "thread")}. Higher is better.`,
      },
      [...all.map(speedUpLine), { label: "ideal", colour: GUIDE_COLOUR, dashed: true, points }],
      { x: { label: "threads", whole: true }, y: { label: "speed-up" } },
    );
  });
}

/**
 * @param {Row[]} rows
 * @param {number} threads
 */
function sizePanels(rows, threads) {
  const shown = groupsOf(rows, (row) => row.subject).flatMap((same) => rowsOnThreads(same, threads));
  /** @param {Row} row */
  const family = (row) => row.workload + row.subject.slice(row.input.length);
  const scaling = seriesAlong(
    shown.filter((row) => row.workload),
    (row) => JSON.stringify([family(row), rowLabel(row)]),
    (row) => row.components,
  );
  return groupsOf(scaling, ([first]) => family(first)).map((all) =>
    lineChart(
      { title: family(all[0][0]), note: "Both axes are logarithmic. Lower is better." },
      all.map((series) => ({
        label: rowLabel(series[0]),
        colour: series[0].colour,
        points: series.map((row) => ({
          x: row.components,
          y: row.mean,
          text: `${row.input}, ${figureText(row.mean)} ms`,
        })),
      })),
      { x: { label: "components", logarithmic: true }, y: { label: "ms a frame", logarithmic: true } },
    ),
  );
}

/**
 * @param {Row[]} rows
 * @param {number} threads
 */
function framePanels(rows, threads) {
  const timed = rows.filter((row) => row.frames.length > 0);
  return groupsOf(timed, (row) => row.subject)
    .map((same) => rowsOnThreads(same, threads))
    .filter((shown) => shown.length > 0)
    .map((shown) => {
      const means = shown.map((row) => row.mean);
      const logarithmic = Math.max(...means) > 5 * Math.min(...means);
      const stride = Math.max(...shown.map((row) => row.frameStride));
      const thinning = stride > 1 ? `, as the worst of every ${stride} frames` : "";
      return lineChart(
        {
          title: shown[0].subject,
          note: `The median repetition${thinning}.${logarithmic ? " Logarithmic." : ""}`,
        },
        shown.map((row) => ({
          label: rowLabel(row),
          colour: row.colour,
          points: row.frames.map((y, i) => ({ x: i * row.frameStride + 1, y, text: `${figureText(y)} ms` })),
        })),
        { x: { label: "frame", whole: true }, y: { label: "ms", logarithmic } },
      );
    });
}

/**
 * @param {Row[]} rows
 * @param {string[]} names of the phases
 */
function phasePanels(rows, names) {
  /** @param {Row} row */
  const partsOf = (row) => row.phases.map((part) => Math.max(0, part ?? 0));
  const split = rows.filter((row) => partsOf(row).some((part) => part > 0));
  if (split.length === 0) return [];
  const used = names.map((_, i) => i).filter((i) => split.some((row) => partsOf(row)[i] > 0));
  const oneSeries = distinct(split.map((row) => row.series)).length === 1;
  const chart = stackedBars(
    {
      title: "Where Overlap's frame goes",
      note: "The share of each phase, and the mean time of the whole frame.",
    },
    used.map((i) => ({ label: names[i], colour: PHASE_COLOURS[i % PHASE_COLOURS.length] })),
    split.map((row) => ({
      label: `${row.subject}, ${oneSeries ? counted(row.threads, "thread") : rowLabel(row)}`,
      parts: used.map((i) => partsOf(row)[i]),
      text: `${figureText(row.mean)} ms`,
    })),
  );
  return [chart];
}

/**
 * @param {Row} row any of the file's
 * @param {Tuning} tuning
 */
function tuningCard({ subject, file }, tuning) {
  const { budget, confirmedMean, confirmedP99, serialFraction } = tuning;
  const fresh = `mean ${figureText(confirmedMean)} ms, p99 ${figureText(confirmedP99)} ms`;
  const card = element(
    "div",
    "card",
    element("h3", "", `Use ${counted(tuning.threads, "thread")} for ${visible(subject)}`),
    element("p", "", visible(tuning.reason)),
    element(
      "p",
      tuning.confirmed ? "good" : "bad",
      `${tuning.confirmed ? "Confirmed" : "Not confirmed"} by fresh runs: ${fresh}.`,
    ),
  );
  if (budget) {
    const verdict = `${tuning.meetsBudget ? "Meets" : "Misses"} the p99 budget of ${budget} ms.`;
    card.append(element("p", tuning.meetsBudget ? "good" : "bad", verdict));
  }
  if (tuning.instances > 1)
    card.append(element("p", "", `Measured with ${tuning.instances} worlds at once.`));
  if (serialFraction !== null)
    card.append(element("p", "", `${figureText(100 * serialFraction)}% of a frame is serial.`));
  card.append(element("p", "faint", visible(file.name)));
  return card;
}

/** @param {Row[]} rows */
function tuningPanels(rows) {
  return groupsOf(rows, (row) => row.file).flatMap((tried) => {
    const { tuning } = tried[0].file;
    if (!tuning) return [];
    const measured = { ...speedUpLine(tried), label: "measured" };
    const ahead = tuning.projection.flatMap(({ x, y }) =>
      y === null ? [] : [{ x, y, text: `${figureText(y)}× on ${x}` }],
    );
    const projected = {
      label: "projection (Amdahl's law)",
      colour: GUIDE_COLOUR,
      dashed: true,
      points: ahead,
    };
    const chart = lineChart(
      {
        title: "Speed-up",
        note: ahead.length ? "The projection is worked out, not measured." : "Higher is better.",
      },
      ahead.length ? [measured, projected] : [measured],
      { x: { label: "threads", logarithmic: ahead.length > 0, whole: true }, y: { label: "speed-up" } },
    );
    return [tuningCard(tried[0], tuning), chart];
  });
}

/** @type {[string, (row: Row) => string][]} */
const TABLE_COLUMNS = [
  ["Input", (row) => row.subject],
  ["Engine", (row) => row.series],
  ["Threads", (row) => `${row.threads}`],
  ["Used", (row) => `${row.threadsUsed || "–"}`],
  ["Mean ms", (row) => figureText(row.mean)],
  [
    "± 95%",
    (row) => (row.interval === null || !row.mean ? "–" : `${((100 * row.interval) / row.mean).toFixed(1)}%`),
  ],
  ["p50", (row) => figureText(row.p50)],
  ["p99", (row) => figureText(row.p99)],
  ["Worst", (row) => figureText(row.worst)],
  ["CPU", (row) => figureText(row.cpu)],
  ["Build", (row) => figureText(row.build)],
  ["Events/s", (row) => (row.eventsPerSecond === null ? "–" : compactText(row.eventsPerSecond))],
  ["MB", (row) => figureText(row.memory && row.memory / 1e6)],
  ["Runs", (row) => `${row.repetitions}`],
  ["Kernel", (row) => row.kernel],
];

/** @param {Row[]} rows */
function tablePanels(rows) {
  const head = element("tr", "", ...TABLE_COLUMNS.map(([name]) => element("th", "", name)));
  const body = element("tbody", "");
  for (const row of rows) {
    body.append(element("tr", "", ...TABLE_COLUMNS.map(([, cell]) => element("td", "", visible(cell(row))))));
  }
  return [element("div", "wide table", element("table", "", element("thead", "", head), body))];
}
