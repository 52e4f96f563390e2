// Reads the letters that poses.c writes.
"use strict";

const POSE_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const POSE_DIGITS = Uint8Array.from({ length: 128 }, (_, code) =>
  POSE_ALPHABET.indexOf(String.fromCharCode(code)),
);
const POSE_PARTS = 8; // x, y and z; the quaternion's z, w, x and y; and how many decimals the position has
const TURN_STEPS = 1e6;

/**
 * A pose is the step from the name before, a bit for each part that has not gone on as it was, and by how
 * much each of those differs.
 */
class PoseReader {
  constructor() {
    /** @type {Map<number, Float64Array>} by name: the latest parts, and then how they changed */
    this.trails = new Map();
  }

  /** @param {number} name of a component that is gone */
  forget(name) {
    this.trails.delete(name);
  }

  /**
   * @param {string} letters
   * @param {(name: number, centre: number[], rotation: number[]) => void} take
   */
  read(letters, take) {
    let at = 0;
    const unsigned = () => {
      for (let value = 0, weight = 1; ; weight *= 32) {
        const digit = POSE_DIGITS[letters.charCodeAt(at++)];
        value += (digit % 32) * weight;
        if (!(digit >= 32)) return value;
      }
    };
    const signed = () => {
      const value = unsigned();
      return value % 2 ? -(value + 1) / 2 : value / 2;
    };

    for (let name = 0; at < letters.length;) {
      name += signed();
      const mispredicted = unsigned();
      const known = this.trails.get(name);
      const parts = known ?? new Float64Array(2 * POSE_PARTS);
      if (!known) this.trails.set(name, parts);
      for (let i = 0; i < POSE_PARTS; i++) {
        const change = parts[POSE_PARTS + i] + (mispredicted & (1 << i) ? signed() : 0);
        parts[i] += change;
        parts[POSE_PARTS + i] = known ? change : 0;
      }
      const steps = 10 ** parts[7];
      take(
        name,
        [parts[0] / steps, parts[1] / steps, parts[2] / steps],
        [parts[5] / TURN_STEPS, parts[6] / TURN_STEPS, parts[3] / TURN_STEPS, parts[4] / TURN_STEPS],
      );
    }
  }
}
