// Names each moment, and finds one by its name. After a rollback a frame is played again, so that may
// take the number of its playing too.
"use strict";

/** @typedef {{moment?: number, notice: string}} FoundMoment the notice says how it differs from what was asked for */

/**
 * @param {string} text as it was typed
 * @returns {bigint | undefined}
 */
function wholeNumberIn(text) {
  const digits = text.replace(/[\s,_]/g, "");
  return /^-?\d+$/.test(digits) ? BigInt(digits) : undefined;
}

class Timeline {
  /** @param {Moment[]} moments */
  constructor(moments) {
    this.moments = moments;
    /** @type {Map<string, number[]>} by frame: the last moment of each of its playings */
    this.endings = new Map();
    this.playings = moments.map(({ frame }, index) => {
      const endings = this.endings.get(frame) ?? [];
      this.endings.set(frame, endings);
      if (moments[endings[endings.length - 1]]?.open) endings.pop();
      return endings.push(index);
    });
  }

  /**
   * Which playing of its frame a moment is in, from 1; or 0 if the frame has only one.
   * @param {number} moment
   */
  playingOf(moment) {
    return this.endingsOf(this.moments[moment].frame).length > 1 ? this.playings[moment] : 0;
  }

  /** @param {string} frame */
  endingsOf(frame) {
    return this.endings.get(frame) ?? [];
  }

  /** @param {number} moment */
  describe(moment) {
    const { frame, line, open } = this.moments[moment];
    const playing = this.playingOf(moment);
    return [
      `Frame ${frame}`,
      ...(playing ? [`playing ${playing} of ${this.endingsOf(frame).length}`] : []),
      ...(open ? [`${open} ${line}`] : []),
    ].join(", ");
  }

  /**
   * The last step of a frame that was taken by some moment, if the page has one.
   * @param {string} frame
   * @param {number} moment
   */
  stepBy(frame, moment) {
    return this.endingsOf(frame)
      .filter((ending) => ending <= moment && !this.moments[ending].open)
      .pop();
  }

  /**
   * The end of a frame.
   * @param {string} text its number
   * @param {string} playing which one; by default the last
   * @returns {FoundMoment}
   */
  findFrame(text, playing) {
    const wanted = wholeNumberIn(text);
    if (wanted === undefined) return { notice: `“${shortened(text, 40)}” is not the number of a frame.` };
    const endings = this.endingsOf(`${wanted}`);
    if (endings.length === 0) return this.findNearFrame(wanted);
    const moment = endings[Number(playing) - 1];
    if (moment !== undefined || (!playing && endings.length === 1))
      return { moment: moment ?? endings[0], notice: "" };
    const missing = playing ? `There is no playing ${shortened(playing, 40)}. ` : "";
    const times = endings.length > 1 ? `${endings.length} times, and this is the last` : "once";
    return { moment: endings[endings.length - 1], notice: `${missing}Frame ${wanted} was played ${times}.` };
  }

  /**
   * @param {bigint} wanted
   * @returns {FoundMoment}
   */
  findNearFrame(wanted) {
    const frames = [...this.endings.keys()].map(BigInt).sort((a, b) => Number(a - b));
    const [first, last] = [frames[0], frames[frames.length - 1]];
    const shown = frames.find((frame) => frame > wanted) ?? last;
    const range = first === last ? `only frame ${shown}` : `frames ${first} to ${last}`;
    return {
      moment: this.findFrame(`${shown}`, "").moment,
      notice: `There is no frame ${shortened(`${wanted}`, 40)}, so this is frame ${shown}. The page has ${range}.`,
    };
  }

  /**
   * The moment that shows a line of a scene, or a call of a recording.
   * @param {string} text its number
   * @returns {FoundMoment}
   */
  findLine(text) {
    const { moments } = this;
    const unit = moments.find(({ open }) => open)?.open ?? (moments.some(({ skipped }) => skipped) && "line");
    if (!unit) return { notice: "This input has only whole frames." };
    const wanted = wholeNumberIn(text);
    if (wanted === undefined) return { notice: `“${shortened(text, 40)}” is not the number of a ${unit}.` };
    const next = countBefore(moments, ({ line }) => line > wanted);
    if (next > 0 && BigInt(moments[next - 1].line) === wanted) return { moment: next - 1, notice: "" };

    const [moment, reason] =
      next === 0
        ? [0, "the page starts after it"]
        : next === moments.length
          ? [next - 1, "the page ends before it"]
          : moments[next].skipped
            ? [next, `so large a world keeps only a sample of its ${unit}s`]
            : [next - 1, "it changed nothing that is drawn"];
    const asked = `${unit} ${shortened(`${wanted}`, 40)}`;
    return { moment, notice: `This is ${unit} ${moments[moment].line}, and not ${asked}: ${reason}.` };
  }
}
