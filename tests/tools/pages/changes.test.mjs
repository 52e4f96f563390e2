// Reports that compare: several files, or a paired run.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { browser, folder, openPage, overlap, runTests, write } from "./fixtures.mjs";
import { results, row } from "./results.mjs";

// One thread gets three times as slow, and two threads stay as they were.
const [before, after] = Object.entries({ "before.json": 2, "after.json": 6 }).map(([name, ms]) =>
  results(name, [
    row("crowd:10", "overlap", 1, ms),
    row("crowd:10", "overlap", 2, 1),
    row("crowd:10", "jolt", 1, 24 / ms),
    row(`only-${ms}`, "overlap", 1, 1),
  ]),
);

await runTests({
  async "two files lead with what got slower or faster, and how surely"() {
    await openPage(["report", before, after]);
    await browser.screenshot("changes.png");
    assert.match(
      await browser.text("main > :first-child"),
      /^after\.json against before\.json1 slower, 1 faster, 1 unchanged, 2 not comparableOverlap on crowd:10 with 1 thread takes 3\.00× as long \(95% sure\)Jolt.* is 3\.00× as fast/,
    );
    const rows = await browser.texts("#changes tbody tr");
    assert.match(rows[0], /^slowercrowd:10Overlap12\.006\.00\+200\.0%/);
    assert.match(rows.slice(3).join(), /only-6.*not in the baseline.*only-2.*only in the baseline/);
  },

  async "a slowdown is neither hidden nor drawn as better scaling"() {
    await openPage(["report", before, after]);
    assert.match(await browser.text("#engines-1"), /Overlap, after\.json, 1 thread6\.00 ms/);
    assert.match(
      await browser.text("#threads-1"),
      /its time in before\.json.*after\.json: 0\.333× on 1 thread.*after\.json: 2\.00× on 2/,
    );
  },

  async "each ratio is against its own file's row, and says so"() {
    await openPage(["report", before, after]);
    assert.match(
      await browser.text("#engines-1"),
      /within one file.*Jolt, before\.json, 1 thread12\.0 ms6\.00× as long as Overlap.*Jolt, after\.json, 1 thread4\.00 ms1\.50× as fast as Overlap/,
    );
  },

  async "every bar and row names its file, by the part that differs"() {
    const names = ["old", "new"].map(
      (word) => `nightly_results_of_the_${word}_build_on_the_staging_server.json`,
    );
    const files = names.map((name, i) => results(name, [row("a", i ? "jolt" : "overlap", 1, 1)]));
    await openPage(["report", ...files]);
    assert.deepEqual(await browser.texts("#figures td:nth-child(2)"), names);
    const labels = await browser.read(() =>
      [...document.querySelectorAll("#engines-1 .bar")].map((bar) => bar.previousSibling.firstChild.data),
    );
    assert.match(labels.join("\n"), /Overlap.*old.*\nJolt.*new/);
    assert.match(await browser.text(".warning"), /there is no verdict/);

    for (const name of ["main", "branch"]) mkdirSync(join(folder, name));
    await openPage([
      "report",
      ...["main", "branch"].map((name) => results(`${name}/r.json`, [row("a", "overlap", 1, 1)])),
    ]);
    assert.match(await browser.text("#verdicts"), /^branch\/r\.json against main\/r\.json/);
  },

  async "files keep the folder that tells them apart"() {
    const files = ["mon", "tue"].map((day) => {
      mkdirSync(join(folder, "private", day, "linux"), { recursive: true });
      return results(`private/${day}/linux/results.json`, [row("a", "overlap", 1, 1)]);
    });
    await openPage(["report", ...files]);
    assert.match(await browser.text("#verdicts"), /^tue\/linux\/results\.json against mon\/linux/);
    assert.match(await browser.text("#engines-1"), /Overlap, mon.*Overlap, tue/);
    assert.doesNotMatch(readFileSync(join(folder, "page.html"), "utf8"), /private\//);
  },

  async "files that are given newest first get a hint"() {
    const [older, newer] = ["01", "02"].map((day) =>
      results(`${day}.json`, [row("a", "overlap", 1, 1)], { context: { date: `2030-01-${day}T00:00:00` } }),
    );
    await openPage(["report", older, newer]);
    assert.deepEqual(await browser.texts(".warning"), []);
    await openPage(["report", newer, older]);
    assert.match(await browser.text(".warning"), /01\.json is older than 02\.json.*oldest first/);
  },

  async "runs with other options get a verdict, and a peer's noise is no headline"() {
    const bullet = (ms) => row("a", "bullet", 1, ms, {}, [0.8, 0.9, 1, 1.1, 1.2]);
    const usual = results("usual.json", [row("a", "overlap", 1, 1), bullet(10)]);
    const scalar = results("scalar.json", [row("a", "overlap", 1, 2, { options: "simd:scalar" }), bullet(9)]);
    await openPage(["report", usual, scalar]);
    assert.match(
      await browser.text("#verdicts"),
      /1 slower, 1 inconclusiveOverlap simd:scalar on a with 1 thread takes 2\.00× as long \(95% sure; against the default options\)$/,
    );
  },

  async "more CPU time on a busy machine is slower"() {
    const files = [1, 1.9].map((cpu) =>
      results(`busy-${cpu}.json`, [row("a", "overlap", 1, 2 * cpu, { cpu_time: cpu, threads_used: 1 })], {
        context: { other_load: 2 },
      }),
    );
    await openPage(["report", ...files]);
    assert.match(await browser.text("#verdicts"), /1 slower.*1\.90× as long/);
  },

  async "a build that loses ray hits is not faster, and gets the banner"() {
    const rays = (engine, ms, answers) =>
      row("rays:100", engine, 1, ms, { checksum: "0", answers, answer_checksum: `${answers}` });
    const mean = { before_ms: 2, now_ms: 1, change: -0.5, low: -0.6, high: -0.4 };
    const found = { run_name: "rays:100/overlap/threads:1", verdict: "faster", rounds: 9, mean };
    const comparison = { paired: true, rows: [{ ...found, events_agree: false }] };
    const file = results("lost.json", [rays("overlap", 1, 50), rays("old", 2, 90)], { comparison });
    await openPage(["report", file]);
    assert.match(await browser.text("#verdicts"), /paired1 whose events differ$/);
    assert.match(await browser.text(".warning"), /On rays:100 the events differ in what queries found/);
    assert.deepEqual(await browser.texts(".good"), []);
  },

  async "a baseline's run has the terminal's warnings and unmatched rows"() {
    const small = ["--frames", "3", "--threads", "1", "--repetitions", "4"];
    overlap("bench", "uniform:100", "crowd:100", ...small, "--json", "base.json");
    const base = JSON.parse(readFileSync(join(folder, "base.json"), "utf8"));
    Object.assign(base.context, { cpu: "Imaginary 9000", other_load: 2 });
    for (const entry of base.benchmarks) entry.checksum = "1";
    write("base.json", JSON.stringify(base));
    const judged = ["--baseline", "base.json", "--json", "now.json"];
    const { stderr } = overlap("bench", "uniform:100", "mixed:100", ...small, ...judged);
    await openPage(["report", "now.json"]);
    assert.match(stderr, /baseline was made on a busy machine.*\n.*1 row had other events/);
    assert.deepEqual(await browser.texts(".warning"), stderr.match(/(?<=^Warning: ).*/gm));
    assert.match(
      (await browser.texts("#changes tbody tr")).slice(1).join(),
      /^no matchmixed:100.*not in the baseline,no matchcrowd:100.*only in the baseline$/,
    );
  },

  async "a long remark breaks no name"() {
    const mean = { before_ms: 2, now_ms: 2, change: 0, low: -0.3, high: 0.3 };
    const found = { run_name: "rays:1000/overlap/threads:1", verdict: "inconclusive", rounds: 9 };
    const rows = [{ ...found, remark: "a long remark ".repeat(20), mean, usual: mean, p99: mean }];
    const sides = ["overlap", "old"].map((engine) => row("rays:1000", engine, 1, 2));
    await openPage(["report", results("long.json", sides, { comparison: { paired: true, rows } })]);
    const lines = () => {
      const range = new Range();
      range.selectNodeContents(document.querySelector("#changes td:nth-child(2)"));
      return range.getClientRects().length;
    };
    assert.equal(await browser.read(lines), 1);
  },

  async "too few repetitions give a change, but no certainty"() {
    const files = [1, 3].map((ms) => results(`${ms}.json`, [row("a", "overlap", 1, ms, {}, [1])]));
    await openPage(["report", ...files]);
    assert.match(
      await browser.text("#verdicts"),
      /1 inconclusive.*seems to take 3\.00× as long \(too few repetitions/,
    );
  },

  async "other seeds, frames, events and processors are warned of"() {
    const cases = [
      [
        { seed: "2", input_digest: "ff" },
        /not time the same work on a: first\.json has seed 1; second\.json has seed 2/,
      ],
      [
        { frame_times: [1, 1], input_digest: "ff" },
        /first\.json has 60 timed frames; second\.json has 2 timed frames/,
      ],
      [{ checksum: "c3" }, /On a the events differ/],
    ];
    const first = results("first.json", [row("a", "overlap", 1, 1, { seed: "1" })]);
    for (const [more, warning] of cases) {
      const second = results("second.json", [row("a", "overlap", 1, 2, { seed: "1", ...more })], {
        context: { cpu: "Another" },
      });
      await openPage(["report", first, second]);
      assert.match(await browser.text(".warning"), warning);
      assert.match(await browser.text(".warning"), /different processors/);
      assert.match(await browser.text("#verdicts"), more.checksum ? /the events differ/ : /1 not comparable/);
    }
  },

  async "a paired run gives its verdicts with their intervals"() {
    const judged = (input, verdict, change, more) => {
      const times = {
        before_ms: 2,
        now_ms: 2 * (1 + change),
        change,
        low: change - 0.02,
        high: change + 0.02,
      };
      return {
        run_name: `${input}/overlap/threads:1`,
        verdict,
        rounds: 12,
        mean: times,
        p99: times,
        ...more,
      };
    };
    const comparison = {
      ...{
        paired: true,
        library: "/home/new/lib.so",
        against: "/home/<i>/lib.so",
        max_regression: 0.05,
        confidence: 0.99,
      },
      rows: [judged("a", "inconclusive", 0.04, { detectable: 0.07 }), judged("b", "slower", 0.1)],
    };
    const rows = Object.entries({ a: 2.08, b: 2.2 }).flatMap(([input, ms]) => [
      row(input, "overlap", 1, ms),
      row(input, "old", 1, 2),
    ]);
    await openPage(["report", results("paired.json", rows, { comparison })]);
    await browser.screenshot("paired.png");
    assert.match(
      await browser.text("#verdicts"),
      /^new\/lib\.so against <i>\/lib\.so, paired1 slower, 1 inconclusive.* on b .*1\.10× as long \(99% sure of \+8\.0% to \+12\.0%, from 12 rounds\)/,
    );
    assert.match(
      (await browser.texts("#changes tbody tr"))[1],
      /^inconclusivea.*could have detected \+7\.0%/,
    );
    assert.match(await browser.text("#engines-1"), /New build2\.20 ms1\.10× as long as Old build/);
  },
});
