import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AWKWARD_TEXTS, browser, folder, openPage, overlap, runTests, write } from "./fixtures.mjs";
import { findClashingLabels, results, row } from "./results.mjs";

const suite = results(
  "suite.json",
  [1000, 10000].flatMap((count) => [
    row(`crowd:${count}`, "overlap", 1, count / 1000),
    row(`crowd:${count}`, "overlap", 2, count / 2000),
    row(`crowd:${count}`, "jolt", 1, count / 200),
    row(`crowd:${count}`, "jolt", 2, count / 250),
    row(`crowd:${count}`, "bullet", 2, count / 100, { threads_used: 1 }),
  ]),
);

function barWidths(chart) {
  return browser.read(
    (bars) => [...document.querySelectorAll(bars)].map((bar) => bar.getBBox().width),
    `${chart} .bar`,
  );
}

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual / expected - 1) < 0.02, `${actual} is not near ${expected}`);
}

function isWellFormed(svg) {
  return browser.read((svg) => {
    const { documentElement: root } = new DOMParser().parseFromString(svg, "image/svg+xml");
    return root instanceof SVGSVGElement && !root.querySelector("parsererror");
  }, svg);
}

await runTests({
  async "engines are side by side, to scale, on the chosen threads"() {
    await openPage(["report", suite]);
    await browser.screenshot("report.png");
    assert.deepEqual(await browser.texts(".warning"), []);
    assert.match(
      await browser.text("#engines-1"),
      /Overlap0\.500 msJolt4\.00 ms8\.00× as long as OverlapBullet, 1 thread of 210\.0 ms/,
    );
    const [ours, jolt, bullet] = await barWidths("#engines-1");
    assertNear(jolt / ours, 8);
    assertNear(bullet / ours, 20);

    await browser.chooseNext("#engines select");
    assert.match(await browser.text("#engines-1"), /on 1 thread.*Overlap1\.00 msJolt5\.00 ms5\.00× as long/);
  },

  async "scaling, frame times, phases and the table follow the figures"() {
    await openPage(["report", suite]);
    assert.match(await browser.text("#threads-1"), /Overlap: 2\.00× on 2 threads.*Jolt: 1\.25× on 2/);
    assert.match(await browser.text("#sizes-1"), /crowd:1000, 0\.500 ms.*crowd:10000, 5\.00 ms/);
    const points = () =>
      [...document.querySelectorAll("#frames-1 polyline")].map((line) => line.points.length);
    assert.deepEqual(await browser.read(points), [60, 60, 60]);
    const [submit, , query] = await barWidths("#phases-1");
    assertNear(query / submit, 6);
    assert.equal((await browser.texts("#figures tbody tr")).length, 10);

    await browser.click('nav a[href="#phases"]');
    assert.ok(await browser.read(() => scrollY > 0));
  },

  async "Back finds the charts as the selectors say"() {
    await openPage(["report", suite]);
    await browser.chooseNext("#engines select");
    await browser.leaveAndReturn();
    assert.equal(await browser.value("#engines select"), "1");
    assert.match(await browser.text("#engines-1"), /on 1 thread/);
  },

  async "a choice outlasts a link and a reload"() {
    await openPage(["report", suite]);
    await browser.chooseNext("#engines select");
    await browser.click('nav a[href="#phases"]');
    await browser.until(() => browser.read(() => scrollY > 0));
    await browser.reload();
    assert.equal(await browser.value("#engines select"), "1");
    assert.match(await browser.text("#engines-1"), /on 1 thread/);
  },

  async "each ratio is against the same work"() {
    const moved = (engine, moves, ms) => row("a", engine, 1, ms, { moves, options: `moves:${moves}` });
    const rows = [moved("overlap", "immediate", 12), moved("overlap", "queued", 1), moved("jolt", "queued", 17)];
    await openPage(["report", results("moves.json", rows)]);
    assert.deepEqual(await browser.texts("#engines-1 tspan"), ["17.0× as long as Overlap moves:queued"]);
  },

  async "sizes are charted even if they are not of components"() {
    const rows = [1000, 10000].map((size) => row(`mesh_rays:${size}`, "overlap", 1, 1, { components: 1 }));
    await openPage(["report", results("mesh.json", rows)]);
    assert.match(await browser.text("#sizes-1"), /mesh_rays:1000,.*mesh_rays:10000,/);
  },

  async "scaling charts have intervals"() {
    await openPage(["report", suite]);
    const heights = (chart) =>
      [...document.querySelectorAll(`${chart} .whisker`)].map((whisker) => whisker.getBBox().height > 0);
    assert.deepEqual(await browser.read(heights, "#threads-1"), [true, true]);
    assert.deepEqual(await browser.read(heights, "#sizes-1"), Array(6).fill(true));
  },

  async "no label is cut, or printed over another"() {
    const engines = { overlap: 1e-5, WWWWWWWW_MMMMMMMM_WWWWWWWW_MMMMMMMM_WWWWWWWW: 3e-5, jolt: 4e4 };
    const more = { options: "simd:scalar/moves:immediate/instances:16/tick-hz:120" };
    const rows = ["WIDE_NAME_OF_A_WORKLOAD_門門門門門門門門門門", "b"].flatMap((name, i) =>
      (i ? [150000, 900000] : [1, 9e6]).flatMap((size) =>
        Object.entries(engines)
          .slice(0, 3 - i)
          .flatMap(([engine, ms]) =>
            [1, 128].map((threads) => row(`${name}:${size}`, engine, threads, ms, more, [0.5, 1.5])),
          ),
      ),
    );
    const files = ["monday", "tuesday"].map((day) => results(`NIGHTLY_${day}_ON_THE_SERVER.json`, rows));
    for (const given of [[suite], files]) {
      await openPage(["report", ...given]);
      await browser.screenshot("labels.png");
      assert.deepEqual(await browser.read(findClashingLabels), []);
    }
  },

  async "a row that used fewer threads is marked, and no title claims more"() {
    const rows = [row("crowd:10", "overlap", 1, 2), row("crowd:10", "overlap", 2, 1, { threads_used: 1 })];
    await openPage(["report", results("few.json", rows)]);
    assert.match(await browser.text("#engines-1"), /frame on 1 thread:.*Overlap, 1 thread of 2/);
    assert.match(await browser.text("#threads-1"), /used fewer threads than it was given/);
    assert.equal(await browser.read(() => document.querySelector("#threads-1 polyline").points.length), 1);
  },

  async "a whisker that is cut short says so"() {
    await openPage(["report", results("noisy.json", [row("a", "overlap", 1, 1, {}, [0.5, 1.5])])]);
    assert.match(await browser.text("#engines-1"), /an arrow is cut short.*1\.00 ms ± 6\.35/);
    assert.equal((await browser.texts("#engines-1 path")).length, 1);
  },

  async "users' own engines are named, and no two share a colour"() {
    const engines = Array.from({ length: 20 }, (_, i) => row("crowd:10", `sweep_${i}`, 1, i + 1));
    await openPage(["report", results("many.json", [...engines, row("crowd:10", "overlap", 1, 0.5)])]);
    assert.match(await browser.text("#engines-1"), /sweep_1920\.0 ms40\.0× as long as Overlap/);
    const fills = () =>
      [...document.querySelectorAll("#engines-1 .bar")].map((bar) => getComputedStyle(bar).fill);
    assert.equal(new Set(await browser.read(fills)).size, 21);
  },

  async "the table has units, and fits"() {
    const more = {
      cpu_time: 1234,
      build_time: 12345,
      memory_bytes: 1e9,
      events_per_frame: 1e5,
      missed_ticks: 0.25,
      kernel: "rebuild-during-update",
    };
    const rows = [row("a_capture_from_the_staging_server_at_peak.jsonl", "overlap", 16, 0.001234, more)];
    const files = ["before", "after"].map((word) =>
      results(`nightly_release_build_${word}_the_change.json`, rows),
    );
    await openPage(["report", ...files]);
    assert.match(
      (await browser.texts("#figures th")).join(),
      /Meanms.*p99ms.*CPUms,Buildms,Missed% ticks.*MemoryMB/,
    );
    assert.ok(
      await browser.read(() =>
        [...document.querySelectorAll(".table")].every((box) => box.scrollWidth <= box.clientWidth),
      ),
    );
  },

  async "a saved chart names its workload and machine, in a file of its own"() {
    await openPage(["report", suite]);
    for (const name of ["2-threads", "1-thread"]) {
      await browser.click("#frames figure button");
      const saved = join(folder, `suite-frames-1-crowd-1000-${name}.svg`);
      await browser.until(() => existsSync(saved));
      assert.match(readFileSync(saved, "utf8"), /crowd:1000.*Imaginary 9000, 4 cores/);
      await browser.chooseNext("#frames select");
    }
  },

  async "a tuning gives its answer, and labels its projection"() {
    const tuning = {
      ...{ recommended_threads: 2, reason: "It is the fewest that meet the budget.", instances: 1 },
      ...{ budget_ms: 5, meets_budget: true, serial_fraction: 0.1 },
      ...{ confirmed: false, confirmed_mean_ms: 4.5, confirmed_p99_ms: 5.5 },
      projection: [8, 16, 64].map((threads) => ({ threads, speedup: 1 / (0.1 + 0.9 / threads) })),
    };
    const rows = [1, 2, 8].map((threads) => row("crowd:1000", "overlap", threads, 0.8 + 7.2 / threads));
    await openPage(["report", results("tune.json", rows, { tuning })]);
    await browser.screenshot("tuning.png");
    assert.match(
      await browser.text("#tuning .card"),
      /Use 2 threads for crowd:1000.*Not confirmed.*5\.50 ms.*Meets/,
    );
    assert.match(await browser.text(".warning"), /8 threads shared 4 cores/);
    assert.match(await browser.text("#tuning-1"), /crowd:1000.*worked out, not measured.*8\.77× on 64/);
  },

  async "a profile is charted, with its slowest frames, components and advice"() {
    const words = ["arena:40", "--frames", "20", "--slowest", "3", "--json", "profile.json"];
    assert.equal(overlap("profile", ...words).status, 0);
    const profile = JSON.parse(readFileSync(join(folder, "profile.json"), "utf8"));
    const [{ written, shown }] = AWKWARD_TEXTS;
    profile.components[0].id = profile.advice[0] = written;
    await openPage(["report", write("profile.json", JSON.stringify(profile))]);
    await browser.screenshot("profile.png");
    assert.deepEqual(await browser.texts("h2"), ["Profile"]);
    assert.match(await browser.text("#profile .card"), /^arena:40 on .*its 19 frames.*Frame 0 builds/);
    assert.deepEqual(await browser.texts("#profile .unsure"), profile.advice);
    assert.deepEqual((await browser.texts("#profile td:first-child")).slice(0, 4), [
      ...profile.slowest.map(({ frame }) => `${frame}`),
      shown,
    ]);
    assert.equal(await browser.read(() => document.querySelector("#profile-1 polyline").points.length), 19);
    const [first, second] = await barWidths("#profile-2");
    assertNear(first / second, profile.zones[0].ms / profile.zones[1].ms);
    assert.deepEqual(await browser.read(findClashingLabels), []);
  },

  async "the calls outside the phases are named"() {
    overlap("bench", "uniform:500", "--moves", "immediate", "--repetitions", "1", "--json", "calls.json");
    await openPage(["report", "calls.json"]);
    assert.match(await browser.text("#phases tbody tr"), /^uniform:500.*ovl_move500/);
  },

  async "a file with nothing but times is enough"() {
    const benchmarks = [1500, 4500].map((time) => ({
      name: `${time}.csv/overlap/threads:1`,
      real_time: time,
      time_unit: "us",
    }));
    await openPage(["report", write("bare.json", JSON.stringify({ benchmarks }))]);
    assert.match(await browser.text("#engines-1"), /1\.50 ms/);
    const [shorter, longer] = await barWidths("#engines-1");
    assertNear(longer / shorter, 3);
    assert.doesNotMatch(
      await browser.read(() => document.querySelector("main").innerHTML),
      /NaN|null|undefined/,
    );
  },

  async "names stay text, on the page and in a saved chart"() {
    const rows = AWKWARD_TEXTS.map(({ written }, i) => row(`${i}`, "overlap", 1, 1, { input: written }));
    await openPage(["report", results("<b>.json", rows, { context: { cpu: AWKWARD_TEXTS[0].written } })]);
    assert.deepEqual(
      await browser.texts("#figures td:first-child"),
      AWKWARD_TEXTS.map(({ shown }) => shown),
    );
    assert.deepEqual(await browser.texts(".card h3"), ["<b>.json"]);

    await browser.click("#engines figure button");
    const saved = join(folder, "b-engines-1-1-thread.svg");
    await browser.until(() => existsSync(saved));
    assert.ok(await isWellFormed(readFileSync(saved, "utf8")));
  },

  async "the chart script writes one chart as a document"() {
    const script = fileURLToPath(new URL("../../../tools/scripts/chart", import.meta.url));
    const { status, stdout, stderr } = spawnSync(script, ["phases-1", suite], {
      cwd: folder,
      encoding: "utf8",
    });
    assert.equal(status, 0, stderr);
    assert.match(stdout, /Where Overlap's frame goes/);
    assert.doesNotMatch(stdout, /Mean time of a frame/);
    assert.ok(await isWellFormed(stdout));
  },

  "a bad file is named, and leaves the earlier page"() {
    write("kept.html", "earlier");
    for (const bad of [write("empty.json", ""), write("other.json", "{}"), "absent.json"]) {
      const { status, stderr } = overlap("report", suite, bad, "-o", "kept.html");
      assert.equal(status, 2);
      assert.ok(stderr.includes(bad), stderr);
    }
    assert.equal(readFileSync(join(folder, "kept.html"), "utf8"), "earlier");
    assert.equal(overlap("report", suite, "-o", suite).status, 2);
    assert.match(overlap("report", suite).stderr, /-o FILE\.html/);
  },
});
