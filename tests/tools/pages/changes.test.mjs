// Reports that compare: several files, or a paired run.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { browser, folder, openPage, runTests } from "./fixtures.mjs";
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
    assert.match(rows.slice(3).join(), /only-6.*only in the later file.*only-2.*only in the earlier file/);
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
