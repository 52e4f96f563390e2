// What each section shows. One that the results have nothing for gives no panels.
"use strict";

const GUIDE_COLOUR = "#98a2b3";
const PHASE_COLOURS = ["#1a8fb0", "#b455d9", "#1f9a70", "#d97b10", "#2f6fed", "#e2485f", "#7a8699"];

const EVERY_COUNT = 0; // in place of a number of threads
const WHISKERS = "Whiskers are 95% intervals.";
const FEWER_THREADS = "used fewer threads than it was given";

/** @param {{cpu: string, cores: number}} file */
function machineOf({ cpu, cores }) {
  return [cpu, cores > 0 && counted(cores, "core")].filter(Boolean).join(", ");
}

/**
 * Names the machines too, so that a saved chart can stand alone.
 * @param {string} title
 * @param {string} note
 * @param {Row[]} rows those in the chart
 * @returns {Caption}
 */
function captionOf(title, note, rows) {
  const machines = groupsOf(distinct(rows.map((row) => row.file)), machineOf);
  const sources = machines.map((files) => {
    const machine = machineOf(files[0]);
    return machines.length > 1
      ? `${files.map((file) => file.name).join(", ")}: ${machine || "an unknown machine"}`
      : machine;
  });
  return { title, note, source: sources.join(". ") };
}

/** @param {Row} row */
function describeRatio({ speed, against }) {
  if (!speed) return "";
  const name = shortened(against(speed).contender, 40);
  return speed.times <= 1
    ? `${figureText(1 / speed.times)}× as long as ${name}`
    : `${figureText(speed.times)}× as fast as ${name}`;
}

/**
 * @param {Row[]} rows
 * @param {number} threads
 */
function enginePanels(rows, threads) {
  const sets = groupsOf(rows, (row) => row.subject)
    .flatMap((same) =>
      threads === EVERY_COUNT ? groupsOf(same, (row) => row.threads) : [rowsOnThreads(same, threads)],
    )
    .filter((shown) => shown.length > 0);
  if (sets.length === 0) return [];
  const counts = distinct(sets.flat().map(usedThreads));
  const most = Math.max(...counts);
  const groups = sets.map((shown) => ({
    label: shown[0].subject,
    bars: shown.map((row) => ({
      label:
        threads !== EVERY_COUNT && usedThreads(row) === most && row.threads === most
          ? row.series
          : rowLabel(row),
      colour: row.colour,
      value: row.mean,
      spread: row.interval ?? 0,
      remark: describeRatio(row),
    })),
  }));
  const team =
    threads === EVERY_COUNT ? "" : ` on ${counts.length > 1 ? "up to " : ""}${counted(most, "thread")}`;
  const oneScale = groups.every(({ bars }) => bars.length === 1);
  const bars = groups.flatMap((group) => group.bars);
  const notes = [
    !oneScale && groups.length > 1 && "Each group has its own scale.",
    distinct(rows.map((row) => row.file)).length > 1 &&
      bars.some((bar) => bar.remark) &&
      "Each ratio is within one file.",
    `Whiskers are 95% intervals${bars.some((bar) => bar.spread > bar.value) ? "; one with an arrow is cut short" : ""}.`,
  ];
  const title = `Mean time of a frame${team}: shorter is better`;
  return [groupedBars(captionOf(title, notes.filter(Boolean).join(" "), sets.flat()), groups, oneScale)];
}

/**
 * @param {Row[]} series ascending in threads
 * @param {(row: Row) => Speed} speedOf
 * @returns {Line}
 */
function speedUpLine(series, speedOf) {
  const points = series.map((row) => {
    const { times, low, high } = speedOf(row);
    const text = `${figureText(times)}× on ${threadsText(row)}, ${figureText(row.mean)} ms`;
    return { x: row.threads, y: times, low, high, text, hollow: usedThreads(row) < row.threads };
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
    const firsts = all.map(([first]) => first);
    const references = firsts.map((first) => first.against(first.speedUp));
    const { title, threads: fewest } = firsts[0];
    const most = Math.max(...all.flat().map((row) => row.threads));
    const points = [fewest, most].map((x) => ({ x, y: x / fewest }));
    const shared = references.filter((reference, i) => reference !== firsts[i]);
    const origins = distinct(
      shared.map(({ engine, file }) => (engine === "old" ? "the old build" : file.name)),
    );
    const against = origins.length > 0 ? `its time in ${origins.join(" or ")}` : "itself";
    return lineChart(
      captionOf(
        title,
        `Each engine against ${against} on ${counted(fewest, "thread")}. Higher is better. ${WHISKERS}`,
        firsts,
      ),
      [
        ...all.map((series) => speedUpLine(series, (row) => row.speedUp)),
        { label: "ideal", colour: GUIDE_COLOUR, dashed: true, points },
      ],
      { x: { label: "threads", whole: true }, y: { label: "speed-up" }, hollow: FEWER_THREADS },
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
  /** @param {Row} row */
  const countOf = (row) => Number(row.input.match(/:(\d+)(#\d+)?$/)?.[1] ?? 0);
  const families = groupsOf(
    shown.filter((row) => row.workload),
    family,
  );
  return families.flatMap((kin) => {
    // A workload's count need not be of components. A suite may name an input without it.
    const [label, sizeOf] = kin.every(countOf)
      ? ["size", countOf]
      : ["components", (/** @type {Row} */ row) => row.components];
    const all = seriesAlong(kin, (row) => JSON.stringify([row.series, row.threads]), sizeOf);
    if (all.length === 0) return [];
    const lines = all.map((series) => ({
      label: rowLabel(series[series.length - 1]),
      colour: series[0].colour,
      points: series.map((row) => ({
        x: sizeOf(row),
        y: row.mean,
        low: row.interval && row.mean - row.interval,
        high: row.interval && row.mean + row.interval,
        text: `${row.input}, ${figureText(row.mean)} ms on ${threadsText(row)}`,
      })),
    }));
    const note = `Both axes are logarithmic. Lower is better. ${WHISKERS}`;
    return lineChart(captionOf(family(kin[0]), note, all.flat()), lines, {
      x: { label, logarithmic: true },
      y: { label: "ms a frame", logarithmic: true },
    });
  });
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
        captionOf(
          shown[0].title,
          `The median repetition${thinning}.${logarithmic ? " Logarithmic." : ""}`,
          shown,
        ),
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
  const oneSeries =
    distinct(split.map((row) => row.series)).length === 1 && rows.every(({ file }) => file === split[0].file);
  const chart = stackedBars(
    captionOf(
      "Where Overlap's frame goes",
      "The share of each phase, and the mean time of the whole frame.",
      split,
    ),
    used.map((i) => ({ label: names[i], colour: PHASE_COLOURS[i % PHASE_COLOURS.length] })),
    split.map((row) => ({
      label: `${row.subject}, ${oneSeries ? threadsText(row) : rowLabel(row)}`,
      parts: used.map((i) => partsOf(row)[i]),
      text: `${figureText(row.mean)} ms`,
    })),
  );
  const calls = split.flatMap((row) => row.calls.map((call) => ({ row, ...call })));
  /** @type {Column<typeof calls[0]>[]} */
  const columns = [
    { name: "Input", cell: ({ row }) => row.subject },
    { name: "Engine", cell: ({ row }) => rowLabel(row) },
    { name: "Costliest calls", cell: ({ name }) => name },
    { name: "Count", unit: "a frame", cell: ({ count }) => figureText(count || null) },
    { name: "Time", unit: "ms", cell: ({ ms }) => figureText(ms) },
  ];
  return calls.length > 0 ? [chart, tableOf(columns, calls)] : [chart];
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
    const measured = { ...speedUpLine(tried, (row) => row.tunedSpeedUp ?? row.speedUp), label: "measured" };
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
      captionOf(
        `Speed-up of ${tried[0].title}`,
        `${ahead.length ? "The projection is worked out, not measured." : "Higher is better."} ${WHISKERS}`,
        tried,
      ),
      ahead.length ? [measured, projected] : [measured],
      {
        x: { label: "threads", logarithmic: ahead.length > 0, whole: true },
        y: { label: "speed-up" },
        hollow: FEWER_THREADS,
      },
    );
    return [tuningCard(tried[0], tuning), chart];
  });
}
