// Lays the report out.
"use strict";

/**
 * @typedef {object} Section
 * @property {string} id
 * @property {string} title
 * @property {(threads: number) => Element[]} panels
 * @property {boolean} [byThreads] it shows one thread count at a time
 */

/** @param {ResultsFile} file */
function fileCard(file) {
  const machine = [file.cpu, file.cores > 0 ? counted(file.cores, "core") : "", file.system];
  const build = [file.version && `Overlap ${file.version}`, file.compiler, file.buildType, file.allocator];
  const lines = [machine, build, [file.date]].map((parts) => visible(parts.filter(Boolean).join(" · ")));
  const paragraphs = lines.filter(Boolean).map((line) => element("p", "faint", line));
  return element("div", "card", element("h3", "", visible(file.name)), ...paragraphs);
}

/**
 * A sentence for each way in which files ran different frames under one name.
 * @param {Row[]} rows
 */
function findOtherWork(rows) {
  const mixed = groupsOf(rows, (row) => JSON.stringify([row.subject, row.moves])).flatMap((same) => {
    const firsts = groupsOf(same, (row) => row.file).map(([first]) => first);
    if (distinct(firsts.map(workOf)).length < 2) return [];
    /** @type {((row: Row) => string)[]} */
    const traits = [(row) => `seed ${row.seed}`, (row) => counted(row.frameCount, "timed frame")];
    const differing = traits.filter((trait) => distinct(firsts.map(trait)).length > 1);
    const parts = firsts.map(
      (row) => `${row.file.name} has ${differing.map((trait) => trait(row)).join(" and ")}`,
    );
    return [
      {
        title: same[0].title,
        cause: differing.length > 0 ? parts.join("; ") : "the contents or the options differ",
      },
    ];
  });
  return groupsOf(mixed, ({ cause }) => cause).map((same) => {
    const titles = distinct(same.map(({ title }) => title)).join(", ");
    return `The files did not time the same work on ${titles}: ${same[0].cause}.`;
  });
}

/**
 * @param {Results} results
 * @param {Row[]} rows
 */
function findWarnings({ files, comparisons }, rows) {
  const warnings = findDisagreements(rows).map((same) => {
    const camps = groupsOf(same, (row) => row.checksum).map((camp) =>
      distinct(camp.map(rowLabel)).join(" and "),
    );
    return `On ${same[0].subject} the events differ, so the times are not of the same work: ${camps.join("; against ")}.`;
  });
  if (distinct(files.map((file) => file.cpu).filter(Boolean)).length > 1) {
    warnings.push("These files were measured on different processors.");
  }
  if (files.length > 1 && comparisons.length === 0) {
    warnings.push(
      "No two files have a run with the same input, engine, threads and options, so there is no verdict.",
    );
  }
  const own = files.flatMap((file) =>
    file.warnings.map((text) => (files.length > 1 ? `${file.name}: ${text}` : text)),
  );
  return [...findOtherWork(rows), ...warnings, ...own];
}

/**
 * @param {SVGElement} chart
 * @param {string[]} words of the file's name
 */
function saveChart(chart, words) {
  const text = new XMLSerializer().serializeToString(chart);
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  const name = words.flatMap((word) => word.slice(-60).match(/[\p{L}\d]+/gu) ?? []).join("-");
  Object.assign(element("a", ""), { href, download: `${name.toLowerCase()}.svg` }).click();
}

/**
 * Charts are named for their section and place: "engines-1".
 * @param {Section} section
 * @param {number} threads
 * @param {string} report a name for it
 */
function framedPanels({ id, panels, byThreads }, threads, report) {
  let charts = 0;
  return panels(threads).map((panel) => {
    if (!(panel instanceof SVGElement)) return panel;
    const isWide = panel.getAttribute("width") === `${WIDE_CHART}`;
    const subject = isWide ? "" : (panel.querySelector("title")?.textContent ?? "");
    const team = byThreads && threads !== EVERY_COUNT ? counted(threads, "thread") : "";
    const save = element("button", "", "Save as SVG");
    save.addEventListener("click", () => saveChart(panel, [report, panel.id, subject, team]));
    panel.id = `${id}-${++charts}`;
    return element("figure", isWide ? "wide" : "", panel, save);
  });
}

/**
 * The choice of threads is kept in the history, so that going back to the page finds it as it was.
 * @param {Section} section
 * @param {number[]} threadCounts the first is the default
 * @param {string} report
 */
function addSection(section, threadCounts, report) {
  const choice = element(
    "select",
    "",
    ...threadCounts.map(
      (count) => new Option(count === EVERY_COUNT ? "Every count" : counted(count, "thread"), `${count}`),
    ),
  );
  choice.selectedIndex = Math.max(0, threadCounts.indexOf(history.state?.[section.id]));
  const panels = element("div", "panels", ...framedPanels(section, Number(choice.value), report));
  if (!panels.firstChild) return;
  const heading = element("div", "heading", element("h2", "", section.title));
  if (section.byThreads && threadCounts.length > 1) {
    choice.setAttribute("aria-label", "Threads");
    choice.setAttribute("autocomplete", "off");
    choice.addEventListener("change", () => {
      history.replaceState({ ...history.state, [section.id]: Number(choice.value) }, "");
      panels.replaceChildren(...framedPanels(section, Number(choice.value), report));
    });
    heading.append(choice);
  }
  byId("report", HTMLElement).append(
    Object.assign(element("section", "", heading, panels), { id: section.id }),
  );
  byId("contents", HTMLElement).append(
    Object.assign(element("a", "", section.title), { href: `#${section.id}` }),
  );
}

/** @param {Results} results */
function showReport(results) {
  const { files, phases } = results;
  numberNamesakes(files);
  const rows = labelRows(files);
  const outcomes = readOutcomes(results, rows);
  byId("report", HTMLElement).append(
    Object.assign(element("div", "panels", ...outcomes.map(headlineCard)), { id: "verdicts" }),
    ...findWarnings(results, rows).map((warning) => element("p", "warning", visible(warning))),
  );

  /** @type {Section[]} */
  const sections = [
    { id: "changes", title: "Changes", panels: () => outcomes.flatMap(changePanels) },
    { id: "tuning", title: "Tuning", panels: () => tuningPanels(rows) },
    {
      id: "engines",
      title: "Side by side",
      panels: (threads) => enginePanels(rows, threads),
      byThreads: true,
    },
    { id: "threads", title: "Scaling by threads", panels: () => threadPanels(rows) },
    {
      id: "sizes",
      title: "Scaling by size",
      panels: (threads) => sizePanels(rows, threads),
      byThreads: true,
    },
    { id: "frames", title: "Frame times", panels: (threads) => framePanels(rows, threads), byThreads: true },
    { id: "phases", title: "Phases", panels: () => phasePanels(rows, phases) },
    { id: "figures", title: "All figures", panels: () => figurePanels(rows) },
    { id: "files", title: "Files", panels: () => files.map(fileCard) },
  ];
  const counts = distinct(rows.map((row) => row.threads)).sort((a, b) => b - a);
  const report = files.map((file) => file.name.replace(/\.json.*/i, "")).join(" ");
  for (const section of sections) {
    // A change on one count of threads must not be hidden behind another.
    const showsAll =
      section.id === "engines" && counts.length > 1 && (files.length > 1 || outcomes.length > 0);
    addSection(section, showsAll ? [EVERY_COUNT, ...counts] : counts, report);
  }
}

showReport(/** @type {Results} */ (readPageData()));
