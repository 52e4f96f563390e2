// Made-up results files.
import { write } from "./fixtures.mjs";

/** Repetitions of made-up times, whose mean is `ms`. */
export function row(input, engine, threads, ms, more = {}, drifts = [0.98, 0.99, 1, 1.01, 1.02]) {
  const [workload, count] = input.split(":");
  const phases = { submit_time: 0.1, index_time: 0.2, query_time: 0.6, merge_time: 0.1 };
  return drifts.map((drift) => ({
    run_name: `${input}/${engine}/threads:${threads}`,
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
