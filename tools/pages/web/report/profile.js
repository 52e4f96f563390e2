// What `overlap profile` found. The keys are those of its file.
"use strict";

const MOST_PROFILE_POINTS = 500;
const LEAST_CHARTED_SHARE = 0.002;

/** @typedef {{frame: number, ms: number}} FrameTime */
/** @typedef {FrameTime & {cause: string, explanation: string}} SlowFrame */
/** @typedef {"candidates" | "ignored" | "exact_tests" | "casts" | "events"} CostKind */

/**
 * @typedef {object} Profile
 * @property {string} input
 * @property {string} cpu
 * @property {number} usable_cpus
 * @property {number} threads
 * @property {number} replays
 * @property {number} total_ms
 * @property {number} serial_ms
 * @property {number} usual_ms
 * @property {SlowFrame} first_frame
 * @property {{name: string, count: number, ms: number, serial_ms: number}[]} zones
 * @property {SlowFrame[]} slowest
 * @property {({id: string} & Record<CostKind, number>)[]} components
 * @property {string[]} advice
 * @property {FrameTime[]} frames
 */

/** @param {Profile} profile */
function profileCard({ input, threads, frames, usual_ms, serial_ms, total_ms, first_frame, advice }) {
  const whole = `A usual one of its ${counted(frames.length, "frame")} takes ${figureText(usual_ms)} ms, and ${percentText(serial_ms / total_ms)}% of the time is serial.`;
  const first = `Frame ${first_frame.frame} builds the world, in ${figureText(first_frame.ms)} ms: ${first_frame.explanation}.`;
  return element(
    "div",
    "card wide",
    element("h3", "", visible(`${input} on ${counted(threads, "thread")}`)),
    element("p", "", whole),
    element("p", "faint", visible(first)),
    ...advice.map((sentence) => element("p", "unsure", visible(sentence))),
  );
}

/**
 * @param {Profile} profile
 * @param {string} source
 */
function zoneChart({ zones, total_ms, replays }, source) {
  const shown = zones.filter(({ ms }) => ms >= LEAST_CHARTED_SHARE * total_ms);
  const groups = shown.map(({ name, count, ms, serial_ms }) => {
    const remark = [
      `${percentText(ms / total_ms)}%`,
      count > 0 && counted(count, "time"),
      ms > 0 && `${Math.round((100 * serial_ms) / ms)}% serial`,
    ];
    const colour = name === "unnamed" ? GUIDE_COLOUR : PALETTE[name.startsWith("ovl_") ? 1 : 0];
    return {
      label: name,
      bars: [{ label: "", colour, value: ms, spread: 0, remark: remark.filter(Boolean).join(", ") }],
    };
  });
  const note = `Over the whole run, as the least of ${counted(replays, "replay")}. Phases are blue, and calls orange.`;
  return groupedBars({ title: "Where the time went", note, source }, groups, true);
}

/**
 * A long run is thinned to the worst of every few frames, so that no spike is lost.
 * @param {Profile} profile
 * @param {string} source
 */
function profileFrameChart({ frames, slowest }, source) {
  const stride = Math.ceil(frames.length / MOST_PROFILE_POINTS);
  const worst = Array.from({ length: Math.ceil(frames.length / stride) }, (_, i) =>
    frames.slice(i * stride, (i + 1) * stride).reduce((a, b) => (b.ms > a.ms ? b : a)),
  );
  const rings = slowest.slice(0, MOST_DOTS).map(({ frame, ms, cause }) => {
    return { x: frame, y: ms, hollow: true, text: `frame ${frame}, ${figureText(ms)} ms, ${cause}` };
  });
  const note = stride > 1 ? `The worst of every ${stride} frames.` : "";
  const lines = [
    { label: "each frame", colour: PALETTE[0], points: worst.map(({ frame, ms }) => ({ x: frame, y: ms })) },
    { label: "the slowest", colour: PALETTE[4], hollow: true, points: rings },
  ];
  const layout = { x: { label: "frame", whole: true }, y: { label: "ms" }, width: WIDE_CHART };
  return lineChart({ title: "Frame times", note, source }, lines, layout);
}

/** @param {Profile} profile */
function profilePanels(profile) {
  const { slowest, components, frames } = profile;
  const source = machineOf({ cpu: profile.cpu, cores: profile.usable_cpus });
  /** @type {Column<SlowFrame>[]} */
  const frameColumns = [
    { name: "Slowest", unit: "frame", cell: ({ frame }) => `${frame}` },
    { name: "Time", unit: "ms", cell: ({ ms }) => figureText(ms) },
    { name: "Cause", cell: ({ cause }) => element("b", "", visible(cause)) },
    { name: "Over a usual frame", cell: ({ explanation }) => explanation },
  ];
  /** @type {CostKind[]} */
  const kinds = ["candidates", "ignored", "exact_tests", "casts", "events"];
  /** @type {Column<Profile["components"][0]>[]} */
  const costColumns = [{ name: "Costliest components", cell: ({ id }) => id }];
  for (const kind of kinds) {
    const name = kind[0].toUpperCase() + kind.slice(1).replace("_", " ");
    costColumns.push({ name, unit: "", cell: (costs) => (costs[kind] ? costs[kind].toLocaleString("en") : "–") });
  }
  return [
    profileCard(profile),
    ...(frames.length > 1 ? [profileFrameChart(profile, source)] : []),
    ...(slowest.length > 0 ? [tableOf(frameColumns, slowest)] : []),
    zoneChart(profile, source),
    ...(components.length > 0 ? [tableOf(costColumns, components)] : []),
  ];
}
