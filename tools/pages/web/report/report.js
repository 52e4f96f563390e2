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
 * @param {ResultsFile[]} files
 * @param {Row[]} rows
 */
function findWarnings(files, rows) {
  const warnings = findDisagreements(rows).map((same) => {
    const camps = groupsOf(same, (row) => row.checksum).map((camp) =>
      distinct(camp.map(rowLabel)).join(" and "),
    );
    return `On ${same[0].subject} the events differ, so the times are not of the same work: ${camps.join("; against ")}.`;
  });
  if (distinct(files.map((file) => file.cpu).filter(Boolean)).length > 1) {
    warnings.push("These files were measured on different processors.");
  }
  const noisy = rows.filter((row) => (row.interval ?? 0) > row.mean / 10);
  if (noisy.length > 0) {
    warnings.push(`The mean is uncertain by over 10% in ${noisy.length} of ${counted(rows.length, "row")}.`);
  }
  for (const file of files) {
    if (/debug/i.test(file.buildType)) warnings.push(`${file.name} is from a debug build.`);
  }
  return warnings;
}

/** @param {SVGElement} chart */
function saveChart(chart) {
  const text = new XMLSerializer().serializeToString(chart);
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  Object.assign(element("a", ""), { href, download: `${chart.id}.svg` }).click();
}

/**
 * Charts are named for their section and place: "engines-1".
 * @param {Section} section
 * @param {number} threads
 */
function framedPanels({ id, panels }, threads) {
  let charts = 0;
  return panels(threads).map((panel) => {
    if (!(panel instanceof SVGElement)) return panel;
    const save = element("button", "", "Save as SVG");
    save.addEventListener("click", () => saveChart(panel));
    panel.id = `${id}-${++charts}`;
    return element("figure", panel.getAttribute("width") === `${WIDE_CHART}` ? "wide" : "", panel, save);
  });
}

/**
 * @param {Section} section
 * @param {number[]} threadCounts descending
 */
function addSection(section, threadCounts) {
  const panels = element("div", "panels", ...framedPanels(section, threadCounts[0]));
  if (!panels.firstChild) return;
  const heading = element("div", "heading", element("h2", "", section.title));
  if (section.byThreads && threadCounts.length > 1) {
    const choice = element(
      "select",
      "",
      ...threadCounts.map((count) => new Option(counted(count, "thread"), `${count}`)),
    );
    choice.setAttribute("aria-label", "Threads");
    choice.addEventListener("change", () =>
      panels.replaceChildren(...framedPanels(section, Number(choice.value))),
    );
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
function showReport({ files, phases }) {
  numberNamesakes(files);
  const rows = labelRows(files);
  byId("report", HTMLElement).append(
    element("div", "panels", ...files.map(fileCard)),
    ...findWarnings(files, rows).map((warning) => element("p", "warning", visible(warning))),
  );

  /** @type {Section[]} */
  const sections = [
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
    { id: "figures", title: "All figures", panels: () => tablePanels(rows) },
  ];
  const threadCounts = distinct(rows.map((row) => row.threads)).sort((a, b) => b - a);
  for (const section of sections) addSection(section, threadCounts);
}

showReport(/** @type {Results} */ (readPageData()));
