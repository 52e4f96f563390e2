// What got slower or faster, and how surely.
"use strict";

/** @typedef {Identity & Judgement} Finding */
/** @typedef {Comparison & {heading: string}} Outcome the worst findings come first */

/** @type {Record<string, string>} */
const VERDICT_STYLES = {
  slower: "bad",
  "events differ": "bad",
  inconclusive: "unsure",
  faster: "good",
  unchanged: "faint",
  "no match": "faint",
};
/** @type {Record<string, string>} after a count */
const VERDICT_PHRASES = { "events differ": "whose events differ", "no match": "not comparable" };
const MOST_HEADLINES = 3;

/**
 * @param {Results} results
 * @returns {Outcome[]}
 */
function readOutcomes({ files, comparisons }) {
  const outcomes = comparisons.map((comparison) => {
    const { paired, file, before, library, findings } = comparison;
    findings.sort(
      (a, b) => b.gravity - a.gravity || Math.abs(b.mean.change ?? 0) - Math.abs(a.mean.change ?? 0),
    );
    const heading = paired
      ? `${library || "The new build"} against ${before || "the old build"}, paired${files.length > 1 ? `, in ${file}` : ""}`
      : `${file} against ${before || "its baseline"}`;
    return { ...comparison, heading: visible(heading) };
  });
  return outcomes.filter(({ findings }) => findings.length > 0);
}

/** @param {Figure} fraction */
function changeText(fraction) {
  return fraction === null ? "–" : `${fraction < 0 ? "−" : "+"}${percentText(Math.abs(fraction))}%`;
}

/** @param {Change} change */
function intervalText({ low, high }) {
  return low === null || high === null ? "" : `${changeText(low)} to ${changeText(high)}`;
}

/**
 * @param {Finding} finding
 * @param {Outcome} outcome
 */
function describeCertainty(
  { verdict, remark, rounds, detectable, eventsAgree, mean, usual },
  { paired, confidence },
) {
  const isChange = verdict === "slower" || verdict === "faster";
  const sure = `${figureText(confidence && 100 * confidence).replace(/\.0$/, "")}% sure`;
  return [
    !eventsAgree && "the events differ",
    paired && intervalText(mean) && `${sure} of ${intervalText(mean)}, from ${counted(rounds, "round")}`,
    !paired && isChange && sure,
    remark,
    intervalText(usual) && `the usual frame ${intervalText(usual)}`,
    verdict === "inconclusive" &&
      (detectable ?? -Infinity) > (mean.change ?? 0) &&
      `could have detected ${changeText(detectable)}`,
    verdict === "unchanged" && !paired && "within the limit",
  ]
    .filter(Boolean)
    .join("; ");
}

/**
 * The count of each verdict, then the largest changes in words, the sure ones first.
 * @param {Outcome} outcome
 */
function headlineCard(outcome) {
  const { heading, findings, limit, paired } = outcome;
  const counts = groupsOf(findings, (finding) => finding.verdict).flatMap(([{ verdict }, ...rest], i) => [
    i > 0 ? ", " : "",
    element("span", VERDICT_STYLES[verdict], `${rest.length + 1} ${VERDICT_PHRASES[verdict] ?? verdict}`),
  ]);
  // Noise in another engine's time is no news.
  const changed = findings.filter(({ verdict, engine, mean }) =>
    verdict === "inconclusive"
      ? engine === "overlap" && Math.abs(mean.change ?? 0) > (limit ?? 0)
      : verdict === "slower" || verdict === "faster",
  );
  /** @param {Finding} finding */
  const placeOf = ({ verdict, engine }) => (verdict === "inconclusive" ? 2 : Number(engine !== "overlap"));
  changed.sort((a, b) => placeOf(a) - placeOf(b));
  const sentences = changed.slice(0, MOST_HEADLINES).map((finding) => {
    const ratio = 1 + (finding.mean.change ?? 0);
    const isSure = finding.verdict !== "inconclusive";
    const effect =
      ratio > 1
        ? `${isSure ? "takes" : "seems to take"} ${figureText(ratio)}× as long`
        : `${isSure ? "is" : "seems"} ${figureText(1 / ratio)}× as fast`;
    const run = `${contenderOf(finding, paired)} on ${subjectOf(finding)} with ${counted(finding.threads, "thread")}`;
    return element(
      "p",
      "",
      visible(`${run} ${effect} `),
      element("span", "faint", visible(`(${describeCertainty(finding, outcome)})`)),
    );
  });
  return element(
    "div",
    "card wide",
    element("p", "faint", heading),
    element("h3", "", ...counts),
    ...sentences,
  );
}

/**
 * A bar from no change, over the band that counts as none, with the interval if there is one.
 * @param {Finding} finding
 * @param {number} limit
 * @param {number} reach the logarithm of the ratio at either end
 */
function changeBar({ verdict, mean: { change, low, high } }, limit, reach) {
  if (change === null) return "";
  /** @param {number} fraction */
  const xOf = (fraction) => 70 + 70 * clamp(Math.log1p(fraction) / reach, -1, 1);
  /**
   * @param {number[]} ends
   * @param {number} height
   * @param {Attributes} style
   */
  const band = (ends, height, style) => {
    const [from, to] = ends.map(xOf).sort((a, b) => a - b);
    return mark("rect", { x: from, y: 9 - height / 2, width: Math.max(1, to - from), height, ...style });
  };
  return mark(
    "svg",
    { width: 140, height: 18, class: VERDICT_STYLES[verdict], "aria-hidden": "true" },
    band([1 / (1 + limit) - 1, limit], 18, tone("rule")),
    band([0, change], 10, { fill: "currentColor" }),
    ...(low === null || high === null ? [] : [band([low, high], 1.5, tone("ink"))]),
  );
}

/** @param {Outcome} outcome */
function changePanels(outcome) {
  const { heading, findings, paired } = outcome;
  const limit = outcome.limit ?? 0;
  const reach = findings
    .flatMap(({ mean }) => [mean.change, mean.high])
    .reduce(
      (/** @type {number} */ most, fraction) => clamp(Math.abs(Math.log1p(fraction ?? 0)), most, 3),
      2 * limit || 0.1,
    );
  /** @type {Column<Finding>[]} */
  const columns = [
    { name: "Verdict", cell: ({ verdict }) => element("b", VERDICT_STYLES[verdict], verdict) },
    { name: "Input", cell: subjectOf },
    { name: paired ? "Options" : "Engine", cell: (row) => (paired ? row.options : contenderOf(row, false)) },
    { name: "Threads", unit: "", cell: ({ threads }) => `${threads}` },
    { name: "Before", unit: "ms", cell: ({ mean }) => figureText(mean.before) },
    { name: "After", unit: "ms", cell: ({ mean }) => figureText(mean.now) },
    { name: "Change", unit: paired ? "mean" : "median", cell: ({ mean }) => changeText(mean.change) },
    { name: "", unit: "faster · slower", cell: (finding) => changeBar(finding, limit, reach) },
    { name: "Change", unit: "p99", cell: ({ p99 }) => changeText(p99.change) },
    { name: "Interval", unit: "p99", cell: ({ p99 }) => intervalText(p99) },
    { name: "How surely", cell: (finding) => describeCertainty(finding, outcome) },
  ];
  const caveat = paired
    ? ""
    : " The runs were made at different times, so the machine may have changed too; bench --against rules that out.";
  const note = `${heading}. A change of up to ${Number((100 * limit).toPrecision(6))}% counts as none.${caveat}`;
  return [element("p", "note faint", note), tableOf(columns, findings)];
}
