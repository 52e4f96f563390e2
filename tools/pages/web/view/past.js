// What a query into the past saw, worked out from the steps on either side of its instant.
"use strict";

const JUMPED = { inPlace: 1, inShape: 2 };

/** @param {Instant} at */
function describeInstant({ frame, fraction }) {
  return `frame ${frame}${fraction ? `, ${fraction} of the way to the next` : ""}`;
}

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
function blend(from, to, share) {
  return from.map((part, i) => part + (to[i] - part) * share);
}

/**
 * @param {number[]} from
 * @param {number[]} to quaternions
 * @param {number} share
 */
function blendRotations(from, to, share) {
  const sign = from.reduce((sum, part, i) => sum + part * to[i], 0) < 0 ? -1 : 1;
  const nearer = to.map((part) => sign * part);
  const mixed = blend(from, nearer, share);
  return mixed.map((part) => part / Math.hypot(...mixed));
}

/**
 * The bodies as a query saw them, largest first. Nothing if it asked about the present, or about a step that is not
 * on the page.
 * @param {Replay} replay
 * @param {ReplayEvent} event
 * @returns {Shape[] | undefined}
 */
function shapesSeenBy({ timeline, moments, largestFirst }, { query, moment }, lives = largestFirst) {
  if (!query?.at) return undefined;
  const { frame, fraction } = query.at;
  const early = timeline.stepBy(frame, moment);
  const late = fraction ? timeline.stepBy(`${BigInt(frame) + 1n}`, moment) : early;
  if (early === undefined || late === undefined) return undefined;
  const jumped = moments[late].jumped ?? [];
  const jumps = new Map(jumped.flatMap((name, i) => (i % 2 ? [] : [[name, jumped[i + 1]]])));

  return lives.flatMap((life) => {
    const [from, to] = [life.makes.at(early), life.makes.at(late)];
    const then = life.shapeAt(early);
    if (!then || !from?.solid || !life.makes.at(moment)?.solid || life.lastEnd(moment) > early) return [];
    const jump = jumps.get(life.name);
    if (then.still || late === early || !to?.solid || jump === JUMPED.inPlace) return [then];
    const numbers = jump === JUMPED.inShape ? from.numbers : blend(from.numbers, to.numbers, fraction);
    const rotation = blendRotations(life.rotationAt(early), life.rotationAt(late), fraction);
    const centre = blend(then.centre, life.centre(latestBy(life.moves, late)), fraction);
    return [{ ...then, centre, form: life.formOf({ ...from, numbers }, rotation) }];
  });
}

/**
 * The body that a query into the past found, where it was then.
 * @param {Replay} replay
 * @param {ReplayEvent} event
 */
function pastSideOf(replay, event) {
  return event.query?.at && event.other >= 0
    ? shapesSeenBy(replay, event, [replay.lifeOf(event.other)])
    : undefined;
}

/**
 * @param {ReplayEvent} event
 * @param {boolean} isOnPage whether what it saw could be worked out
 */
function remarkOnPast({ query }, isOnPage) {
  if (!query?.at) return "";
  return isOnPage
    ? `Shapes are as this query saw them: at ${describeInstant(query.at)}.`
    : `This query saw frame ${query.at.frame}, which is not on this page. Shapes are as they are now.`;
}
