// Lays the report out.
"use strict";

/**
 * @typedef {object} Section
 * @property {string} id
 * @property {string} title
 * @property {(threads: number) => Element[]} panels
 * @property {boolean} [byThreads] it shows one thread count at a time
 */

/** @type {Record<string, number>} the threads chosen in each section */
const choices = history.state ?? {};

/** A link to a section starts a new entry in the history, so that needs the choices too. */
function keepChoices() {
  history.replaceState(choices, "");
}

/** @param {ResultsFile} file */
function fileCard(file) {
  const machine = [file.cpu, file.cores > 0 ? counted(file.cores, "core") : "", file.system];
  const build = [file.version && `Overlap ${file.version}`, file.compiler, file.buildType, file.allocator];
  const lines = [machine, build, [file.date]].map((parts) => visible(parts.filter(Boolean).join(" · ")));
  const paragraphs = lines.filter(Boolean).map((line) => element("p", "faint", line));
  return element("div", "card", element("h3", "", visible(file.name)), ...paragraphs);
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
  choice.selectedIndex = Math.max(0, threadCounts.indexOf(choices[section.id]));
  const panels = element("div", "panels", ...framedPanels(section, Number(choice.value), report));
  if (!panels.firstChild) return;
  const heading = element("div", "heading", element("h2", "", section.title));
  if (section.byThreads && threadCounts.length > 1) {
    choice.setAttribute("aria-label", "Threads");
    choice.setAttribute("autocomplete", "off");
    choice.addEventListener("change", () => {
      choices[section.id] = Number(choice.value);
      keepChoices();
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
  const { files, phases, profiles } = results;
  const rows = labelRows(files);
  const outcomes = readOutcomes(results);
  byId("report", HTMLElement).append(
    Object.assign(element("div", "panels", ...outcomes.map(headlineCard)), { id: "verdicts" }),
    ...results.warnings.map((warning) => element("p", "warning", visible(warning))),
  );

  /** @type {Section[]} */
  const sections = [
    { id: "changes", title: "Changes", panels: () => outcomes.flatMap(changePanels) },
    { id: "profile", title: "Profile", panels: () => profiles.flatMap(profilePanels) },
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

addEventListener("hashchange", keepChoices);
showReport(/** @type {Results} */ (readPageData()));
