// Made-up results files.
import { write } from "./fixtures.mjs";

/** Repetitions of made-up times, whose mean is `ms`. */
export function row(input, engine, threads, ms, more = {}, drifts = [0.98, 0.99, 1, 1.01, 1.02]) {
  const [workload, count] = input.split(":");
  const options = more.options ? `/${more.options}` : "";
  const phases = { submit_time: 0.1, index_time: 0.2, query_time: 0.6, merge_time: 0.1 };
  return drifts.map((drift) => ({
    run_name: `${input}/${engine}/threads:${threads}${options}`,
    run_type: "iteration",
    real_time: ms * drift,
    time_unit: "ms",
    ...{ input, engine, threads, input_digest: "a1", checksum: "b2" },
    ...(count && { workload, components: Number(count) }),
    ...(engine === "overlap" &&
      Object.fromEntries(Object.entries(phases).map(([k, share]) => [k, share * ms]))),
    frame_times: Array.from({ length: 60 }, (_, i) => ms * drift * (1 + 0.1 * Math.sin(i))),
    ...more,
  }));
}

export function results(name, rows, more = {}) {
  const context = {
    format: "overlap-results",
    version: 1,
    cpu: "Imaginary 9000",
    usable_cpus: 4,
    ...more.context,
  };
  return write(name, JSON.stringify({ ...more, context, benchmarks: rows.flat() }));
}

/** For the page to run. Gives the text of each chart's labels that leave it, or that meet another. */
export function findClashingLabels() {
  return [...document.querySelectorAll("figure svg")].flatMap((chart) => {
    const edge = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll("text")].map((text) => [text, text.getBoundingClientRect()]);
    // A line's box is taller than its letters.
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 3 && b.top < a.bottom - 3;
    const isCut = (box) => box.left < edge.left || box.right > edge.right || box.bottom > edge.bottom;
    return labels
      .filter(([, box], i) => isCut(box) || labels.slice(0, i).some(([, other]) => meet(box, other)))
      .map(([text]) => `${chart.id}: ${text.textContent}`);
  });
}
